"""Find the candidates that promise a gain, and keep the best of them in a small table."""

from math import log, log1p
from typing import NamedTuple

from krimp.base.arrays import NONE
from krimp.jit.instructions import add_vector, popcount
from krimp.jit.kernels import inline, routine
from krimp.rules.search.fitting import TINY
from krimp.rules.search.groups import group_of, holdings, list_rows
from krimp.rules.search.state import CANDIDATES, SearchState

# Estimates are rough, so a candidate is tried if it promises this share of its cost.
PROMISE = 0.8
# The most that an estimate may exceed what is surely gained. An outcome that never occurs does.
MOST_HOPE = 2.6
RARE = 0.25
VECTOR = 8


class Sums(NamedTuple):
    """Of the rows that meet a candidate's conditions, and of how many have its outcome."""

    rows: float
    excess: float
    """The observed count less the expected one."""
    expected: float
    variance: float
    whole: float
    """The variance in the parent's rows, whose weight can move the other way and gain too."""


@routine
def estimate_gain(sums: Sums) -> float:
    """What a weight for these rows would gain. Exact if all of them have the same chance."""
    rows, variance, size = sums.rows, max(sums.variance, TINY), abs(sums.excess)
    expected = min(max(sums.expected, TINY), rows - TINY)
    observed, rest = min(max(expected + sums.excess, TINY), rows - TINY), rows - expected
    alike = observed * log(observed / expected) + (rows - observed) * log((rows - observed) / rest)
    sure = (variance + size) * log1p(size / variance) - size
    gain = min(max(alike * expected * rest / rows / variance, sure), MOST_HOPE * sure)
    return gain + size**2 / (2 * max(sums.whole - variance, size / 2, TINY))


@inline
def _may_gain(sums: Sums, least: float) -> bool:
    """False for most that `estimate_gain` would put below `least`, and far quicker."""
    others = max(sums.whole - sums.variance, abs(sums.excess) / 2)
    return sums.excess**2 * (others + sums.variance / 2) > least * (sums.variance * others + TINY)


@inline
def whole_variance(state: SearchState, parent: int, outcome: int) -> float:
    """That of the parent rule if it has this outcome, or else that of all rows."""
    if parent != NONE and state.rules[parent].outcome == outcome:
        return float(state.rules[parent].variance)
    variance, symbols = 0.0, state.layout.sets[outcome]
    for symbol in range(symbols.low, symbols.high):
        variance += state.variances[symbol]
    return variance


@routine
def _offer(state: SearchState, offer: tuple[int, int, int], sums: Sums, step: int) -> None:
    """A parent's conditions and one more, by the sums of every `step`-th row.

    Each candidate has one slot. Where two have the same, the better one stays.
    """
    (parent, condition, outcome), sets = offer, state.layout.sets
    size, key = 0 if parent == NONE else state.rules[parent].size, _scrambled(condition)
    for i in range(size):
        if sets[state.conditions[parent, i]].column == sets[condition].column:
            return
        key += _scrambled(state.conditions[parent, i])
    slot = _scrambled(key + outcome) % CANDIDATES
    candidate, least = state.rules[slot], PROMISE * state.costs[size + 1]
    if _may_gain(sums, least + candidate.gain / step) and not _is_mirror(state, offer, sums.excess):
        gain = (estimate_gain(sums) - least) * step
        if gain > candidate.gain:
            candidate.gain, candidate.outcome = gain, outcome
            candidate.parent, candidate.size = parent, size + 1
            for i in range(size):  # In ascending order, so that equal rules look the same.
                other = state.conditions[parent, i]
                state.conditions[slot, i], condition = min(other, condition), max(other, condition)
            state.conditions[slot, size] = condition


@inline
def _is_mirror(state: SearchState, offer: tuple[int, int, int], excess: float) -> bool:
    """With a column of two values, a rule for either says the same. Only one of them is tried.

    That is the one for a rare value, or else the one that goes on in the direction of its parent
    or makes a rare outcome more likely. Further conditions can then sharpen it.
    """
    (parent, condition, outcome), layout = offer, state.layout
    column, share = layout.sets[condition].column, layout.sets[condition].support / layout.row_count
    lean = layout.row_count / 2 + 0.1 - layout.sets[outcome].support
    if parent != NONE:
        lean = state.rules[parent].weight if state.rules[parent].outcome == outcome else 0.0
    is_pair = layout.set_starts[column + 1] - layout.set_starts[column] == 2 and lean != 0
    return bool(is_pair and share >= RARE and (share > 1 - RARE or excess * lean < 0))


@inline
def _scrambled(number: int) -> int:
    return (number * 0x2545F4914F6CDD1D + 1) >> 17 ^ number * 0x9E3779B1


