"""From a database to its rules: which columns are searched, at what cost and for how long."""

from collections.abc import Sequence
from functools import lru_cache, partial
from math import log, log2
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats
from krimp.model.ruletable import (
    COLUMNS_BEFORE_SLOPE,
    MOST_CONDITIONS,
    Crosstab,
    Rule,
    RuleColumn,
    RuleCosts,
    RuleTable,
)
from krimp.rules.search.column import search_column
from krimp.rules.search.crosstabs import Counter
from krimp.rules.search.groups import UNSEEN
from krimp.rules.search.layout import Layout, lay_out, rule_columns, symbol_set
from krimp.rules.search.skips import find_skips
from krimp.rules.search.state import CANDIDATES, Job, SearchState, new_search_state
from krimp.rules.search.target import single_links
from krimp.search.columns import column_bits
from krimp.search.run import Run
from krimp.search.select import Prepared

# The work that a search may do, in steps of about a nanosecond: this much, and this much more for
# each item in a distinct row. Columns share it by their size in bits.
WORK = 2_000_000_000
WORK_PER_OCCURRENCE = 400
# Rules cost less the more there are. A first search of a few columns estimates their number.
PILOT_COLUMNS = 48
LEAST_PILOT_STEP = 4
SHARE_FOR_PILOT = 0.3


class RulePlan(NamedTuple):
    """How one search for rules goes."""

    effort: float = 1.0
    cost_factor: float = 1.0
    """Below 1, rules are kept that do not quite pay. That can predict better."""
    target: str | None = None
    """If there is one, only the last column gets rules; and if it is an item, only for that."""


class _Found(NamedTuple):
    bases: tuple[float, ...]
    slope: float
    data_bits: float
    rules: list[Rule]


def in_coding_order(data: Prepared) -> list[RuleColumn]:
    """The columns in the usual coding order, for `search_rules`, which takes any order."""
    return rule_columns(data.labels, data.rows, data.column_of, data.reading)


