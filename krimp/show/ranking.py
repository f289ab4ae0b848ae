"""The used elements of a code table, ranked by what they save."""

from typing import NamedTuple

from krimp.plaintable import PlainTable


class Entry(NamedTuple):
    """A used element, as every listing shows it."""

    items: tuple[str, ...]
    usage: int
    support: int
    bits: float
    """The length of its code."""
    saves: float
    """Bits gained on spelling it out in the standard code at each use, less its table entry."""


def ranked(table: PlainTable, *, singletons: bool = False) -> list[Entry]:
    """The patterns by falling saving; on request the used singletons after them."""
    entries = []
    for element, bits in zip(table.elements, table.code_lengths, strict=True):
        if element.usage and (singletons or len(element.items) > 1):
            entries.append(Entry(*element, bits, table.code.saves(element, bits)))
    # Rounded, so that the last digits of a logarithm never decide between equals.
    return sorted(entries, key=lambda entry: (len(entry.items) == 1, -round(entry.saves, 6)))


def rarest_first(table: PlainTable, entries: list[Entry]) -> list[Entry]:
    """For people: the items that set a pattern apart go before those that most rows have."""
    return [
        e._replace(items=tuple(sorted(e.items, key=table.supports.__getitem__))) for e in entries
    ]
