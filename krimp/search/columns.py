"""The columns of a database: those that the reader knows, and those found among the other items."""

from math import log2

import numpy as np

from krimp.base.arrays import Floats, Int32s, Int64s
from krimp.data.database import Database
from krimp.engine.column_runs import best_runs
from krimp.engine.distinct import DistinctRows
from krimp.search.order import by_name, labels_of

# What a run must save at least, however few the items.
LEAST_BITS = 6


def find_columns(database: Database, items: Int64s, rows: DistinctRows | None) -> Int32s:
    """For these items, the number of their column in coding order. Without rows, none are found."""
    supports, read = database.supports[items], database.column_of
    known = np.full(len(items), -1) if read is None else read[items]
    groups = np.where(known < 0, np.arange(len(items)), len(items) + known)
    if rows is not None:
        loose = np.flatnonzero((known < 0) & (supports > 0))
        sequence = loose[by_name(labels_of(database, items[loose]))].astype(np.int32)
        groups[sequence] = sequence[_run_starts(rows, sequence)]
    return _in_coding_order(groups, supports, len(database))


def _run_starts(rows: DistinctRows, sequence: Int32s) -> Int64s:
    """Chance alone keeps a run that saves b bits apart once in 2^b; there are items^2 runs."""
    cost = max(2 * log2(max(len(sequence), 1)), LEAST_BITS)
    starts = np.zeros(len(sequence), np.int64)
    last = np.full(len(rows.weights), -1, np.int32)
    best_runs(rows, sequence, float(cost), last, np.zeros((3, len(sequence) + 1)), starts)
    done = len(sequence)
    for end in np.flatnonzero(starts < np.arange(len(sequence)))[::-1].tolist():
        if end < done:
            done = starts[end]
            starts[done:end] = done
    return starts


def _in_coding_order(groups: Int64s, supports: Int64s, rows: int) -> Int32s:
    """By falling entropy, and on a tie by the item order."""
    _, first_items, group_of = np.unique(groups, return_index=True, return_inverse=True)
    bits = column_bits(group_of, supports, rows)
    order = np.lexsort((first_items, -bits.round(6)))
    return np.argsort(order)[group_of].astype(np.int32)


def column_bits(column_of: Int32s | Int64s, supports: Int64s, rows: int) -> Floats:
    """What each column takes when it is written on its own."""
    absent = rows - np.bincount(column_of, supports)
    bits = np.bincount(column_of, supports * np.log2(rows / supports.clip(1)))
    return np.asarray(bits + absent * np.log2(rows / absent.clip(1)))
