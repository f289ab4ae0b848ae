"""Cover any rows with a finished table, 64 at a time: a word for each item has a bit per row."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Bools, Floats, Int32s, Int64s
from krimp.jit.instructions import lowest_bit
from krimp.jit.kernels import inline, kernel

BATCH = 64


class Patterns(NamedTuple):
    """A table's itemsets in cover order, as ranks."""

    starts: Int64s
    items: Int32s
    elements: Int32s
    """Each one's index among the table's elements."""
    first_singleton: int
    column_of: Int32s
    """By rank. Of a row's items in one column only the first is covered; the others escape."""


class Input(NamedTuple):
    starts: Int64s
    items: Int32s
    ranks: Int32s
    """By item; negative for one that the table lacks."""


class RowBatch(NamedTuple):
    """All 0 between batches, but for `present` and `ends`."""

    left: Int64s
    escaping: Int64s
    filled: Int64s
    """By column."""
    seen: Int64s
    """A bit for each rank."""
    present: Int32s
    ends: Int64s


class Output(NamedTuple):
    """With no room in `elements`, covers are only counted and priced."""

    bits: Floats
    unseen: Int64s
    starts: Int64s
    elements: Int32s
    escaped: Bools


def new_row_batch(items: int) -> RowBatch:
    left, escaping, filled = np.zeros((3, items), np.int64)
    seen, ends = np.zeros(items // 64 + 1, np.int64), np.empty(BATCH, np.int64)
    return RowBatch(left, escaping, filled, seen, np.empty(items, np.int32), ends)


@kernel
def cover_all(
    patterns: Patterns, rows: Input, prices: Floats, escape: float, batch: RowBatch, out: Output
) -> None:
    """Add each row's elements' prices to `out.bits`, and list them if there is room."""
    for first in range(0, len(rows.starts) - 1, BATCH):
        present = _load(rows, first, batch, out.unseen)
        for item in batch.present[:present]:
            column = patterns.column_of[item]
            batch.escaping[item] = batch.left[item] & batch.filled[column]
            batch.filled[column] |= batch.left[item]
            batch.left[item] ^= batch.escaping[item]
        for pattern in range(len(patterns.elements)):
            takers = _holders(patterns, pattern, batch)
            if takers:
                for item in patterns.items[patterns.starts[pattern] : patterns.starts[pattern + 1]]:
                    batch.left[item] ^= takers
                element = patterns.elements[pattern]
                _take(element, takers, prices[element], False, first, batch, out)
        for item in batch.present[:present]:
            element = patterns.first_singleton + item
            _take(element, batch.left[item], prices[element], False, first, batch, out)
            _take(element, batch.escaping[item], escape, True, first, batch, out)
            batch.left[item] = batch.filled[patterns.column_of[item]] = 0
        _close_gaps(rows, first, batch, out)


@kernel
def mark_holders(
    patterns: Patterns, rows: Input, batch: RowBatch, unseen: Int64s, holders: Int64s
) -> None:
    """Set `holders[pattern]` to a bitmap of the rows that contain the pattern."""
    for first in range(0, len(rows.starts) - 1, BATCH):
        present = _load(rows, first, batch, unseen)
        for pattern in range(len(holders)):
            holders[pattern, first // BATCH] = _holders(patterns, pattern, batch)
        for item in batch.present[:present]:
            batch.left[item] = 0


@inline
def _load(rows: Input, first: int, batch: RowBatch, unseen: Int64s) -> int:
    """Fill `batch.left`, list the items that occur in item order, and return their number."""
    for row in range(first, min(first + BATCH, len(rows.starts) - 1)):
        batch.ends[row - first] = rows.starts[row]
        for item in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            rank = rows.ranks[item]
            if rank < 0:
                unseen[row] += 1
            else:
                batch.left[rank] |= 1 << (row - first)
                batch.seen[rank >> 6] |= 1 << (rank & 63)
    count = 0
    for w in range(len(batch.seen)):
        while batch.seen[w]:
            batch.present[count] = 64 * w + lowest_bit(batch.seen[w])
            batch.seen[w] &= batch.seen[w] - 1
            count += 1
    return count


@inline
def _holders(patterns: Patterns, pattern: int, batch: RowBatch) -> int:
    rows, at = -1, patterns.starts[pattern + 1]
    while rows and at > patterns.starts[pattern]:  # From the end, where the rare items are.
        at -= 1
        rows &= batch.left[patterns.items[at]]
    return rows


@inline
def _take(
    element: int, takers: int, price: float, escaped: bool, first: int, batch: RowBatch, out: Output
) -> None:
    """A cover is no longer than its row, so it is written to the row's own place at first."""
    while takers:
        row = lowest_bit(takers)
        takers &= takers - 1
        out.bits[first + row] += price
        if len(out.elements):
            out.elements[batch.ends[row]], out.escaped[batch.ends[row]] = element, escaped
        batch.ends[row] += 1


@inline
def _close_gaps(rows: Input, first: int, batch: RowBatch, out: Output) -> None:
    for row in range(first, min(first + BATCH, len(rows.starts) - 1)):
        start, to = rows.starts[row], out.starts[row]
        count = batch.ends[row - first] - start
        out.starts[row + 1] = to + count
        for i in range(count if len(out.elements) else 0):
            out.elements[to + i] = out.elements[start + i]
            out.escaped[to + i] = out.escaped[start + i]
