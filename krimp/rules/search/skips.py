"""Answers after which other questions are left out: those who never fly rate no flights.

The rules link such blanks in a chain, each to another, so the whole group is counted in the rows.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from krimp.model.ruletable import Rule, RuleColumn, Skip, SymbolSet
from krimp.rules.search.layout import Layout

# An answer explains a column's blanks if nearly all its rows leave the column blank, far fewer of
# the other rows do, and its rows hold a good part of the column's blanks.
NEARLY_ALL, FAR_FEWER, GOOD_PART = 0.95, 0.8, 0.25
MOST_TRIED = 10


def find_skips(
    rules: Sequence[Rule], columns: Sequence[RuleColumn], layout: Layout
) -> tuple[Skip, ...]:
    """The answer that explains the most columns comes first."""
    rows, found = layout.rows, []
    asked = [at for at, c in enumerate(columns) if c.has_blanks and layout.can_be_empty[at]]

    def holders(column: int, first: int, last: int) -> slice:
        ends = rows.holder_starts[layout.item_starts[column] + np.array([first, last + 1])]
        return slice(*ends)

    for answer in list(dict.fromkeys(_suspects(rules, columns)))[:MOST_TRIED]:
        weights, own = np.zeros_like(rows.weights), rows.holders[holders(*answer)]
        weights[own] = rows.weights[own]
        size, skipped = int(weights.sum()), []
        for at in asked:
            blank = size - weights[rows.holders[holders(at, 0, columns[at].none - 1)]].sum()
            every = layout.row_count - sum(columns[at].supports)
            is_special = every - blank < FAR_FEWER * (layout.row_count - size)
            if is_special and blank >= max(NEARLY_ALL * size, GOOD_PART * every):
                skipped.append(at)
        if skipped:
            found.append(Skip(columns[answer.column].items[answer.first], size, tuple(skipped)))
    return tuple(sorted(found, key=lambda skip: (-len(skip.columns), -skip.rows)))


def _suspects(rules: Sequence[Rule], columns: Sequence[RuleColumn]) -> Iterator[SymbolSet]:
    """The answers that some rule links to a blank, the strongest first."""
    for (condition, *further), outcome, *_ in sorted(rules, key=lambda rule: -rule.saves):
        for (at, first, last), other in (condition, outcome), (outcome, condition):
            is_blank = (
                columns[other.column].has_blanks and other.first == columns[other.column].none
            )
            if is_blank and not further and first == last < columns[at].none:
                # Of two answers, a rule may name either.
                symbols = (0, 1) if columns[at].none == 2 else (first,)
                yield from (SymbolSet(at, symbol, symbol) for symbol in symbols)
