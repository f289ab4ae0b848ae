"""Fit one weight at a time, and take out the rules that have stopped paying.

Moving a weight by x multiplies the variance of its outcome's count by at most exp(|x|). So if the
count is d away from the expected one, a move of log(1 + |d| / variance) never goes too far.
"""

from math import copysign, exp, expm1, log, log1p, sqrt

from krimp.base.arrays import NONE, Record
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline, routine
from krimp.model.ruletable import UNSEEN
from krimp.rules.search.groups import members, sum_odds
from krimp.rules.search.state import CANDIDATES, SearchState, is_spent

# A weak Gaussian prior, as one over its variance, keeps weights finite where rules never fail.
PRECISION = 1 / 3**2
# Weights that pull against each other settle sooner if each step goes this much further.
OVERSHOOT = 1.4
MOST_STEPS = 12
TINY = 1e-9
# Other rules may make up for one that seems to save less than this many times its cost.
DOUBTFUL = 4
# They give up once a sweep leaves this share of what the rule saves.
SETTLED = 0.8
# Past this share of the work, that test waits for the end of the search.
SHARE_FOR_DOUBTS = 0.1
# At the end it is also made for each rule that holds in this share of the rows.
BROAD = 0.1


@inline
def chance(state: SearchState, group: int, low: int, high: int) -> float:
    """That of the symbols from `low` up to `high`."""
    odds = state.odds[low, group]
    for symbol in range(low + 1, high):
        odds += state.odds[symbol, group]
    return float(min(odds / state.totals[group], 1.0))


@routine
def move(state: SearchState, rule: int, groups: range, low: int, high: int, change: float) -> None:
    """Add `change` to a rule's weight, or for NONE to these symbols' bases. It has these groups."""
    if rule != NONE:
        state.rules[rule].weight += change
    factor = exp(change)
    for symbol in range(low, high):
        state.bases[symbol] += change if rule == NONE else 0.0
        for at in groups:
            group = state.lists[at]
            before = state.odds[symbol, group]
            state.odds[symbol, group] = before * factor
            state.totals[group] += before * factor - before
    state.progress[0].work += len(groups) * (high - low)


@routine
def step(state: SearchState, rule: int, low: int, high: int, count: float) -> tuple[float, float]:
    """Move a weight to expect about this count. Gives the least gain, and the count's variance."""
    groups, expected, variance = members(state, rule), 0.0, 0.0
    for at in groups:
        group = state.lists[at]
        share = chance(state, group, low, high)
        expected += state.sizes[group] * share
        variance += state.sizes[group] * share * (1 - share)
    state.progress[0].work += 2 * len(groups) + 20
    excess, curvature = abs(count - expected), variance + PRECISION * (rule != NONE) + TINY
    change = log1p(OVERSHOOT * excess / curvature)
    gain = change * excess - curvature * (expm1(change) - change)
    if gain < 1e-4:
        return 0.0, variance
    move(state, rule, groups, low, high, copysign(change, count - expected))
    return gain, variance


@inline
def step_rule(state: SearchState, number: int) -> float:
    rule = state.rules[number]
    outcome, pulled = state.layout.sets[rule.outcome], rule.observed - PRECISION * rule.weight
    gain, rule.variance = step(state, number, outcome.low, outcome.high, pulled)
    return gain


@inline
def step_bases(state: SearchState, low: int, high: int) -> float:
    total = 0.0
    for symbol in range(low, high):
        observed = max(state.observed[symbol], UNSEEN)
        gain, state.variances[symbol] = step(state, NONE, symbol, symbol + 1, observed)
        total += gain
    return total


@routine
def step_slope(state: SearchState, to_zero: bool) -> float:
    """The slope turns about the mean length, so that the bases need not follow it step by step."""
    progress, none = state.progress[0], len(state.bases) - 1
    excess, length_excess = 0.0, progress.observed_lengths
    variance, first_moment, second_moment = TINY, 0.0, 0.0
    for group in range(progress.groups):
        share, log_length = chance(state, group, none, none + 1), state.log_lengths[group]
        own = state.sizes[group] * share * (1 - share)
        excess += state.sizes[group] * share
        length_excess -= state.sizes[group] * (1 - share) * log_length
        variance, first_moment = variance + own, first_moment + own * log_length
        second_moment += own * log_length**2
    mean = first_moment / variance
    pull = length_excess - mean * (excess - state.observed[none]) - PRECISION * progress.slope
    curvature = second_moment - mean * first_moment + PRECISION
    spread = sqrt(curvature / variance)
    change = copysign(log1p(abs(pull) / curvature * spread) / spread, pull)
    change = -progress.slope if to_zero else max(change, -progress.slope)
    for group in range(progress.groups):
        factor = exp(change * (state.log_lengths[group] - mean))
        for symbol in range(none):
            state.odds[symbol, group] *= factor
    for symbol in range(none):
        state.bases[symbol] -= change * mean
    progress.slope += change
    progress.slope_gain = curvature * progress.slope**2 / 2
    progress.work += 12 * progress.groups
    sum_odds(state)
    return float(abs(change * pull) / 2)


@routine
def fit(state: SearchState, sweeps: int, enough: float) -> None:
    """Step every weight in turn, until a whole sweep gains less than `enough`."""
    progress, symbols = state.progress[0], len(state.bases)
    for _ in range(sweeps):
        sum_odds(state)  # Anew, so that no rounding error builds up.
        gain = step_bases(state, 0, 1 if symbols == 2 else symbols)
        if progress.slope:
            gain += step_slope(state, False)
        for rule in range(CANDIDATES, progress.rules):
            if state.rules[rule].weight and not stopped(state.signals):
                gain += step_rule(state, rule)
        if gain < enough or stopped(state.signals):
            return


