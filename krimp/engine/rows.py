"""The database as the engine reads it: distinct rows with weights, indexed by item."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s, Int64s, row_of_each, starts_of


class Rows(NamedTuple):
    starts: Int64s
    items: Int32s
    """Each row's ranks, ascending."""
    weights: Int64s
    holder_starts: Int64s
    holders: Int32s
    """For each item the rows that hold it, ascending."""


def merge_equal(starts: Int64s, items: Int32s) -> tuple[Int64s, Int32s, Int64s]:
    """The distinct rows of a ragged array, and how often each occurs."""
    raw = items.tobytes()
    counts = Counter([raw[a:b] for a, b in pairwise((starts * items.itemsize).tolist())])
    # Similar rows next to each other share bitmap words, cache lines and branch history.
    distinct = sorted(counts)
    lengths = np.fromiter(map(len, distinct), np.int64, len(distinct)) // items.itemsize
    weights = np.fromiter(map(counts.__getitem__, distinct), np.int64, len(distinct))
    return starts_of(lengths), np.frombuffer(bytearray().join(distinct), np.int32), weights


def index_rows(starts: Int64s, items: Int32s, weights: Int64s, item_count: int) -> Rows:
    keys = items.astype(np.int64)
    keys <<= 32
    keys |= row_of_each(starts)
    keys.sort()
    holder_starts = np.searchsorted(keys, np.arange(item_count + 1) << 32)
    return Rows(starts, items, weights, holder_starts, keys.astype(np.int32))
