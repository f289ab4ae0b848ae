"""The used elements of a code table, ranked by what they save, and what they say of columns."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import inf
from sys import float_info
from typing import NamedTuple

import numpy as np

from krimp.answers.listing.names import Names, names_of, searchable
from krimp.base.arrays import Floats
from krimp.base.settings import MARGIN
from krimp.base.spelling import quoted
from krimp.model.elements import Element
from krimp.model.plaintable import PlainTable

# Two columns are twins if the patterns prove that they agree in this share of the rows. One value
# needs no proof, since it needs no pattern once all the other values have theirs.
PROVEN = 0.95


class ListedPattern(NamedTuple):
    """A used element, as every listing shows it."""

    items: tuple[str, ...]
    usage: int
    support: int
    bits: float
    """The length of its code."""
    saves: float
    """Bits gained on spelling it out at each use, less its table entry."""
    share: float
    """Its support, over all rows."""
    log_lift: float
    """To base 10: the lift of a few hundred rare items is beyond any float."""

    @property
    def lift(self) -> float:
        return 10**self.log_lift if self.log_lift < float_info.max_10_exp else inf

    @property
    def expected(self) -> float:
        """How many rows would hold it if its items were independent."""
        return self.support * 10**-self.log_lift


class Filters(NamedTuple):
    """Which entries a listing has."""

    singletons: bool = False
    contains: Sequence[str] = ()
    """Each of these is part of some item, as labelled or as listed, in either case."""
    min_usage: int = 0
    min_length: int = 0

    def admit(self, items: Sequence[str], usage: int, names: Names) -> bool:
        return (
            usage >= self.min_usage
            and len(items) >= max(self.min_length, 1 if self.singletons else 2)
            and all(
                any(text in names.searched(item) for item in items)
                for text in map(searchable, self.contains)
            )
        )

    def describe(self) -> str:
        """Empty if nothing is filtered out."""
        parts = [f"containing {quoted(text)}" for text in self.contains]
        if self.min_usage > 1:
            parts.append(f"used in at least {self.min_usage:,} rows")
        if self.min_length > 1:
            parts.append(f"of at least {self.min_length:,} items")
        return ", ".join(parts)


ALL_PATTERNS = Filters()


def ranked(table: PlainTable, filters: Filters = ALL_PATTERNS) -> list[ListedPattern]:
    """The patterns by falling saving; on request the used singletons after them."""
    names = table.derived(names_of)
    entries = table.derived(_patterns)
    if filters.singletons:  # There may be a million, so they are worked out only on request.
        entries = entries + _entries(table, table.elements, len(table.arrays.itemsets))
    return [entry for entry in entries if filters.admit(entry.items, entry.usage, names)]


def telling_patterns(table: PlainTable, filters: Filters = ALL_PATTERNS) -> list[ListedPattern]:
    """Under the evidence code, a pattern without lift or saving only corrects other patterns."""
    entries = ranked(table, filters)
    if table.settings.objective != "evidence":
        return entries
    return [e for e in entries if len(e.items) == 1 or (e.log_lift > MARGIN and e.saves > 0)]


def surprisals(table: PlainTable) -> Floats:
    """By rank, the logarithm of one over the item's share of the rows."""
    return np.asarray(np.log10(max(table.rows, 1) / table.arrays.item_supports.clip(1)))


def _patterns(table: PlainTable) -> list[ListedPattern]:
    return _entries(table, table.arrays.listed_itemsets, 0)


def _entries(table: PlainTable, elements: Sequence[Element], first: int) -> list[ListedPattern]:
    """The used ones from `first` on, of all the table's elements or of its itemsets."""
    arrays, rows = table.arrays, max(table.rows, 1)
    log_lifts = arrays.over_items(surprisals(table)) - np.log10(rows / arrays.supports.clip(1))
    figures = table.code.lengths.elements, table.code.saves(), arrays.supports / rows, log_lifts
    lines = zip(elements[first:], np.array(figures).T[first : len(elements)].tolist(), strict=True)
    entries = [ListedPattern(*element, *line) for element, line in lines if element.usage]
    # Rounded, so that the last digits of a logarithm never decide between equals.
    return sorted(entries, key=lambda entry: -round(entry.saves, 6))


def twin_columns(table: PlainTable) -> list[list[str]]:
    """Groups of columns that repeat each other. Their patterns are true, and crowd out the rest.

    Their values have the same supports, and stand in the same rows.
    """
    column_of, supports = {}, defaultdict[str, dict[str, int]](dict)
    for item, support in table.supports.items() if table.reading.kept else ():
        if support and (cell := table.reading.cell_of(item)):
            column_of[item] = cell[0]
            supports[cell[0]][item] = support
    alike = defaultdict(list)
    for column in table.reading.kept:
        if len(supports[column]) > 1:
            alike[tuple(sorted(supports[column].values()))].append(column)
    leader = {column: columns[0] for columns in alike.values() for column in columns[1:]}
    agreeing = _agreeing_rows(table, column_of, leader)
    groups = (
        [first, *(column for column in rest if _is_proven(supports[column], agreeing))]
        for first, *rest in alike.values()
    )
    return [group for group in groups if len(group) > 1]


def _is_proven(supports: dict[str, int], agreeing: dict[str, int]) -> bool:
    *values, _ = sorted(supports, key=lambda item: supports[item] - agreeing.get(item, 0))
    return sum(agreeing.get(v, 0) for v in values) >= PROVEN * sum(supports[v] for v in values)


def _agreeing_rows(
    table: PlainTable, column_of: dict[str, str], leader: dict[str, str]
) -> dict[str, int]:
    """By item, the rows known to pair it with its leader's value of equal support."""
    used, contained = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for items, usage, support in table.patterns if leader else ():
        item_of = {column_of[item]: item for item in items if item in column_of}
        for column, item in item_of.items():
            other = item_of.get(leader.get(column, ""))
            if other and table.supports[other] == table.supports[item]:
                used[item, other] += usage
                contained[item, other] = max(contained[item, other], support)
    # Several values may have an item's support. It counts only the one that it meets most.
    return {item: rows for (item, _), rows in reversed((used | contained).most_common())}
