"""Find the candidates that promise a gain, and keep the best of them in a small table."""

from math import log, log1p

from numpy import uint64

from krimp.base.arrays import NONE, Record
from krimp.jit.kernels import inline, routine
from krimp.rules.search.fitting import TINY
from krimp.rules.search.groups import find_rows, group_of, holder, holdings
from krimp.rules.search.state import CANDIDATES, Job, State

# Estimates are rough, so a candidate is tried if it promises this share of its cost.
PROMISE = 0.8
# The most that an estimate may exceed what is surely gained; reached where an outcome never occurs.
MOST_HOPE = 2.6
VECTOR = 8


@routine
def estimate(rows: float, excess: float, expected: float, variance: float, whole: float) -> float:
    """What a weight for these rows would gain, if their outcome is `excess` above `expected`.

    `whole` is the variance of a larger set of rows that has a weight for the same outcome. That
    weight can then move the other way, which gains something in the rest of those rows.
    """
    expected, variance = min(max(expected, TINY), rows - TINY), max(variance, TINY)
    observed, rest = min(max(expected + excess, TINY), rows - TINY), rows - expected
    alike = observed * log(observed / expected) + (rows - observed) * log((rows - observed) / rest)
    sure = (variance + abs(excess)) * log1p(abs(excess) / variance) - abs(excess)
    gain = min(max(alike * expected * rest / rows / variance, sure), MOST_HOPE * sure)
    return gain + excess**2 / (2 * _others(variance, whole, excess))


@inline
def _others(variance: float, whole: float, excess: float) -> float:
    return max(whole - variance, abs(excess) / 2, TINY) if whole else 1 / TINY


@inline
def may_gain(excess: float, variance: float, whole: float, least: float) -> bool:
    """False for nearly all that `estimate` would put below `least`, and far quicker."""
    others = _others(variance, whole, excess)
    return excess**2 * (others + variance / 2) > least * variance * others and abs(excess) > 0.5


@routine
def whole_variance(state: State, job: Job, parent: int, outcome: int) -> float:
    """That of the parent rule if it has this outcome, or else that of all rows."""
    if parent != NONE and state.rules[parent].outcome == outcome and state.rules[parent].weight:
        return float(state.rules[parent].variance)
    variance, symbols = 0.0, state.layout.sets[outcome]
    for symbol in range(symbols.low, symbols.high):
        variance += state.variances[symbol]
    return variance


@routine
def _offer(state: State, job: Job, parent: int, condition: int, outcome: int, gain: float) -> None:
    """The parent's conditions and one more. Each candidate has one slot, where the better stays."""
    size, key = 0 if parent == NONE else state.rules[parent].size, _scrambled(condition)
    for i in range(size):
        if (
            state.layout.sets[state.conditions[parent, i]].column
            == state.layout.sets[condition].column
        ):
            return
        key += _scrambled(state.conditions[parent, i])
    slot = _scrambled(key + outcome) % CANDIDATES
    candidate, gain = state.rules[slot], gain - PROMISE * job.costs[size + 1]
    if gain > candidate.gain:
        candidate.gain, candidate.outcome, candidate.parent = gain, outcome, parent
        candidate.size = size + 1
        for i in range(size):  # In ascending order, so that equal rules look the same.
            other = state.conditions[parent, i]
            state.conditions[slot, i], condition = min(other, condition), max(other, condition)
        state.conditions[slot, size] = condition


@inline
def _scrambled(number: int) -> int:
    return (number * 0x2545F4914F6CDD1D + 1) >> 17 ^ number * 0x9E3779B1


@routine
def screen(state: State, job: Job, outcome: int) -> None:
    """Offer single conditions by their crosstabs alone, which takes only the rows with the outcome.

    This stands in for the first scan of all rows where that would cost too much.
    """
    layout, target, count = state.layout, state.layout.sets[outcome], 0
    items, before = layout.rows.items, layout.item_starts[job.column]
    is_dense = target.support > before / 16
    for place in holdings(state, target.first, target.end):
        row, start = state.rows[holder(state, place)], layout.rows.starts[holder(state, place)]
        weight = row.weight
        for at in range(start, start + row.prefix):
            item = uint64(items[uint64(at)])
            if not is_dense and not state.item_counts[item]:
                state.touched[count], count = item, count + 1
            state.item_counts[item] += weight
    rows = state.layout.row_count
    # A condition that never meets the outcome says something only if it is common.
    least = 0 if is_dense else rows / target.support
    for condition in layout.commonest_sets:
        if layout.sets[condition].support <= least:
            break
        if layout.sets[condition].column < job.column:
            _screen_pair(state, job, condition, outcome)
    for i in range(count):
        single = state.touched[i]
        column = layout.column_of[single]
        if layout.supports[single] <= least:
            _screen_pair(
                state, job, layout.set_starts[column] + single - layout.item_starts[column], outcome
            )
    for i in range(before if is_dense else count):
        state.item_counts[i if is_dense else state.touched[i]] = 0


