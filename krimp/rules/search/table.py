"""From a database to its rules: which columns are searched, at what cost and for how long."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import log, log2

import numpy as np

from krimp.base.arrays import Floats
from krimp.model.ruletable import Crosstab, Rule, RuleColumns, RuleTable
from krimp.rules.search.column import search_column
from krimp.rules.search.crosstabs import Counter, is_by_length
from krimp.rules.search.layout import in_coding_order, lay_out, symbol_set
from krimp.rules.search.state import CANDIDATES, SearchState, new_search_state
from krimp.rules.search.target import single_links
from krimp.search.run import Run, StoppedError
from krimp.search.select import Prepared

# The work that a search may do, in steps of about a nanosecond: this much, and this much more for
# each item in a distinct row. Columns share it by their size in bits.
WORK = 2_000_000_000
WORK_PER_OCCURRENCE = 400
# A target's column is searched alone, on one thread, and gains little from more than this share.
SHARE_FOR_TARGET = 0.5
# Rules cost less the more there are. A first search of a few columns estimates their number.
PILOT_COLUMNS = 48
LEAST_PILOT_STEP = 4
SHARE_FOR_PILOT = 0.3
# A column may take a slope once this many earlier columns can be empty.
COLUMNS_BEFORE_SLOPE = 10


def search_rules(
    data: Prepared,
    run: Run,
    effort: float = 1.0,
    columns: RuleColumns | None = None,
    target: str | None = None,
    cost_factor: float = 1.0,
) -> RuleTable:
    """The rules of these columns, which are by default those of `in_coding_order`.

    With a target, only the last column gets rules; and if that is an item, only for the item.
    A cost factor below 1 keeps rules that do not quite pay, which can predict better.
    """
    run.status = lambda: "preparing the rules"
    columns = in_coding_order(data) if columns is None else columns
    bits = float(-(columns.counts * columns.bases).sum() / log(2))
    independent = RuleTable(columns, (), columns.rows, bits, False, target, data.reading)
    with suppress(StoppedError):
        return _Search(independent, data, run, effort, cost_factor).result()
    return independent


class _Search:
    def __init__(
        self, start: RuleTable, data: Prepared, run: Run, effort: float, cost_factor: float
    ) -> None:
        self._start, self._run, self._cost_factor, columns = start, run, cost_factor, start.columns
        self._layout = lay_out(columns, data, run.poll)
        self._costs = columns.costs(start.target is not None)
        before = columns.can_be_empty.cumsum() - 1
        self._may_slope = columns.can_be_empty & (before >= COLUMNS_BEFORE_SLOPE)
        work = max(effort, 0.25) * (WORK + WORK_PER_OCCURRENCE * len(data.rows.items))
        # A later column has more to learn from.
        claims = columns.bits * (columns.bits.cumsum() + columns.bits.sum() / 4)
        shares = (
            np.full(len(claims), SHARE_FOR_TARGET)
            if start.target
            else claims / max(claims.sum(), 1)
        )
        self._work = work * shares
        # What has been found, by column.
        self._rules: dict[int, list[Rule]] = {}
        self._bases, self._slopes = columns.bases.copy(), columns.slopes.copy()
        self._nats = np.add.reduceat(-columns.counts * columns.bases, columns.symbol_starts[:-1])

    def result(self) -> RuleTable:
        columns, target, layout = self._start.columns, self._start.target, self._layout
        # The columns that are long enough to pay for anything. The last matter most.
        least = self._cost_factor * self._costs[1] - log2(max(len(columns), 1))
        every = np.flatnonzero(columns.bits > max(least, 0))[::-1]
        every = every[every >= max(len(columns) - 1 if target else 1, 1)]
        step = 1 if target else max(LEAST_PILOT_STEP, len(every) // PILOT_COLUMNS)
        self._search(every[::step].tolist(), 0, SHARE_FOR_PILOT)
        seen = sum(map(len, self._rules.values()))
        self._search(every.tolist(), 1 + (seen - 1) * step if seen else 0, 1)
        counter = Counter(columns, layout)
        rules = [counter.among_answers(r) for at in sorted(self._rules) for r in self._rules[at]]
        for number, rule in enumerate(rules if self._slopes.any() else ()):
            if not self._may_slope[rule.outcome.column]:  # Such a column may need a slope, too.
                rules[number] = rule._replace(by_length=is_by_length(rule, columns, layout))
        table = replace(
            self._start,
            columns=columns.weighted(self._bases, self._slopes),
            rules=tuple(rules),
            data_bits=float(self._nats.sum() / log(2)),
            skips=counter.skips(rules),
            finished=not self._run.stopped(),
        )
        if target is None:
            return table
        return replace(table, singly=single_links(table, layout, self._outcomes(len(columns) - 1)))

    def _search(self, numbers: list[int], others: int, share: float) -> None:
        """Search these columns, supposing that there are this many rules in all."""
        costs = self._costs * self._cost_factor * log(2)
        costs[1:] = (costs[1:] - log(others + 1)).clip(1)
        done, waiting, run = list[int](), iter(numbers), self._run
        run.status = lambda: f"rules for {len(done):,} of {len(numbers):,} columns"

        def search_lane(_: int) -> None:
            state = new_search_state(self._layout, run.signals)
            for number in waiting:
                if run.stopped():
                    return
                self._search_column(state, number, costs, share)
                done.append(number)

        if numbers and not run.stopped():
            run.on_lanes(search_lane, min(run.threads, len(numbers)))

    def _search_column(self, state: SearchState, number: int, costs: Floats, share: float) -> None:
        columns = self._start.columns
        symbols = slice(*columns.symbol_starts[number : number + 2])
        bases = self._bases[symbols]
        groups = min(len(state.odds) // len(bases), len(state.sizes))
        odds = state.odds[: len(bases) * groups].reshape(len(bases), groups)
        has_room = groups >= min(len(state.rows_of_length), len(state.rows))
        state = state._replace(
            odds=odds,
            observed=columns.counts[symbols].astype(float),
            bases=bases,
            column=number,
            outcomes=self._outcomes(number),
            may_slope=bool(self._may_slope[number] and has_room),
            max_work=share * self._work[number],
            costs=costs,
        )
        self._nats[number] = search_column(state)
        self._slopes[number] = state.progress[0]["slope"]
        self._rules[number] = list(_rules_in(state))
        self._run.found |= bool(self._rules[number])

    def _outcomes(self, number: int) -> tuple[int, int]:
        """The first and the end of the sets that a column's rules may have as their outcome."""
        columns, target = self._start.columns, self._start.target
        first, count = int(self._layout.set_starts[number]), int(columns.outcome_counts[number])
        if target and count > 1 and target in columns[number].items:
            first, count = first + columns[number].items.index(target), 1
        return first, first + count


def _rules_in(state: SearchState) -> Iterator[Rule]:
    layout, symbols = state.layout, partial(symbol_set, state.layout)
    for number in range(CANDIDATES, state.progress[0]["rules"]):
        gain, weight, rows, both, _, _, outcome, size, *_ = state.rules[number].item()
        if weight:
            counts = layout.row_count, int(rows), int(layout.sets["support"][outcome]), int(both)
            conditions = tuple(map(symbols, state.conditions[number, :size].tolist()))
            yield Rule(conditions, symbols(outcome), weight, gain / log(2), Crosstab(*counts))
