"""Go through the members of one cube that some row would take, and put them in the batch."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Floats, Int32s
from krimp.engine.ledger import PADDING, compare_itemsets, counts_evidence
from krimp.engine.mining.ceilings import Ceilings, entry_bits, set_ceilings
from krimp.engine.mining.cubes import Cubes, unpack
from krimp.engine.mining.gains import Findings, price_candidates
from krimp.engine.mining.kept import KeptRows, recall_rows
from krimp.engine.rows.batch import add_trial, has_room
from krimp.engine.rows.find import find_cube_rows, has_exact_bitmaps, has_only_shorter, in_residual
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline

ROW, CEILING, LEFT = range(3)


class Expansion(NamedTuple):
    """A thread's memory for going through the members of one cube."""

    last_gain: Int32s
    items: Int32s
    """The cube's."""
    chosen: Int32s
    """Which free items the member has, ascending."""
    left: Int32s
    """For each row: its number, its ceiling, and how many free items it has left from each on."""
    takers: Int32s
    """For each number of chosen items, the rows that can complete them, as places in `left`."""
    ends: Int32s
    """Where each part of `takers` ends, after a 0."""
    standard: Floats
    """For each number of chosen items, their standard length with the core's."""


def new_expansion(state: State, longest: int) -> Expansion:
    last_gain, items, chosen, ends = np.zeros((4, longest + PADDING), np.int32)
    left, takers = np.empty((2, len(state.rows.items) + 3 * len(state.longest)), np.int32)
    return Expansion(last_gain, items, chosen, left, takers, ends, np.empty(len(ends)))


@inline
def add_members(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    findings: Findings,
    ceilings: Ceilings,
    kept_rows: KeptRows,
    cubes: Cubes,
    number: int,
    after: bool,
) -> bool:
    """Add the cube's members of the batch's length, lexicographically, pricing each full batch.

    Leaves out those beyond `findings.best`, and with `after` those up to `expansion.last_gain`.
    Returns whether the cube is *spent*: no row's residual has its core.
    """
    cube, status = cubes.records[number], findings.status[0]
    core, length = cube.core, scratch.batch.status[0].length
    size = unpack(cubes, number, expansion.items)
    items = expansion.items[: size if length > core else core]
    need, spare = length - core, len(items) - length
    bounded = status.most_saved != NONE
    cost = entry_bits(state, items, core, length, cube.support) if bounded else 0
    if bounded and status.most_saved <= cost:
        return False
    if status.gain and _compare_member(scratch, expansion, items, core, need, 0, findings.best) > 0:
        return False
    if (
        after
        and _compare_member(scratch, expansion, items, core, need, spare, expansion.last_gain) <= 0
    ):
        return False
    count = recall_rows(state, scratch, kept_rows, number, cube.support, items[:core])
    unchecked = core
    if count == NONE:
        count = find_cube_rows(state, scratch, items, core, spare, length)
        if count <= 0:
            return count == NONE
        unchecked = 0 if has_exact_bitmaps(state, items[:core], length) else core
    rows, free = scratch.found[:count], items[core:]
    if bounded and _most_saved(ceilings, rows) <= cost:
        return False
    while True:
        # Without ceilings, every row counts as 1 and a member has to beat 0.
        of_row = ceilings.of_row if bounded else ceilings.of_row[:0]
        saved = _count_left(state, expansion, of_row, rows, items[:unchecked], free, length, need)
        if saved <= cost:
            # With nothing to spare, the rows found were only those that also have every free item.
            return saved == NONE and spare > 0
        status.ceilings_at -= _count_members(need, spare)
        if bounded or status.ceilings_at >= status.steps or counts_evidence(state):
            break
        status.most_saved = set_ceilings(state, ceilings, cube.support, length)
        bounded, cost = True, entry_bits(state, items, core, length, cube.support)
    _add_each(state, scratch, expansion, findings, cubes, number, cost, after)
    return False


@inline
def _add_each(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    findings: Findings,
    cubes: Cubes,
    number: int,
    cost: int,
    after: bool,
) -> None:
    """Choose free items depth first, while the rows that can go on might save more than `cost`."""
    cube, status = cubes.records[number], findings.status[0]
    core, length = cube.core, scratch.batch.status[0].length
    need, spare = length - core, cube.size - length
    depth = j = 0
    standard = 0.0
    for i in range(core):
        standard += state.elements[expansion.items[i]].standard
    expansion.standard[0] = standard
    while not stopped(state.signals):
        if depth == need:
            if not has_room(scratch.batch, expansion.ends[need + 1] - expansion.ends[need]):
                price_candidates(state, scratch, findings)
            if after or status.gain:
                _write_member(scratch, expansion, expansion.items, core, need)
                if status.gain and compare_itemsets(scratch.itemset, findings.best, length) > 0:
                    break
                after = (
                    after and compare_itemsets(scratch.itemset, expansion.last_gain, length) <= 0
                )
            if not after:
                _add_member(scratch, expansion, core, need, number)
        elif j <= spare + depth:
            standard = state.elements[expansion.items[core + j]].standard
            expansion.standard[depth + 1] = expansion.standard[depth] + standard
            depth += _choose(expansion, need, depth, j) > cost
            j += 1
            continue
        if not depth:
            break
        depth -= 1
        j = expansion.chosen[depth] + 1