@inline
def _screen_pair(state: State, job: Job, condition: int, outcome: int) -> None:
    given, target, rows = (
        state.layout.sets[condition],
        state.layout.sets[outcome],
        state.layout.row_count,
    )
    counted = rows - target.support if target.is_none else target.support
    both = 0.0
    for item in range(given.first, given.end):
        both += state.item_counts[uint64(item)]
    both = counted - both if given.is_none else both
    # With a slope, a condition of long rows is expected to meet the outcome more often.
    share = min(counted / rows * (1 + min(state.progress[0].slope, 1) * (given.stretch - 1)), 0.999)
    expected = given.support * share
    variance, whole = expected * (1 - share), counted * (1 - counted / rows)
    if may_gain(both - expected, variance, whole, PROMISE * job.costs[1]):
        gain = estimate(given.support, both - expected, expected, variance, whole)
        _offer(state, job, NONE, condition, outcome, gain)


@inline
def sum_width(state: State, job: Job) -> int:
    """A scan sums three numbers for each symbol that occurs, in whole vector registers."""
    return (3 * _symbols(state, job) + VECTOR - 1) // VECTOR * VECTOR


@inline
def _symbols(state: State, job: Job) -> int:
    return len(job.bases) - int(not state.layout.can_be_empty[job.column])


@routine
def scan(state: State, job: Job, parent: int) -> None:
    """Offer the parent's conditions plus any one more, for each its best outcome.

    Each row adds its residual, expected count and variance for every symbol to the sums of its
    items. Three further lines of sums are for the row, for all the parent's rows, and for a set.
    """
    layout, sums, width, symbols = (
        state.layout,
        state.sums,
        sum_width(state, job),
        _symbols(state, job),
    )
    before, items = layout.item_starts[job.column], layout.rows.items
    own, whole = sums[before * width :][:width], sums[(before + 1) * width :][:width]
    for i in range((before + 2) * width):
        sums[i] = 0
    work = before * width
    for place in range(find_rows(state, parent)):
        number = uint64(state.found[place])
        row, start = state.rows[number], layout.rows.starts[number]
        group = group_of(state, job, row)
        scale, taken = 1 / state.totals[group], min(row.item - before, len(job.bases) - 1)
        for symbol in range(symbols):
            share = job.odds[symbol, group] * scale
            own[3 * symbol] = row.weight * ((symbol == taken) - share)
            own[3 * symbol + 1] = row.weight * share
            own[3 * symbol + 2] = row.weight * share * (1 - share)
        for i in range(width):
            whole[i] += own[i]
        for at in range(start, start + row.prefix):
            line = uint64(items[uint64(at)] * width)
            for i in range(width):
                sums[line + uint64(i)] += own[i]
        work += 8 + 2 * symbols + row.prefix * (1 + width // VECTOR)
    for condition in range(layout.set_starts[job.column]):
        given = layout.sets[condition]
        for i in range(width):
            own[i] = whole[i] if given.is_none else 0
        for item in range(given.first, given.end):
            for i in range(width):
                own[i] += -sums[item * width + i] if given.is_none else sums[item * width + i]
        rows = 0.0
        for symbol in range(symbols):
            rows += own[3 * symbol + 1]
        if rows > 1.5:
            _offer_best(state, job, parent, condition, own, rows)
            work += 8 * (job.end_outcome - job.first_outcome)
    state.progress[0].work += work


@inline
def _offer_best(
    state: State, job: Job, parent: int, condition: int, sums: Record, rows: float
) -> None:
    best, least = NONE, PROMISE * job.costs[1 if parent == NONE else state.rules[parent].size + 1]
    for outcome in range(job.first_outcome, job.end_outcome):
        target, excess, expected, variance, spread = state.layout.sets[outcome], 0.0, 0.0, 0.0, TINY
        for symbol in range(target.low, target.high):
            excess, expected = excess + sums[3 * symbol], expected + sums[3 * symbol + 1]
            variance += sums[3 * symbol + 2]
            spread += sums[3 * symbol + 1] * (1 - sums[3 * symbol + 1] / rows)
        if target.high > target.low + 1:  # The symbols of a run exclude each other.
            variance *= expected * (1 - expected / rows) / spread
        whole = whole_variance(state, job, parent, outcome)
        if may_gain(excess, variance, whole, least):
            gain = estimate(rows, excess, expected, variance, whole)
            if gain > least:
                best, least = outcome, gain
    if best != NONE:
        _offer(state, job, parent, condition, best, least)
