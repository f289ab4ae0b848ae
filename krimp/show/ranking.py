"""The used elements of a code table, ranked by what they save."""

from typing import NamedTuple

from krimp.codetable import CodeTable


class Entry(NamedTuple):
    """A used element, as every listing shows it."""

    items: tuple[str, ...]
    usage: int
    support: int
    bits: float
    """The length of its code."""
    saves: float
    """Bits gained on spelling it out in the standard code at each use, less its table entry."""


def ranked(table: CodeTable, *, singletons: bool = False) -> list[Entry]:
    """The patterns by falling saving; on request the used singletons after them."""
    entries = []
    for (items, usage, support), bits in zip(table.elements, table.code_lengths, strict=True):
        if usage and (singletons or len(items) > 1):
            spelled_out = table.standard_length(items)
            saves = usage * (spelled_out - bits) - (bits + spelled_out)
            entries.append(Entry(items, usage, support, bits, saves))
    # Rounded, so that the last digits of a logarithm never decide between equals.
    return sorted(entries, key=lambda entry: (len(entry.items) == 1, -round(entry.saves, 6)))


def rarest_first(table: CodeTable, entries: list[Entry]) -> list[Entry]:
    """For people: the items that set a pattern apart go before those that most rows have."""
    return [
        e._replace(items=tuple(sorted(e.items, key=table.supports.__getitem__))) for e in entries
    ]
