"""The used elements of a code table, ranked by what they save."""

from collections.abc import Callable, Sequence
from math import fsum, inf, log10
from sys import float_info
from typing import NamedTuple

from krimp.answers.listing.names import Names, names_of, searchable
from krimp.base.settings import MARGIN
from krimp.base.spelling import quoted
from krimp.model.plaintable import PlainTable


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
        entries = entries + _entries(table, lambda length: length == 1)
    return [entry for entry in entries if filters.admit(entry.items, entry.usage, names)]


def is_telling(table: PlainTable, entry: ListedPattern) -> bool:
    """Under the evidence code, a pattern without lift or saving only corrects other patterns."""
    is_exempt = table.settings.objective != "evidence" or len(entry.items) == 1
    return is_exempt or (entry.log_lift > MARGIN and entry.saves > 0)


def telling_patterns(table: PlainTable) -> int:
    return sum(is_telling(table, entry) for entry in ranked(table))


def surprisals(table: PlainTable) -> dict[str, float]:
    """For each item, the logarithm of one over its share of the rows."""
    return {item: log10(table.rows / rows) for item, rows in table.supports.items() if rows}


def _patterns(table: PlainTable) -> list[ListedPattern]:
    return _entries(table, lambda length: length > 1)


def _entries(table: PlainTable, is_wanted: Callable[[int], bool]) -> list[ListedPattern]:
    surprisal = table.derived(surprisals)
    entries = []
    for element, bits in zip(table.elements, table.code_lengths, strict=True):
        if element.usage and is_wanted(len(element.items)):
            own = log10(table.rows / element.support)
            log_lift = fsum(map(surprisal.__getitem__, element.items)) - own
            saves = table.code.saves(element, bits)
            entries.append(
                ListedPattern(*element, bits, saves, element.support / table.rows, log_lift)
            )
    # Rounded, so that the last digits of a logarithm never decide between equals.
    return sorted(entries, key=lambda entry: -round(entry.saves, 6))
