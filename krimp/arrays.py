"""Array types, and ragged arrays: row `r` is `values[starts[r]:starts[r + 1]]`."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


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


def as_sets(starts: Int64s, values: NDArray[Any]) -> tuple[Int64s, Int32s]:
    """Each row ascending, without repeats and without negative values."""
    keys = row_of_each(starts)
    keys <<= 32
    keys |= values
    keys.sort()
    keep = keys >= 0
    keep[1:] &= keys[1:] != keys[:-1]
    keys = keys[keep]
    return np.searchsorted(keys, np.arange(len(starts)) << 32), keys.astype(np.int32)
