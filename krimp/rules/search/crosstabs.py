"""The counts by which people check a rule. They leave out the rows that gave no answer."""

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.model.ruletable import Crosstab, Rule, RuleColumns, Skip, SymbolSet
from krimp.rules.search.layout import Layout, holding

# A link holds among equally long rows if it is this many standard deviations strong there.
DEVIATIONS = 3
# An answer explains a column's blanks if nearly all its rows leave the column blank, far fewer of
# the other rows do, and its rows hold a good part of the column's blanks.
NEARLY_ALL, FAR_FEWER, GOOD_PART = 0.95, 0.8, 0.25
MOST_TRIED = 10


class Counter:
    """Counts the rows that are in all of some sets."""

    def __init__(self, columns: RuleColumns, layout: Layout) -> None:
        self._columns, weights = columns, layout.rows.weights
        # The columns that some rows leave blank.
        self._asked = set(np.flatnonzero(columns.has_blanks & columns.can_be_empty).tolist())
        self._bitmap = cache(lambda symbols: _packed(holding(layout, symbols)))
        # A bitmap of the rows for each binary digit of their weights.
        places = range(int(weights.max()).bit_length() if self._asked else 0)
        self._digits = [_packed(weights >> place & 1) for place in places]

    def count(self, *sets: SymbolSet) -> int:
        bitmap = reduce(np.bitwise_and, map(self._bitmap, sets))
        ones = (np.bitwise_count(digit & bitmap).sum() for digit in self._digits)
        return sum(int(count) << place for place, count in enumerate(ones))

    def among_answers(self, rule: Rule) -> Rule:
        """The rule, whose counts are of all rows, with those of the rows that answered."""
        answered = [
            SymbolSet(column, 0, self._columns[column].none - 1)
            for column, first, _ in (*rule.conditions, rule.outcome)
            if column in self._asked and first < self._columns[column].none
        ]
        if not answered:
            return rule
        counts = (self.count(*answered, *sets) for sets in ((), rule.conditions, (rule.outcome,)))
        return rule._replace(counts=Crosstab._make((*counts, rule.counts.both)))

    def skips(self, rules: Sequence[Rule]) -> tuple[Skip, ...]:
        """Answers after which other questions are left out: those who never fly rate no flights.

        The rules link such blanks in a chain, each to another, so the whole group is counted in
        the rows. The answer that explains the most columns comes first.
        """
        columns, found = self._columns, []
        for answer in list(dict.fromkeys(_suspects(rules, columns)))[:MOST_TRIED]:
            size, skipped = columns[answer.column].supports[answer.first], []
            for at in sorted(self._asked):
                blank = self.count(answer, SymbolSet(at, columns[at].none, columns[at].none))
                every = columns.empty_rows[at]
                is_special = every - blank < FAR_FEWER * (columns.rows - size)
                if is_special and blank >= max(NEARLY_ALL * size, GOOD_PART * every):
                    skipped.append(at)
            if skipped:
                found.append(Skip(columns[answer.column].items[answer.first], size, tuple(skipped)))
        return tuple(sorted(found, key=lambda skip: (-len(skip.columns), -skip.rows)))


def _suspects(rules: Sequence[Rule], columns: RuleColumns) -> Iterator[SymbolSet]:
    """The answers that some rule links to a blank, the strongest first."""
    for (condition, *further), outcome, *_ in sorted(rules, key=lambda rule: -rule.saves):
        for (at, first, last), other in (condition, outcome), (outcome, condition):
            if columns.is_blank(other) and not further and first == last < columns[at].none:
                # Of two answers, a rule may name either.
                symbols = (0, 1) if columns[at].none == 2 else (first,)
                yield from (SymbolSet(at, symbol, symbol) for symbol in symbols)


def is_by_length(rule: Rule, columns: RuleColumns, layout: Layout) -> bool:
    """Whether a link between items vanishes among rows with equally many other items."""
    rows, sets = layout.rows, (*rule.conditions, rule.outcome)
    if rule.weight < 0 or any(columns[column].none > 1 for column, _, _ in sets):
        return False
    held = np.array([holding(layout, symbols) for symbols in sets])
    others = np.diff(rows.starts) - held.sum(axis=0)
    kinds = 1, held[:-1].all(axis=0), held[-1]
    n, given, outcome = (np.bincount(others, rows.weights * kind) for kind in kinds)
    # The test of Mantel and Haenszel.
    expected = given * outcome / n.clip(1)
    variance = expected * (n - given) * (n - outcome) / (n * (n - 1)).clip(1)
    return bool(rule.counts.both - expected.sum() < DEVIATIONS * variance.sum() ** 0.5)


def _packed(flags: NDArray[Any]) -> NDArray[np.uint64]:
    return np.packbits(np.pad(flags, (0, -len(flags) % 64))).view(np.uint64)
