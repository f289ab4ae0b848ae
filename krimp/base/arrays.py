"""Array types, and ragged arrays: row `r` is `values[starts[r]:starts[r + 1]]`."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
# An array with named fields, and one entry of it.
Records = NDArray[Any]
Record = Any

# Stands where an index is expected and there is none.
NONE = -1

# NumPy works on 64-bit copies, so large arrays go through it in blocks of about this many values.
BLOCK = 1 << 18


def starts_of(lengths: ArrayLike) -> Int64s:
    """Where rows of these lengths start, and where the last one ends."""
    return np.concatenate(([0], np.cumsum(lengths, dtype=np.int64)))


def row_of_each(starts: Int64s) -> Int64s:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(starts) - 1), np.diff(starts))


def take_rows(starts: Int64s, values: Int32s, rows: NDArray[Any]) -> tuple[Int64s, Int32s]:
    """The ragged array of the rows with these indices."""
    lengths = np.diff(starts)[rows]
    taken = starts_of(lengths)
    return taken, values[np.repeat(starts[rows] - taken[:-1], lengths) + np.arange(taken[-1])]


def counts_of(values: NDArray[Any], size: int) -> Int64s:
    """How often each of the numbers below `size` occurs. Negative values are not counted."""
    counts, step = np.zeros(size, np.int64), max(BLOCK, size)
    for start in range(0, len(values), step):
        block = values[start : start + step]
        counts += np.bincount(block[block >= 0], minlength=size)
    return counts


def looked_up(table: NDArray[Any], indices: NDArray[Any]) -> NDArray[Any]:
    """`table[indices]`, as quick as `take` and without its 64-bit copy of all the indices."""
    found = np.empty(len(indices), table.dtype)
    for start in range(0, len(indices), BLOCK):
        table.take(indices[start : start + BLOCK], out=found[start : start + BLOCK], mode="wrap")
    return found


def blocks(starts: Int64s) -> Iterator[tuple[int, int]]:
    """The first row and the end of each run of rows that has about `BLOCK` values."""
    cuts = np.searchsorted(starts, np.arange(BLOCK, starts[-1], BLOCK)).tolist()
    return pairwise(dict.fromkeys([0, *cuts, len(starts) - 1]))


def as_sets(starts: Int64s, values: NDArray[Any]) -> tuple[Int64s, Int32s]:
    """Each row ascending, without repeats and without negative values."""
    new_starts, kept = np.zeros(len(starts), np.int64), np.empty(len(values), np.int32)
    for first, end in blocks(starts):
        keys = row_of_each(starts[first : end + 1]) << 32
        keys |= values[starts[first] : starts[end]]
        if not (keys[1:] > keys[:-1]).all() or (keys[:1] < 0).any():
            keys.sort()
            keep = keys >= 0
            keep[1:] &= keys[1:] != keys[:-1]
            keys = keys[keep]
        done = new_starts[first]
        new_starts[first : end + 1] = done + np.searchsorted(keys, np.arange(end - first + 1) << 32)
        kept[done : done + len(keys)] = keys
    return new_starts, kept[: new_starts[-1]]


def as_bitmap(rows: NDArray[Any], words: int) -> Int64s:
    """So many words of 64 bits, in which the bits with these numbers are set."""
    flags = np.zeros(64 * words, bool)
    flags[rows] = True
    return np.packbits(flags, bitorder="little").view("<i8")
