"""Answers after which other questions are left out: those who never fly rate no flights.

The rules link such blanks in a chain, each to another, so the whole group is counted in the rows.
"""

from collections.abc import Iterator, Sequence

from krimp.model.ruletable import Rule, RuleColumn, Skip, SymbolSet
from krimp.rules.search.crosstabs import Counter

# An answer explains a column's blanks if nearly all its rows leave the column blank, far fewer of
# the other rows do, and its rows hold a good part of the column's blanks.
NEARLY_ALL, FAR_FEWER, GOOD_PART = 0.95, 0.8, 0.25
MOST_TRIED = 10


def find_skips(rules: Sequence[Rule], counter: Counter, rows: int) -> tuple[Skip, ...]:
    """The answer that explains the most columns comes first."""
    columns, found = counter.columns, []
    for answer in list(dict.fromkeys(_suspects(rules, columns)))[:MOST_TRIED]:
        size, skipped = columns[answer.column].supports[answer.first], []
        for at in sorted(counter.asked):
            none = SymbolSet(at, columns[at].none, columns[at].none)
            blank, every = counter.count(answer, none), counter.count(none)
            is_special = every - blank < FAR_FEWER * (rows - size)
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
