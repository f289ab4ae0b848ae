"""The search of one column: take the best candidates, fit all weights, drop what stops paying."""

from krimp.base.arrays import NONE
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline, kernel, routine
from krimp.model.ruletable import MOST_CONDITIONS
from krimp.rules.search.candidates import (
    PROMISE,
    Sums,
    estimate_gain,
    scan_rows,
    screen,
    whole_variance,
)
from krimp.rules.search.fitting import best_change, data_size, drop, fit, gather, move, step_slope
from krimp.rules.search.groups import (
    count_by_group,
    first_groups,
    list_rows,
    members,
    split,
    step_back,
)
from krimp.rules.search.state import CANDIDATES, SearchState, is_spent

# A candidate is taken if it gains this share of what the next best promises. Otherwise it waits.
GOOD_ENOUGH = 0.6
# A candidate with this share of its parent's variance is fitted together with that parent.
LARGE_PART = 0.1
# The share of the work that is left which one scan of all rows may take, or those of all rules.
SHARE_FOR_SCAN = 0.1
SHARE_FOR_RULES = 0.3
# After this many tries for each rule that a round may add, scanning again is the cheaper way.
TRIES_PER_RULE = 4
MOST_ROUNDS = 40
# The most sweeps of a fit, and the gain at which it ends: within a search, and at its end.
SWEEPS, ROUGHLY = 3, 1.0
LAST_SWEEPS, CLOSELY = 30, 0.02


