"""The database as the search for rules reads it: columns in coding order, and their sets."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Bools, Int32s, Int64s, Records, as_bitmap, blocks, starts_of
from krimp.data.bins import bin_names
from krimp.data.reading import Reading
from krimp.engine.distinct import DistinctRows, flipped, supports_of, transposed
from krimp.model.ruletable import RuleColumn, SymbolSet
from krimp.reading.numbers import is_number, value
from krimp.search.columns import column_bits

# A set has the symbols from `low` up to `high`, which are the items from `first` up to `end`.
# For *none*, those are all the column's items, and it holds in the rows that have none of them.
# `stretch` is the mean length of its rows over that of all rows.
SET = np.dtype(
    [(name, "i4") for name in ("column", "low", "high", "first", "end", "is_none")]
    + [("support", "f8"), ("stretch", "f8")]
)
# Items that never meet count as a column only if this share of the rows has one of them.
# Otherwise they are more likely substitutes, and rules should say so.
LEAST_FILLED = 2 / 3
# Pairs are counted in bitmaps if those have at least this many rows to a word, on average.
DENSE = 5


class Layout(NamedTuple):
    rows: DistinctRows
    """Items are numbered in coding order here, so a row begins with its earliest columns."""
    row_count: int
    item_starts: Int64s
    set_starts: Int64s
    """For each column, its first item and its first set. The single items come first."""
    supports: Int64s
    can_be_empty: Bools
    column_of: Int32s
    set_of: Int64s
    """For each item, the set that it is alone in."""
    sets: Records
    commonest_sets: Int64s
    bitmaps: Int64s
    """For each item, the rows that hold it; empty if lists of rows are much shorter."""


def rule_columns(
    labels: Sequence[str], rows: DistinctRows, column_of: Int32s, reading: Reading
) -> list[RuleColumn]:
    """The columns by rising entropy, so that rare things predict common ones. No weights yet."""
    supports, count = supports_of(rows), int(rows.weights.sum())
    is_loose = np.bincount(column_of, supports)[column_of] < LEAST_FILLED * count
    if reading.layout == "table":
        is_loose &= [reading.cell_of(label) is None for label in labels]
    parts = column_of.astype(np.int64) * (len(labels) + 1) + is_loose * np.arange(
        1, len(labels) + 1
    )
    parts, members = (
        np.unique(parts, return_inverse=True)[1],
        defaultdict[int, dict[str, int]](dict),
    )
    for label, part, support in zip(labels, parts.tolist(), supports.tolist(), strict=True):
        if support:
            members[part][label] = support
    order = np.argsort(column_bits(parts, supports, count).round(6), kind="stable").tolist()
    return [_column(members[part], reading) for part in order if part in members]


def _column(supports: dict[str, int], reading: Reading) -> RuleColumn:
    cell = reading.cell_of(next(iter(supports))) if reading.layout == "table" else None
    if cell is None:
        return RuleColumn(tuple(supports), tuple(supports.values()))
    ordered = _in_rising_order(cell[0], supports, reading)
    items = tuple(dict.fromkeys([*ordered, *supports]))
    # A column with a single value is a tick box, in which a blank says no.
    return RuleColumn(items, tuple(map(supports.__getitem__, items)), len(ordered), len(items) > 1)


def _in_rising_order(name: str, supports: dict[str, int], reading: Reading) -> list[str]:
    """Those of a column's items that are bins or numbers."""
    if name in reading.edges:
        bins = (f"{name}={span}" for span in bin_names(reading.edges[name]))
        return [label for label in bins if label in supports]
    if reading.roles[name] != "number":
        return []
    cells = {label: label.removeprefix(f"{name}=") for label in supports}
    numbers = {label: value(cell, False) for label, cell in cells.items() if is_number(cell)}
    return sorted(numbers, key=numbers.__getitem__)


def lay_out(columns: Sequence[RuleColumn], labels: Sequence[str], rows: DistinctRows) -> Layout:
    count = int(rows.weights.sum())
    number = {item: at for at, item in enumerate(i for column in columns for i in column.items)}
    numbers = np.array([number.get(label, NONE) for label in labels], np.int32)
    holders = transposed(rows.starts, rows.items, numbers, len(number))
    rows = DistinctRows(*flipped(*holders, len(rows.weights)), rows.weights, *holders)
    sizes = [len(column.items) for column in columns]
    item_starts, supports = starts_of(sizes), supports_of(rows)
    spans = [column.sets(count) for column in columns]
    set_starts = starts_of(list(map(len, spans)))
    sets = np.zeros(set_starts[-1], SET)
    sets["column"] = np.repeat(np.arange(len(columns)), np.diff(set_starts))
    low, last = np.array([span for own in spans for span in own], int).reshape(-1, 2).T
    first, end = item_starts[sets["column"]], item_starts[sets["column"] + 1]
    is_none = first + low == end
    sets["low"], sets["high"], sets["is_none"] = low, last + 1, is_none
    sets["first"] = np.where(is_none, first, first + low)
    sets["end"] = np.where(is_none, end, first + last + 1)
    lengths = np.diff(rows.starts) * rows.weights
    sets["support"] = sum_by_set(rows.weights, rows, sets)
    mean_length = max(lengths.sum() / count, 1e-9)
    sets["stretch"] = sum_by_set(lengths, rows, sets) / sets["support"] / mean_length
    return Layout(
        rows=rows,
        row_count=count,
        item_starts=item_starts,
        set_starts=set_starts,
        supports=supports,
        can_be_empty=np.diff(starts_of(supports)[item_starts]) < count,
        column_of=np.repeat(np.arange(len(columns), dtype=np.int32), sizes),
        set_of=np.arange(len(number)) + np.repeat((set_starts - item_starts)[:-1], sizes),
        sets=sets,
        commonest_sets=np.argsort(-sets["support"], kind="stable"),
        bitmaps=_bitmaps(rows),
    )


def _bitmaps(rows: DistinctRows) -> Int64s:
    words, items = len(rows.weights) // 64 + 1, len(rows.holder_starts) - 1
    bitmaps = np.zeros((items if items * words * DENSE < len(rows.items) else 0, words), np.int64)
    for item, bitmap in enumerate(bitmaps):
        bitmap[:] = as_bitmap(rows.holders[slice(*rows.holder_starts[item : item + 2])], words)
    return bitmaps


def sum_by_set(amounts: Int64s, rows: DistinctRows, sets: Records) -> Int64s:
    """For each set, the sum of an amount over the rows that are in it."""
    by_item = np.zeros(len(rows.holder_starts) - 1, np.int64)
    for first, end in blocks(rows.holder_starts):
        starts = rows.holder_starts[first : end + 1]
        held = amounts[rows.holders[starts[0] : starts[-1]]]
        by_item[first:end] = np.add.reduceat(held, starts[:-1] - starts[0])
    before = starts_of(by_item)
    inside = before[sets["end"]] - before[sets["first"]]
    return np.asarray(np.where(sets["is_none"], amounts.sum() - inside, inside))


def symbol_set(layout: Layout, number: int) -> SymbolSet:
    column, low, high, *_ = layout.sets[number].item()
    return SymbolSet(column, low, high - 1)
