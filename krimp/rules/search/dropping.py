"""Take out the rules that have stopped paying."""

from krimp.base.arrays import NONE
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline, routine
from krimp.rules.search.fitting import data_size, gain_of, gather, move, step_bases, step_rule
from krimp.rules.search.groups import members
from krimp.rules.search.state import CANDIDATES, Job, SearchState, is_spent

# Other rules may make up for one that seems to save less than this many times its cost.
DOUBTFUL = 4
# They give up once a sweep leaves this share of what the rule saves.
SETTLED = 0.8
# Past this share of the work, that test waits for the end of the search.
SHARE_FOR_DOUBTS = 0.1
# At the end it is also made for each rule that holds in this share of the rows.
BROAD = 0.1


@routine
def drop(state: SearchState, job: Job, is_last: bool) -> None:
    """Take out each rule that no longer pays. The others note what they save."""
    most_work = job.max_work * (1 if is_last else SHARE_FOR_DOUBTS)
    for number in range(CANDIDATES, state.progress[0].rules):
        rule = state.rules[number]
        if rule.weight and not stopped(state.signals):
            outcome, cost = state.layout.sets[rule.outcome], job.costs[rule.size]
            groups = members(state, number)
            gather(state, job, groups, outcome, 0)
            rule.gain = -gain_of(state, len(groups), rule.observed, -rule.weight) - cost
            is_broad = is_last and rule.rows > BROAD * state.layout.row_count
            if rule.gain < 0:
                _set_weight(state, job, number, 0.0)
            elif is_broad or (rule.gain < DOUBTFUL * cost and state.progress[0].work < most_work):
                _try_without(state, job, number)


@inline
def _try_without(state: SearchState, job: Job, number: int) -> None:
    """Take a rule out, and put it back unless other weights for its symbols make up for it."""
    rule, end = state.rules[number], state.progress[0].rules
    outcome, size = state.layout.sets[rule.outcome], data_size(state, job)
    for other in range(CANDIDATES, end):
        state.kept[other] = state.rules[other].weight
    for symbol in range(outcome.low, outcome.high):
        state.kept_bases[symbol] = job.bases[symbol]
    _set_weight(state, job, number, 0.0)
    while True:
        step_bases(state, job, outcome.low, outcome.high)
        for other in range(CANDIDATES, 0 if is_spent(state, job) else end):
            its = state.layout.sets[state.rules[other].outcome]
            if state.rules[other].weight and its.low < outcome.high and outcome.low < its.high:
                step_rule(state, job, other)
        before, rule.gain = rule.gain, data_size(state, job) - size - job.costs[rule.size]
        if rule.gain < 0:
            return
        if not rule.gain < SETTLED * before:
            break
    for other in range(CANDIDATES, end):
        if state.rules[other].weight != state.kept[other]:
            _set_weight(state, job, other, state.kept[other])
    for symbol in range(outcome.low, outcome.high):
        change = state.kept_bases[symbol] - job.bases[symbol]
        move(state, job, members(state, NONE), symbol, symbol + 1, change)
        job.bases[symbol] += change


@routine
def _set_weight(state: SearchState, job: Job, number: int, weight: float) -> None:
    rule = state.rules[number]
    outcome = state.layout.sets[rule.outcome]
    move(state, job, members(state, number), outcome.low, outcome.high, weight - rule.weight)
    rule.weight = weight
