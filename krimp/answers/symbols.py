"""Why a row costs what it does: the symbols that write it, in words."""

from collections.abc import Iterator
from math import fsum
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats
from krimp.base.spelling import counted, some_of, spell, spell_label
from krimp.model.code import EvidenceCode, Lengths
from krimp.model.covers import covers
from krimp.model.elements import Element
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


def symbols(table: PlainTable, scored: Scored) -> list[Symbol]:
    """The symbols of a single row, dearest first. Their bits add up to its score."""
    row = scored.database
    lengths, found, held = table.derived(_lengths), covers(table, row), set(row[0])
    lines = []
    for number, escaped in zip(found.elements.tolist(), found.escaped.tolist(), strict=True):
        element, bits = table.elements[number], lengths.elements[number]
        if escaped:
            text = f"{spell(element.items)}, beside an item that rules it out"
            lines.append(Symbol(text, "extra", element.items, lengths.escape))
        elif len(element.items) > 1:
            lines.append(Symbol(spell(element.items), "pattern", element.items, bits))
        else:
            lines.append(Symbol(_alone(table, element, held), "item", element.items, bits))
    column_of = table.derived(_column_of)
    none = np.array(lengths.none)
    none[[column_of[item] for item in held if item in column_of]] = 0
    for item in sorted(held.difference(table.supports)):
        bits, cell = lengths.escape, table.reading.cell_of(item)
        # An unknown value also leaves its column without a known one, but it is one fault.
        if cell and (column := table.derived(_named_columns).get(cell[0])) is not None:
            bits, none[column] = bits + none[column], 0
        lines.append(Symbol(f"{spell_label(item)}, never seen", "unseen", (item,), bits))
    for name, (bits,) in scored.far_bits().items():
        if bits:
            lines.append(Symbol(f"{spell_label(name)} is far out", "far", (), bits))
    return sorted([*lines, *_missing(table, none)], key=lambda line: -line.bits)


def _alone(table: PlainTable, element: Element, held: set[str]) -> str:
    """An item that mostly comes in one pattern is dear for what the row lacks of that."""
    usual = table.derived(_usual_patterns).get(element.items[0])
    lacking = usual and usual.usage > element.usage and [i for i in usual.items if i not in held]
    return spell(element.items) + (f" without {some_of(lacking, _MOST_NAMED)}" if lacking else "")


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


def _lengths(table: PlainTable) -> Lengths:
    return table.code.smoothed()


def _column_of(table: PlainTable) -> dict[str, int]:
    columns = table.columns if isinstance(table.code, EvidenceCode) else ()
    return {item: number for number, items in enumerate(columns) for item in items}


def _named_columns(table: PlainTable) -> dict[str, int]:
    cells = ((table.reading.cell_of(i), number) for i, number in table.derived(_column_of).items())
    return {cell[0]: number for cell, number in cells if cell}


def _usual_patterns(table: PlainTable) -> dict[str, Element]:
    """For each item, the most used of its patterns."""
    patterns = sorted(table.patterns, key=lambda pattern: pattern.usage)
    return {item: pattern for pattern in patterns for item in pattern.items}
