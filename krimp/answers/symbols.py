"""Why a row costs what it does: the symbols that write it, in words."""

from collections.abc import Iterator
from math import fsum
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats
from krimp.base.spelling import counted, some_of, spell, spell_label
from krimp.model.covers import covers
from krimp.model.plaintable import PlainTable
from krimp.model.scoring import Scored

# Of the columns in which a row has nothing, only the dearest few get lines of their own.
MOST_MISSING = 30
LEAST_MISSING_BITS = 0.25
_MOST_NAMED = 3


class Symbol(NamedTuple):
    symbol: str
    kind: str
    """One of pattern, item, missing, unseen, far and, for a second item of one column, extra."""
    items: tuple[str, ...]
    bits: float


class Explainer:
    def __init__(self, table: PlainTable) -> None:
        self._table, self._lengths = table, table.code.smoothed()
        columns = table.columns if len(self._lengths.none) else ()
        self._column_of = {item: number for number, items in enumerate(columns) for item in items}
        cells = ((table.reading.cell_of(item), number) for item, number in self._column_of.items())
        self._named_column = {cell[0]: number for cell, number in cells if cell}
        patterns = sorted(table.patterns, key=lambda pattern: pattern.usage)
        self._usual_pattern = {item: pattern for pattern in patterns for item in pattern.items}

    def symbols(self, scored: Scored) -> list[Symbol]:
        """The symbols of a single row, dearest first. Their bits add up to its score."""
        table, lengths, row = self._table, self._lengths, scored.database
        found, held, lines = covers(table, row), set(row[0]), []
        for number, escaped in zip(found.elements.tolist(), found.escaped.tolist(), strict=True):
            (items, usage, _), bits = table.elements[number], lengths.elements[number]
            text, kind = spell(items), "pattern" if items[1:] else "item"
            usual = self._usual_pattern.get(items[0])
            if escaped:
                text, kind = f"{text}, beside an item that rules it out", "extra"
            elif kind == "item" and usual and usual.usage > usage:
                # An item that mostly comes in one pattern is dear for what the row lacks of that.
                lacking = [item for item in usual.items if item not in held]
                text += f" without {some_of(lacking, _MOST_NAMED)}" if lacking else ""
            lines.append(Symbol(text, kind, items, lengths.escape if escaped else bits))
        none = np.array(lengths.none)
        none[[self._column_of[item] for item in held if item in self._column_of]] = 0
        for item in sorted(held.difference(table.supports)):
            bits, cell = lengths.escape, table.reading.cell_of(item)
            # An unknown value also leaves its column without a known one, but it is one fault.
            if cell and (column := self._named_column.get(cell[0])) is not None:
                bits, none[column] = bits + none[column], 0
            lines.append(Symbol(f"{spell_label(item)}, never seen", "unseen", (item,), bits))
        for name, (bits,) in scored.far_bits().items():
            if bits:
                lines.append(Symbol(f"{spell_label(name)} is far out", "far", (), bits))
        return sorted([*lines, *_missing(table, none)], key=lambda line: -line.bits)


def _missing(table: PlainTable, none: Floats) -> Iterator[Symbol]:
    order = np.argsort(-none, kind="stable")[: np.count_nonzero(none)]
    named = min(MOST_MISSING, int((none >= LEAST_MISSING_BITS).sum()))
    if len(order) == named + 1:  # One column left over is named rather than counted.
        named += 1
    for column in order[:named].tolist():
        items = table.columns[column]
        if cell := table.reading.cell_of(items[0]):
            text = f"no value for {spell_label(cell[0])}"
        else:
            text = f"{'lacks' if len(items) == 1 else 'none of'} {some_of(items, _MOST_NAMED)}"
        yield Symbol(text, "missing", items, none[column])
    if rest := len(order) - named:
        other = "other " if named else ""
        if len(table.columns) == table.items and table.reading.layout != "table":
            text = f"lacks {counted(rest, f'{other}item')}"
        else:
            text = f"nothing in {counted(rest, f'{other}column')}"
        yield Symbol(text, "missing", (), fsum(none[order[named:]]))
