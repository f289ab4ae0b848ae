"""Which rows meet a rule's conditions, and the groups that they are in."""

from math import exp, log, log1p

from krimp.base.arrays import NONE, Record
from krimp.jit.instructions import lowest_bit
from krimp.jit.kernels import inline, routine
from krimp.model.ruletable import UNSEEN
from krimp.rules.search.state import CANDIDATES, SearchState


@inline
def holdings(state: SearchState, first: int, end: int) -> range:
    """Where `holders` lists the rows that have one of these items of a column."""
    starts = state.layout.rows.holder_starts
    return range(starts[first], starts[end])


@routine
def step_back(state: SearchState) -> None:
    """Take the items from this column on out of the rows' prefixes."""
    layout, progress, column = state.layout, state.progress[0], state.column
    for item in range(layout.item_starts[progress.column] - 1, layout.item_starts[column] - 1, -1):
        counted = layout.can_be_empty[layout.column_of[item]]
        for at in holdings(state, item, item + 1):
            row = state.rows[state.layout.rows.holders[at]]
            row.item, row.prefix = item, row.prefix - 1
            if counted:
                state.rows_of_length[row.length] -= row.weight
                row.length -= 1
                state.rows_of_length[row.length] += row.weight
    progress.column = column
    while not state.rows_of_length[progress.longest]:
        progress.longest -= 1


@routine
def first_groups(state: SearchState, by_length: bool) -> None:
    """Start from independent columns, with all rows in one group or a group for each length."""
    layout, progress, none = state.layout, state.progress[0], len(state.bases) - 1
    first, rows, progress.groups = layout.item_starts[state.column], layout.row_count, 0
    for length in range(progress.longest + 1):
        if state.rows_of_length[length] and (by_length or not progress.groups):
            state.sizes[progress.groups] = state.rows_of_length[length] if by_length else rows
            state.log_lengths[progress.groups] = log1p(length)
            progress.groups += 1
        state.group_of_length[length] = progress.groups - 1
    for symbol in range(none + 1):
        state.bases[symbol] = log(max(state.observed[symbol], UNSEEN) / rows)
        state.variances[symbol] = state.observed[symbol] * (1 - state.observed[symbol] / rows)
        for group in range(progress.groups):
            state.odds[symbol, group] = exp(state.bases[symbol])
    progress.slope, progress.observed_lengths = 0, 0
    if by_length:
        for at in holdings(state, first, first + none):
            row = state.rows[state.layout.rows.holders[at]]
            log_length = state.log_lengths[state.group_of_length[row.length]]
            progress.observed_lengths += row.weight * log_length
    sum_odds(state)


@routine
def sum_odds(state: SearchState) -> None:
    for group in range(state.progress[0].groups):
        state.totals[group] = 0
    for symbol in range(len(state.bases)):
        for group in range(state.progress[0].groups):
            state.totals[group] += state.odds[symbol, group]


@inline
def group_of(state: SearchState, row: Record) -> int:
    return int(row.group if row.column == state.column else state.group_of_length[row.length])


@routine
def list_rows(state: SearchState, slot: int) -> int:
    """List in `found` the rows that meet a slot's conditions, or all for NONE. Gives how many."""
    sets, size = state.layout.sets, 0 if slot == NONE else state.rules[slot].size
    rarest, count = NONE, 0
    for i in range(size):
        at = state.conditions[slot, i]
        if not sets[at].is_none and (rarest == NONE or sets[at].support < sets[rarest].support):
            rarest = at
    if rarest == NONE:
        count = len(state.rows)
        for row in range(count):
            state.found[row] = row
    else:
        for at in holdings(state, sets[rarest].first, sets[rarest].end):
            state.found[count] = state.layout.rows.holders[at]
            count += 1
    for i in range(size):
        if state.conditions[slot, i] != rarest:
            count = _narrow(state, count, sets[state.conditions[slot, i]])
    return count


@inline
def _narrow(state: SearchState, found: int, condition: Record) -> int:
    progress, marked = state.progress[0], holdings(state, condition.first, condition.end)
    stamp = progress.stamp = (progress.stamp + 1) % (1 << 31)
    count, is_none = 0, bool(condition.is_none)
    for at in marked:
        state.marks[state.layout.rows.holders[at]] = stamp
    for i in range(found):
        row = state.found[count] = state.found[i]
        count += (state.marks[row] == stamp) != is_none
    progress.work += len(marked) + found
    return count


@inline
def count_by_group(state: SearchState, found: int, outcome: Record) -> tuple[range, float]:
    """Count the found rows into `inside`. Gives their groups, and how many have the outcome."""
    start = end = 2 * len(state.sizes)
    observed, low, high, is_none = 0, outcome.first, outcome.end, bool(outcome.is_none)
    for i in range(found):
        row = state.rows[state.found[i]]
        group = state.lists[end] = group_of(state, row)
        end += state.inside[group] == 0
        state.inside[group] += row.weight
        observed += row.weight * (((row.item >= low) & (row.item < high)) != is_none)
    state.progress[0].work += 6 * found
    return range(start, end), float(observed)


@inline
def split(state: SearchState, found: int, groups: range, rule: int) -> None:
    """Give the tallied rows groups of their own, in which the new rule holds."""
    progress, bitmaps, own = state.progress[0], state.members, rule - CANDIDATES
    before = progress.groups
    for at in groups:
        new = old = int(state.lists[at])
        if state.inside[old] < state.sizes[old]:
            new = progress.groups
            progress.groups += 1
            state.sizes[old] -= state.inside[old]
            state.sizes[new], state.sources[new] = state.inside[old], old
            state.totals[new], state.log_lengths[new] = state.totals[old], state.log_lengths[old]
            for symbol in range(len(state.bases)):
                state.odds[symbol, new] = state.odds[symbol, old]
        state.successors[old] = new
        bitmaps[own, new >> 6] |= 1 << (new & 63)
    for other in range(own):
        for new in range(before, progress.groups if state.rules[CANDIDATES + other].weight else 0):
            old = state.sources[new]
            holds = bitmaps[other, old >> 6] >> (old & 63) & 1
            bitmaps[other, new >> 6] |= holds << (new & 63)
    for i in range(found):
        row = state.rows[state.found[i]]
        row.group, row.column = state.successors[group_of(state, row)], state.column
    progress.work += 2 * found + (progress.groups - before) * (own + len(state.bases))


@routine
def members(state: SearchState, rule: int) -> range:
    """Where `lists` now has the groups in which a rule holds, or all groups for NONE."""
    if rule == NONE:
        return range(state.progress[0].groups)
    start = end = len(state.sizes)
    for at in range(state.progress[0].groups // 64 + 1):
        word = state.members[rule - CANDIDATES, at]
        while word:
            state.lists[end] = 64 * at + lowest_bit(word)
            end, word = end + 1, word & (word - 1)
    return range(start, end)