def search_rules(
    data: Prepared, columns: Sequence[RuleColumn], plan: RulePlan, run: Run
) -> RuleTable:
    run.status = lambda: "preparing the rules"
    layout = lay_out(columns, data.labels, data.rows)
    search = _Search(columns, layout, plan, run)
    every = search.promising_columns()
    step = 1 if plan.target else max(LEAST_PILOT_STEP, len(every) // PILOT_COLUMNS)
    found = search.columns(every[::step], 0, SHARE_FOR_PILOT)
    seen = sum(len(each.rules) for each in found.values())
    found |= search.columns(every, 1 + (seen - 1) * step if seen else 0, 1)
    whole = [
        found.get(at) or _independent(c.supports, layout.row_count) for at, c in enumerate(columns)
    ]
    counter = Counter(columns, layout)
    rules = tuple(counter.among_answers(rule) for each in whole for rule in each.rules)
    if any(each.slope for each in whole):  # The first columns can take no slope, but may need one.
        rules = tuple(
            rule._replace(
                by_length=not search.may_slope[rule.outcome.column] and counter.is_by_length(rule)
            )
            for rule in rules
        )
    singly = search.single_links(rules) if plan.target else ()
    return RuleTable(
        columns=tuple(
            RuleColumn(*c[:4], f.bases, f.slope) for c, f in zip(columns, whole, strict=True)
        ),
        rules=rules,
        rows=layout.row_count,
        data_bits=sum(f.data_bits for f in whole),
        finished=not run.stopped(),
        target=plan.target,
        reading=data.reading,
        skips=find_skips(rules, counter, layout.row_count),
        singly=tuple(singly),
    )


class _Search:
    def __init__(
        self, columns: Sequence[RuleColumn], layout: Layout, plan: RulePlan, run: Run
    ) -> None:
        self._columns, self._layout, self._plan, self._run = columns, layout, plan, run
        costs = RuleCosts.of(columns, layout.row_count, plan.target is not None)
        self._costs = np.array([costs.slope(), *map(costs.rule, range(1, MOST_CONDITIONS + 1))])
        self._bits = column_bits(layout.column_of, layout.supports, layout.row_count)
        before = layout.can_be_empty.cumsum() - 1
        self.may_slope = layout.can_be_empty & (before >= COLUMNS_BEFORE_SLOPE)
        work = max(plan.effort, 0.25) * (WORK + WORK_PER_OCCURRENCE * len(layout.rows.items))
        # A later column has more to learn from.
        claims = self._bits * (self._bits.cumsum() + self._bits.sum() / 4)
        self._work = work * (np.ones(len(claims)) if plan.target else claims / max(claims.sum(), 1))

    def promising_columns(self) -> list[int]:
        """Those that are long enough to pay for anything, the last first: they matter most."""
        least = self._plan.cost_factor * self._costs[1] - log2(max(len(self._columns), 1))
        numbers: list[int] = np.flatnonzero(self._bits > max(least, 0))[::-1].tolist()
        return [n for n in numbers if n and (n == len(self._columns) - 1 or not self._plan.target)]

    def columns(self, numbers: list[int], others: int, share: float) -> dict[int, _Found]:
        """Search these columns, supposing that there are this many rules in all."""
        costs = self._costs * self._plan.cost_factor * log(2)
        costs[1:] = (costs[1:] - log(others + 1)).clip(1)
        found, waiting, run = dict[int, _Found](), iter(numbers), self._run
        run.status = lambda: f"rules for {len(found):,} of {len(numbers):,} columns"

        def search_lane(_: int) -> None:
            state = new_search_state(self._layout, run.signals)
            for number in waiting:
                if run.stopped():
                    return
                found[number] = self._column(state, self._job(state, number, costs, share))

        if numbers:
            run.on_lanes(search_lane, min(run.threads, len(numbers)))
        return found

    def single_links(self, rules: Sequence[Rule]) -> list[Rule]:
        outcomes = range(*self._outcomes(len(self._columns) - 1))
        target = self._columns[-1]
        said = {
            rule.conditions[0].column
            for rule in rules
            if len(rule.conditions) == 1 and rule.outcome.first < target.none
        }
        links = single_links(self._columns, self._layout, outcomes, self._costs[1])
        return [link for link in links if link.conditions[0].column not in said]

    def _outcomes(self, number: int) -> tuple[int, int]:
        column, first = self._columns[number], int(self._layout.set_starts[number])
        count = len(column.outcomes(self._layout.row_count))
        if self._plan.target in column.items and count > 1:
            first, count = first + column.items.index(self._plan.target), 1
        return first, first + count

    def _job(self, state: SearchState, number: int, costs: Floats, share: float) -> Job:
        first, end = self._outcomes(number)
        symbols = self._columns[number].none + 1
        groups = min(len(state.odds) // symbols, len(state.sizes))
        odds = state.odds[: symbols * groups].reshape(symbols, groups)
        has_room = groups >= min(len(state.rows_of_length), len(state.rows))
        may_slope, work = bool(self.may_slope[number] and has_room), share * self._work[number]
        return Job(number, first, end, may_slope, work, costs, np.zeros(symbols), odds)

    def _column(self, state: SearchState, job: Job) -> _Found:
        bits = search_column(state, job) / log(2)
        progress, sets, rules = state.progress[0], self._layout.sets, []
        symbols = partial(symbol_set, self._layout)
        for number in range(CANDIDATES, progress["rules"]):
            gain, weight, rows, both, _, outcome, size, *_ = state.rules[number].item()
            if weight:
                counts = self._layout.row_count, int(rows), int(sets["support"][outcome]), int(both)
                conditions = tuple(map(symbols, state.conditions[number, :size].tolist()))
                rules.append(
                    Rule(conditions, symbols(outcome), weight, gain / log(2), Crosstab(*counts))
                )
        self._run.found |= bool(rules)
        return _Found(tuple(job.bases.tolist()), float(progress["slope"]), bits, rules)


@lru_cache  # Rare items have few different supports.
def _independent(supports: tuple[int, ...], rows: int) -> _Found:
    counts = (*supports, rows - sum(supports))
    bases = tuple(log(max(count, UNSEEN) / (rows + UNSEEN * (not counts[-1]))) for count in counts)
    return _Found(bases, 0.0, -sum(map(float.__mul__, bases, counts)) / log(2), [])