@routine
def gather(
    state: SearchState, groups: range, outcome: Record, part: int
) -> tuple[float, float, float]:
    """List the groups' sizes and chances. Gives their rows, expected count and variance.

    `part` is 1 for the tallied rows only, -1 for all but those, and 0 for all.
    """
    rows = expected = variance = 0.0
    for i in range(len(groups)):
        group = state.lists[groups.start + i]
        count = state.sizes[group] * (part < 1) + state.inside[group] * part
        share = chance(state, group, outcome.low, outcome.high)
        state.counts[i], state.chances[i] = count, share
        rows, expected = rows + count, expected + count * share
        variance += count * share * (1 - share)
    state.progress[0].work += 3 * len(groups) + 20
    return rows, expected, variance


@routine
def gain_of(state: SearchState, groups: int, observed: float, change: float) -> float:
    """Exactly what the gathered rows would gain if their weight changed by this much."""
    gain, growth, product = observed * change, expm1(change), 1.0
    for i in range(groups):
        if state.counts[i] == 1 and 1e-200 < product < 1e200:  # One logarithm serves many rows.
            product *= 1 + state.chances[i] * growth
        elif state.counts[i]:
            gain -= state.counts[i] * log(1 + state.chances[i] * growth) + log(product)
            product = 1.0
    state.progress[0].work += 4 * groups
    return gain - log(product)


@routine
def best_change(state: SearchState, groups: int, observed: float) -> tuple[float, float]:
    """About the best weight for the gathered rows, and exactly what it gains."""
    change = 0.0
    for _ in range(MOST_STEPS):
        excess, curvature, factor = observed - PRECISION * change, PRECISION, exp(change)
        for i in range(groups):
            odds = state.chances[i] * factor
            share = odds / (1 - state.chances[i] + odds)
            excess -= state.counts[i] * share
            curvature += state.counts[i] * share * (1 - share)
        state.progress[0].work += 2 * groups
        change += copysign(log1p(abs(excess) / curvature), excess)
        if excess**2 < curvature / 2:
            break
    return change, gain_of(state, groups, observed, change)


@routine
def data_size(state: SearchState) -> float:
    """What the column takes under the present weights."""
    progress = state.progress[0]
    size = -progress.slope * progress.observed_lengths
    for group in range(progress.groups):
        size += state.sizes[group] * log(state.totals[group])
    for symbol in range(len(state.bases)):
        size -= state.observed[symbol] * state.bases[symbol]
    for rule in range(CANDIDATES, progress.rules):
        size -= state.rules[rule].observed * state.rules[rule].weight
    progress.work += 8 * progress.groups
    return float(size)


@routine
def drop(state: SearchState, is_last: bool) -> None:
    """Take out each rule that no longer pays. The others note what they save."""
    most_work = state.max_work * (1 if is_last else SHARE_FOR_DOUBTS)
    for number in range(CANDIDATES, state.progress[0].rules):
        rule = state.rules[number]
        if rule.weight and not stopped(state.signals):
            outcome, cost = state.layout.sets[rule.outcome], state.costs[rule.size]
            groups = members(state, number)
            gather(state, groups, outcome, 0)
            rule.gain = -gain_of(state, len(groups), rule.observed, -rule.weight) - cost
            is_broad = is_last and rule.rows > BROAD * state.layout.row_count
            if rule.gain < 0:
                _set_weight(state, number, 0.0)
            elif is_broad or (rule.gain < DOUBTFUL * cost and state.progress[0].work < most_work):
                _try_without(state, number)


@inline
def _try_without(state: SearchState, number: int) -> None:
    """Take a rule out, and put it back unless other weights for its symbols make up for it."""
    rule, end = state.rules[number], state.progress[0].rules
    outcome, size = state.layout.sets[rule.outcome], data_size(state)
    for other in range(CANDIDATES, end):
        state.rules[other].kept = state.rules[other].weight
    for symbol in range(outcome.low, outcome.high):
        state.kept_bases[symbol] = state.bases[symbol]
    _set_weight(state, number, 0.0)
    while True:
        step_bases(state, outcome.low, outcome.high)
        for other in range(CANDIDATES, 0 if is_spent(state) else end):
            its = state.layout.sets[state.rules[other].outcome]
            if state.rules[other].weight and its.low < outcome.high and outcome.low < its.high:
                step_rule(state, other)
        before, rule.gain = rule.gain, data_size(state) - size - state.costs[rule.size]
        if rule.gain < 0:
            return
        if not rule.gain < SETTLED * before:
            break
    for other in range(CANDIDATES, end):
        if state.rules[other].weight != state.rules[other].kept:
            _set_weight(state, other, state.rules[other].kept)
    for symbol in range(outcome.low, outcome.high):
        change = state.kept_bases[symbol] - state.bases[symbol]
        move(state, NONE, members(state, NONE), symbol, symbol + 1, change)


@routine
def _set_weight(state: SearchState, number: int, weight: float) -> None:
    rule = state.rules[number]
    outcome, change = state.layout.sets[rule.outcome], weight - rule.weight
    move(state, number, members(state, number), outcome.low, outcome.high, change)
    rule.weight = weight