@routine
def screen(state: SearchState, outcome: int) -> None:
    """Offer single conditions by their crosstabs alone, which takes only the outcome's rows.

    This stands in for the first scan of all rows where that would cost too much.
    """
    layout, target, count = state.layout, state.layout.sets[outcome], 0
    rows, before = layout.row_count, layout.set_starts[state.column]
    counted = rows - target.support if target.is_none else target.support
    # A condition that never meets the outcome says something only if it is common.
    bitmaps = layout.bitmaps
    least = 0 if len(bitmaps) or counted > before / 64 else rows / (counted + 1)
    for own in range(target.first, target.end if len(bitmaps) else 0):
        for other in range(layout.item_starts[state.column]):
            shared = 0
            for word in range(bitmaps.shape[1]):
                shared += popcount(bitmaps[own, word] & bitmaps[other, word])
            state.item_counts[other] += shared
    for place in holdings(state, target.first, target.end):
        number = layout.rows.holders[place]
        row, start = state.rows[number], layout.rows.starts[number]
        weight = row.weight - min(len(bitmaps), 1)  # A bitmap has counted each row once.
        for at in range(start, start + row.prefix if weight else 0):
            item = layout.rows.items[at]
            if least and not state.item_counts[item] and layout.supports[item] <= least:
                state.touched[count], count = layout.set_of[item], count + 1
            state.item_counts[item] += weight
    for at in range(len(layout.sets) if least else before):
        condition = layout.commonest_sets[at] if least else at
        if layout.sets[condition].support <= least:
            break
        state.touched[count], count = condition, count + (condition < before)
    overall, slope = counted / rows, min(state.progress[0].slope, 1)
    whole = counted * (1 - overall)
    for i in range(count):
        given, both = layout.sets[state.touched[i]], 0.0
        for at in range(given.first, given.end):
            both += state.item_counts[at]
        # With a slope, a condition of long rows is expected to meet the outcome more often.
        share = min(overall * (1 + slope * (given.stretch - 1)), 1 - TINY)
        expected = given.support * share
        excess = (counted - both if given.is_none else both) - expected
        sums = Sums(given.support, excess, expected, expected * (1 - share), whole)
        if _may_gain(sums, PROMISE * state.costs[1]):
            _offer(state, (NONE, int(state.touched[i]), outcome), sums, 1)
    for i in range(count):
        state.item_counts[layout.sets[state.touched[i]].first] = 0


@routine
def scan_rows(state: SearchState, parent: int, work: float, may_sample: bool) -> bool:
    """Offer the parent's conditions plus any one more, unless that takes more than this work.

    Each row adds three numbers for every symbol to a line of sums for each of its items: see
    `Sums`. The two lines after those are for the row itself, and for all the parent's rows.
    """
    layout, lines, progress = state.layout, state.lines, state.progress[0]
    symbols = len(state.bases) - int(not layout.can_be_empty[state.column])
    width, before = (3 * symbols + VECTOR - 1) // VECTOR * VECTOR, layout.item_starts[state.column]
    own, whole = before * width, (before + 1) * width
    fixed = before * (width + 6 * (state.outcomes[1] - state.outcomes[0]))
    each = 10 + 3 * symbols + layout.rows.holder_starts[before] / len(state.rows) * (2 + width / 8)
    rows = len(state.rows) if parent == NONE else state.rules[parent].distinct_rows
    step = int(rows * each / max(work - fixed, 1)) + 1
    if (before + 2) * width > len(lines) or fixed > work / 2 or (step > 1 and not may_sample):
        return False
    for i in range((before + 2) * width):
        lines[i] = 0
    for place in range(progress.rules % step, list_rows(state, parent), step):
        number = state.found[place]
        row, start = state.rows[number], layout.rows.starts[number]
        group, taken = group_of(state, row), min(row.item - before, len(state.bases) - 1)
        scale, weight = 1 / state.totals[group], row.weight
        for symbol in range(symbols):
            share, at = state.odds[symbol, group] * scale, own + 3 * symbol
            lines[at] = weight * ((symbol == taken) - share)
            lines[at + 1] = weight * share
            lines[at + 2] = weight * share * (1 - share)
        for lane in range(0, width, VECTOR):
            add_vector(lines, whole + lane, own + lane)
        for item in range(start, start + row.prefix):
            line = layout.rows.items[item] * width
            for lane in range(0, width, VECTOR):
                add_vector(lines, line + lane, own + lane)
        progress.work += 10 + 3 * symbols + row.prefix * (2 + width // VECTOR)
    progress.work += fixed
    for slot in range(CANDIDATES):  # If these still promise as much, they are offered again.
        candidate = state.rules[slot]
        if candidate.parent == parent and candidate.gain > (step - 1) * state.costs[1]:
            candidate.gain = 0
    for condition in range(layout.set_starts[state.column]):
        given = layout.sets[condition]
        for i in range(width):
            lines[own + i] = 0
        for item in range(given.first, given.end):
            for lane in range(0, width, VECTOR):
                add_vector(lines, own + lane, item * width + lane)
        for i in range(width if given.is_none else 0):
            lines[own + i] = lines[whole + i] - lines[own + i]
        _offer_outcomes(state, (parent, condition), before * width, symbols, step)
    return True


@inline
def _offer_outcomes(
    state: SearchState, offer: tuple[int, int], line: int, symbols: int, step: int
) -> None:
    (parent, condition), rows = offer, 0.0
    for symbol in range(symbols):
        rows += state.lines[line + 3 * symbol + 1]
    for outcome in range(state.outcomes[0], state.outcomes[1] if rows > 1.5 else 0):
        target, excess, expected, variance = state.layout.sets[outcome], 0.0, 0.0, 0.0
        for at in range(line + 3 * target.low, line + 3 * target.high, 3):
            excess += state.lines[at]
            expected += state.lines[at + 1]
            variance += state.lines[at + 2]
        variance = min(variance, expected * (1 - expected / rows))  # A run's symbols never meet.
        sums = Sums(rows, excess, expected, variance, whole_variance(state, parent, outcome) / step)
        if _may_gain(sums, PROMISE * state.costs[1]):
            _offer(state, (parent, condition, outcome), sums, step)