@kernel
def search_column(state: SearchState) -> float:
    """Leave the column's rules in the state and its bases in the state. Gives its data's size."""
    progress = state.progress[0]
    for rule in range(progress.rules - CANDIDATES):
        for word in range(progress.groups // 64 + 1):
            state.members[rule, word] = 0
    for slot in range(CANDIDATES):
        state.rules[slot].gain = 0
    progress.rules, progress.work = CANDIDATES, 0
    step_back(state)
    _start(state)
    if not scan_rows(state, NONE, SHARE_FOR_SCAN * state.max_work, False):
        for outcome in range(state.outcomes[0], state.outcomes[1]):
            if state.layout.sets[outcome].high == state.layout.sets[outcome].low + 1:
                screen(state, outcome)
    is_fresh = True
    for _ in range(MOST_ROUNDS):
        is_stuck = _take_best(state)
        if not is_stuck:
            fit(state, SWEEPS, ROUGHLY)
            drop(state, False)
        if (is_fresh and is_stuck) or is_spent(state):
            break
        is_fresh = is_stuck
        _scan_again(state, is_fresh)
    if progress.rules > CANDIDATES:
        if progress.slope and progress.slope_gain < state.costs[0]:
            step_slope(state, True)
        fit(state, SWEEPS if is_spent(state) else LAST_SWEEPS, CLOSELY)
        drop(state, True)
        fit(state, 1 if is_spent(state) else LAST_SWEEPS, CLOSELY)
    return data_size(state)


@inline
def _start(state: SearchState) -> None:
    """Independent columns, with a slope if that pays."""
    first_groups(state, state.may_slope)
    if state.may_slope:
        before = data_size(state)
        step_slope(state, False)
        fit(state, LAST_SWEEPS, CLOSELY)
        if before - data_size(state) < state.costs[0]:
            first_groups(state, False)


@inline
def _scan_again(state: SearchState, every_rule: bool) -> None:
    """Offer single conditions, and those of each new rule or of every rule with one more."""
    end, left = state.progress[0].rules, state.max_work - state.progress[0].work
    scan_rows(state, NONE, SHARE_FOR_SCAN * left, True)
    for number in range(CANDIDATES, end):
        rule = state.rules[number]
        is_due = rule.weight and rule.size < MOST_CONDITIONS and (every_rule or not rule.scanned)
        if is_due and not is_spent(state):
            rule.scanned = 1
            scan_rows(state, number, SHARE_FOR_RULES * left / (end - CANDIDATES + 10), True)


@inline
def _take_best(state: SearchState) -> bool:
    """Add up to half as many rules again as there are, plus three. True if none is left to add."""
    progress = state.progress[0]
    before = progress.rules
    end = min(before + (before - CANDIDATES) // 2 + 3, len(state.rules))
    tries = TRIES_PER_RULE * (end - before)
    while progress.rules < end and (progress.rules == before or tries > 0):
        best, most, second = NONE, 0.0, 0.0
        for slot in range(CANDIDATES):
            gain = state.rules[slot].gain
            if gain > second:
                best, most, second = (slot, gain, most) if gain > most else (best, most, gain)
        may_try = progress.rules == CANDIDATES or not is_spent(state)
        if best == NONE or stopped(state.signals) or not may_try:
            break
        state.rules[best].gain = 0 if _is_known(state, best) else _try(state, best, second)
        progress.work, tries = progress.work + CANDIDATES, tries - 1
    return bool(progress.rules == before)


@inline
def _is_known(state: SearchState, slot: int) -> bool:
    candidate = state.rules[slot]
    for number in range(CANDIDATES, state.progress[0].rules):
        is_same = state.rules[number].outcome == candidate.outcome
        is_same &= state.rules[number].size == candidate.size
        for i in range(candidate.size if is_same else 0):
            is_same &= state.conditions[number, i] == state.conditions[slot, i]
        if is_same:
            return True
    return False


@routine
def _try(state: SearchState, slot: int, rival: float) -> float:
    """Add the candidate if it pays and is near the best. If it must wait, gives its new promise."""
    candidate, progress = state.rules[slot], state.progress[0]
    outcome, cost = state.layout.sets[candidate.outcome], state.costs[candidate.size]
    parent, rules = candidate.parent, state.rules
    if parent != NONE and not (rules[parent].weight and rules[parent].outcome == candidate.outcome):
        parent = NONE
    rows = list_rows(state, slot)
    groups, observed = count_by_group(state, rows, outcome)
    count, expected, variance = gather(state, groups, outcome, 1)
    whole = whole_variance(state, parent, candidate.outcome)
    sums = Sums(count, observed - expected, expected, variance, whole)
    promise = estimate_gain(sums) - PROMISE * cost
    if min(progress.groups + len(groups), len(state.rows)) > state.odds.shape[1]:
        promise = 0.0  # There might be no room for its groups.
    if promise > GOOD_ENOUGH * rival:
        inner, gain = best_change(state, len(groups), observed)
        outer = 0.0
        if variance > LARGE_PART * whole:
            outer, more = _rest_of_parent(state, parent, candidate.outcome, observed)
            gain += more
        promise = gain - PROMISE * cost if gain > cost else 0.0
        if promise > GOOD_ENOUGH * rival:
            split(state, rows, groups, progress.rules)
            rule = state.rules[progress.rules]
            _add(state, slot, inner - outer)
            if outer:
                move(state, parent, members(state, parent), outcome.low, outcome.high, outer)
            rule.rows, rule.observed, rule.variance = count, observed, variance
            rule.distinct_rows, rule.gain, promise = rows, gain - cost, 0.0
    for at in groups:
        state.inside[state.lists[at]] = 0
    return max(promise, 0.0)


@inline
def _rest_of_parent(
    state: SearchState, parent: int, outcome: int, inside: float
) -> tuple[float, float]:
    """The best change for the parent's other rows, and its gain beyond a change for all of them."""
    symbols, groups = state.layout.sets[outcome], members(state, parent)
    observed = 0.0 if parent == NONE else state.rules[parent].observed
    for symbol in range(symbols.low, symbols.high if parent == NONE else 0):
        observed += state.observed[symbol]
    gather(state, groups, symbols, 0)
    _, anyway = best_change(state, len(groups), observed)
    gather(state, groups, symbols, -1)
    change, gain = best_change(state, len(groups), observed - inside)
    return change, gain - anyway


@inline
def _add(state: SearchState, slot: int, weight: float) -> None:
    number = state.progress[0].rules
    state.progress[0].rules += 1
    rule, outcome = state.rules[number], state.layout.sets[state.rules[slot].outcome]
    rule.outcome, rule.size = state.rules[slot].outcome, state.rules[slot].size
    rule.weight = rule.scanned = 0
    for i in range(rule.size):
        state.conditions[number, i] = state.conditions[slot, i]
    move(state, number, members(state, number), outcome.low, outcome.high, weight)
