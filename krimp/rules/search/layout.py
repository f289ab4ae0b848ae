"""The database as the search for rules reads it: columns in coding order, and their sets."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import (
    NONE,
    Bools,
    Int32s,
    Int64s,
    Records,
    as_bitmap,
    blocks,
    row_of_each,
    starts_of,
)
from krimp.data.bins import bin_names
from krimp.data.reading import Reading
from krimp.engine.distinct import DistinctRows, Poll, flipped, supports_of, transposed
from krimp.model.ruletable import RuleColumns, SymbolSet
from krimp.reading.numbers import is_number, value
from krimp.search.columns import column_bits
from krimp.search.select import Prepared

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


def in_coding_order(data: Prepared) -> RuleColumns:
    """The columns by rising entropy, so that rare things predict common ones."""
    labels, rows, column_of, reading = data
    supports, count = supports_of(rows), int(rows.weights.sum())
    is_cell = np.zeros(len(labels), bool)
    if reading.layout == "table":
        is_cell[:] = [reading.cell_of(label) is not None for label in labels]
    is_loose = ~is_cell & (np.bincount(column_of, supports)[column_of] < LEAST_FILLED * count)
    keys = column_of * np.int64(len(labels) + 1) + is_loose * np.arange(1, len(labels) + 1)
    parts = np.unique(keys, return_inverse=True)[1]
    ranks = np.lexsort((parts, column_bits(parts, supports, count).round(6)[parts]))
    ranks, named = ranks[supports[ranks] > 0], np.array(labels, object)
    starts = np.flatnonzero(np.diff(parts[ranks], prepend=NONE, append=NONE))
    sizes, of_cells = np.diff(starts), is_cell[ranks[starts[:-1]]]
    ordered = np.zeros_like(sizes)
    for column in np.flatnonzero(of_cells):
        own = ranks[starts[column] : starts[column + 1]]
        values = _values(named[own].tolist(), reading)
        own[:], ordered[column] = own[np.argsort(values, kind="stable")], (~np.isnan(values)).sum()
    # A column with a single value is a tick box, in which a blank says no.
    has_blanks = of_cells & (sizes > 1)
    return RuleColumns(count, sizes, named[ranks], supports[ranks], ordered, has_blanks)


def _values(labels: list[str], reading: Reading) -> list[float]:
    """What puts a column's bins or numbers in rising order; NaN for its words."""
    name, _ = reading.cell_of(labels[0]) or ("", "")
    cells = [label.removeprefix(f"{name}=") for label in labels]
    if name in reading.edges:
        places = {span: at for at, span in enumerate(bin_names(reading.edges[name]))}
        return [places.get(cell, np.nan) for cell in cells]
    has_numbers = reading.roles[name] == "number"
    return [value(cell, False) if has_numbers and is_number(cell) else np.nan for cell in cells]


def lay_out(columns: RuleColumns, data: Prepared, poll: Poll) -> Layout:
    rows, items, set_starts = data.rows, len(columns.labels), starts_of(columns.set_counts)
    number = dict(zip(columns.labels.tolist(), range(items), strict=True))
    numbers = np.array([number.get(label, NONE) for label in data.labels], np.int32)
    holders = transposed(rows.starts, rows.items, numbers, items, poll)
    rows = DistinctRows(*flipped(*holders, len(rows.weights), poll), rows.weights, *holders)
    sets, lengths = _sets(columns, set_starts), np.diff(rows.starts) * rows.weights
    sets["support"] = sum_by_set(rows.weights, rows, sets)
    poll()
    mean_length = max(lengths.sum() / columns.rows, 1e-9)
    sets["stretch"] = sum_by_set(lengths, rows, sets) / sets["support"] / mean_length
    column_of = row_of_each(columns.item_starts)
    return Layout(
        rows=rows,
        row_count=columns.rows,
        item_starts=columns.item_starts,
        set_starts=set_starts,
        supports=columns.supports,
        can_be_empty=columns.can_be_empty,
        column_of=column_of.astype(np.int32),
        set_of=np.arange(items) + (set_starts - columns.item_starts)[column_of],
        sets=sets,
        commonest_sets=np.argsort(-sets["support"], kind="stable"),
        bitmaps=_bitmaps(rows),
    )


def _sets(columns: RuleColumns, set_starts: Int64s) -> Records:
    """For each column its symbols, the runs up to each inner bin, and those from each one on."""
    sets = np.zeros(set_starts[-1], SET)
    sets["column"] = column = row_of_each(set_starts)
    at, ordered = np.arange(len(sets)) - set_starts[column], columns.ordered[column]
    run = at - (columns.sizes + columns.can_be_empty)[column]
    kinds = [run < 0, run < ordered - 2]
    sets["low"] = low = np.select(kinds, [at, 0], run - ordered + 3)
    sets["high"] = high = np.select(kinds, [at + 1, run + 2], ordered)
    first, end = columns.item_starts[column], columns.item_starts[column + 1]
    sets["is_none"] = is_none = first + low == end
    sets["first"], sets["end"] = np.where(is_none, [first, end], [first + low, first + high])
    return sets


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


def holding(layout: Layout, symbols: SymbolSet) -> Bools:
    """Which rows are in the set."""
    (column, first, last), rows = symbols, layout.rows
    starts = rows.holder_starts[layout.item_starts[column] : layout.item_starts[column + 1] + 1]
    is_none = first == len(starts) - 1
    is_held = np.full(len(rows.weights), is_none)
    start, end = starts[[0, -1] if is_none else [first, last + 1]]
    is_held[rows.holders[start:end]] = not is_none
    return is_held
