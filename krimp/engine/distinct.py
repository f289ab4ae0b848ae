"""The database as the engine reads it: distinct rows with weights, indexed by item."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Bools, Int32s, Int64s, starts_of
from krimp.jit.kernels import kernel

ROWS_PER_POLL = 1 << 15
# Called between the passes over large data, so that it can end the work by raising.
Poll = Callable[[], None]


def carry_on() -> None:
    """The poll of work that is never stopped."""


class DistinctRows(NamedTuple):
    starts: Int64s
    items: Int32s
    """Each row's ranks, ascending."""
    weights: Int64s
    holder_starts: Int64s
    holders: Int32s
    """For each item the rows that hold it, ascending."""


def transposed(
    starts: Int64s, values: Int32s, names: Int32s, count: int, poll: Poll = carry_on
) -> tuple[Int64s, Int32s]:
    """For each of `count` names, the rows that have a value of that name.

    Negative names are left out. Done twice, this renames and sorts the values in linear time.
    """

    def scatter(ends: Int64s, rows: Int32s) -> None:
        for first in range(0, len(starts) - 1, ROWS_PER_POLL):
            poll()
            _scatter(starts[first : first + ROWS_PER_POLL + 1], values, names, first, ends, rows)

    counts = np.zeros(count, np.int64)
    scatter(counts, np.empty(0, np.int32))
    new_starts = starts_of(counts)
    rows = np.empty(new_starts[-1], np.int32)
    scatter(new_starts[:-1].copy(), rows)
    return new_starts, rows


@kernel
def _scatter(
    starts: Int64s, values: Int32s, names: Int32s, first: int, ends: Int64s, rows: Int32s
) -> None:
    for row in range(len(starts) - 1):
        for value in values[starts[row] : starts[row + 1]]:
            name = names[value] if len(names) else value
            if name >= 0:
                if len(rows):
                    rows[ends[name]] = first + row
                ends[name] += 1


def flipped(
    starts: Int64s, values: Int32s, count: int, poll: Poll = carry_on
) -> tuple[Int64s, Int32s]:
    """For each of `count` values, the rows that have it."""
    return transposed(starts, values, np.empty(0, np.int32), count, poll)


def index_rows(
    starts: Int64s, items: Int32s, weights: Int64s, item_count: int, poll: Poll = carry_on
) -> DistinctRows:
    return DistinctRows(starts, items, weights, *flipped(starts, items, item_count, poll))


def longest_row(rows: DistinctRows) -> int:
    return int(np.diff(rows.starts).max(initial=0))


def supports_of(rows: DistinctRows) -> Int64s:
    supports = np.diff(rows.holder_starts)
    repeated = np.flatnonzero(rows.weights > 1)
    starts, items = picked(rows.starts, rows.items, repeated)
    more = np.repeat(rows.weights[repeated] - 1, np.diff(starts))
    return supports + np.bincount(items, more, len(supports)).astype(np.int64)


def picked(starts: Int64s, items: Int32s, rows: Int64s) -> tuple[Int64s, Int32s]:
    """The rows with these indices, with no memory but the result's."""
    new_starts = starts_of(starts[rows + 1] - starts[rows])
    new_items = np.empty(new_starts[-1], np.int32)
    _gather(starts, items, rows, new_items)
    return new_starts, new_items


@kernel
def _gather(starts: Int64s, items: Int32s, rows: Int64s, gathered: Int32s) -> None:
    end = 0
    for row in rows:
        for item in items[starts[row] : starts[row + 1]]:
            gathered[end] = item
            end += 1


def merge_equal(
    starts: Int64s, items: Int32s, poll: Poll = carry_on
) -> tuple[Int64s, Int32s, Int64s, Int64s]:
    """The distinct rows of a ragged array, how often each occurs, and where it does first.

    They come sorted by their bytes. Similar rows next to each other share bitmap words, cache
    lines and branch history, and the order in which they were given no longer matters.
    """
    order, heads = _sorted_rows(starts, items, poll)
    poll()
    groups = np.flatnonzero(heads)
    firsts = np.minimum.reduceat(order, groups) if len(order) else order
    return *picked(starts, items, firsts), np.diff(groups, append=len(order)), firsts


def _sorted_rows(starts: Int64s, items: Int32s, poll: Poll) -> tuple[Int64s, Bools]:
    """The rows' order, and which differ from the one before. Ties are refined by a few items."""
    values = np.arange(items.max(initial=0) + 1, dtype="<u4")
    digits = np.argsort(np.argsort(values.byteswap())) + 1
    width = len(digits).bit_length()
    order = tied = np.arange(len(starts) - 1)
    order, heads, depth = order.copy(), order == 0, 0
    while len(tied):
        keys, rows = heads[tied].cumsum(), order[tied]
        count = (63 - int(keys[-1]).bit_length()) // width
        _append_digits(starts, items, rows, digits, depth, count, width, keys)
        poll()
        by_key = np.argsort(keys)
        poll()
        order[tied], keys = rows[by_key], keys[by_key]
        same = keys[1:] == keys[:-1]
        heads[tied[1:]] = ~same
        goes_on = keys & (1 << width) - 1 != 0
        tied = tied[goes_on & (np.append(same, False) | np.append(False, same))]
        depth += count
    return order, heads


@kernel
def _append_digits(
    starts: Int64s,
    items: Int32s,
    rows: Int64s,
    digits: Int64s,
    depth: int,
    count: int,
    width: int,
    keys: Int64s,
) -> None:
    """Shift each row's next `count` items into its key; past the row's end, zeros."""
    for i in range(len(rows)):
        start, end = starts[rows[i]] + depth, starts[rows[i] + 1]
        for at in range(start, start + count):
            keys[i] = keys[i] << width | (digits[items[at]] if at < end else 0)


def sample_of(rows: DistinctRows, count: int) -> DistinctRows:
    """Every so many of the sorted rows: even, and the same whatever order they were given in."""
    ends = rows.weights.cumsum()
    places = (2 * np.arange(count) + 1) * ends[-1] // (2 * count)
    chosen, weights = np.unique(np.searchsorted(ends, places, "right"), return_counts=True)
    return index_rows(
        *picked(rows.starts, rows.items, chosen), weights, len(rows.holder_starts) - 1
    )