@inline
def _count_members(need: int, spare: int) -> int:
    """The ways to choose `need` free items and leave `spare`, or a large number if more."""
    ways = 1.0
    for i in range(min(need, spare, 32)):
        ways = min(ways * (need + spare - i) / (i + 1), 1e12)
    return int(ways)


@inline
def _add_member(scratch: Scratch, expansion: Expansion, core: int, need: int, cube: int) -> None:
    batch, takers = scratch.batch, expansion.takers[expansion.ends[need] : expansion.ends[need + 1]]
    at = batch.status[0].size * (core + need)
    for i in range(core):
        batch.items[at + i] = expansion.items[i]
    for i in range(need):
        batch.items[at + core + i] = expansion.items[core + expansion.chosen[i]]
    start = add_trial(batch, cube, len(takers), expansion.standard[need])
    for i in range(len(takers)):
        batch.rows[start + i] = expansion.left[takers[i] + ROW]


@inline
def _compare_member(
    scratch: Scratch,
    expansion: Expansion,
    items: Int32s,
    core: int,
    need: int,
    offset: int,
    other: Int32s,
) -> int:
    """Compare the member that has `need` consecutive free items from `offset` on."""
    for i in range(need):
        expansion.chosen[i] = offset + i
    _write_member(scratch, expansion, items, core, need)
    return compare_itemsets(scratch.itemset, other, core + need)


@inline
def _write_member(
    scratch: Scratch, expansion: Expansion, items: Int32s, core: int, need: int
) -> None:
    """Merge the core and the chosen items into `scratch.itemset`."""
    i = 0
    for j in range(need):
        free = items[core + expansion.chosen[j]]
        while i < core and items[i] < free:
            scratch.itemset[i + j] = items[i]
            i += 1
        scratch.itemset[i + j] = free
    for rest in range(i, core):
        scratch.itemset[rest + need] = items[rest]


@inline
def _most_saved(ceilings: Ceilings, rows: Int32s) -> int:
    saved = 0
    for row in rows:
        saved += ceilings.of_row[row]
    return saved


@inline
def _count_left(
    state: State,
    expansion: Expansion,
    ceilings: Int32s,
    rows: Int32s,
    unchecked: Int32s,
    free: Int32s,
    length: int,
    need: int,
) -> int:
    """Fill `expansion.left` for the rows whose residual has the core, and enough free items.

    Returns the sum of their ceilings, or NONE if no row's residual has the core.
    """
    kept, saved, spent = 0, 0, True
    for row in rows:
        whole = has_only_shorter(state, row, length)
        has_core = True
        for item in unchecked[: 0 if whole else len(unchecked)]:
            if not in_residual(state, row, item, length):
                has_core = False
                break
        if has_core:
            slot, left, spent = kept * (LEFT + len(free) + 1), 0, False
            ceiling = ceilings[row] if len(ceilings) else 1
            expansion.left[slot + ROW], expansion.left[slot + CEILING] = row, ceiling
            expansion.left[slot + LEFT + len(free)] = 0
            for j in range(len(free) - 1, -1, -1):
                left += 1 if whole else in_residual(state, row, free[j], length)
                expansion.left[slot + LEFT + j] = left
            expansion.takers[kept] = slot
            kept, saved = kept + (left >= need), saved + (left >= need) * ceiling
    expansion.ends[1] = kept
    return NONE if spent else saved


@inline
def _choose(expansion: Expansion, need: int, depth: int, j: int) -> int:
    """Follow `depth` chosen items with free item `j`.

    Returns the sum of the ceilings of the rows that can then still complete a member.
    """
    takers, ends, left = expansion.takers, expansion.ends, expansion.left
    end, saved = ends[depth + 1], 0
    for i in range(ends[depth], end):
        slot = takers[end] = takers[i]
        remaining, beyond = left[slot + LEFT + j], left[slot + LEFT + j + 1]
        fits = int(remaining >= need - depth) & int(remaining > beyond)
        end, saved = end + fits, saved + fits * left[slot + CEILING]
    expansion.chosen[depth], ends[depth + 2] = j, end
    return saved
