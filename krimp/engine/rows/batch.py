"""A batch: changes to the table that are priced together, each against the table as it is.

A *trial* is one such change, and a *case* is one row under one trial. A batch has up to a *chunk*
of cases, or else just one trial.
"""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Record, Records
from krimp.engine.ledger import PADDING
from krimp.jit.instructions import VECTOR
from krimp.jit.kernels import inline

CHUNK = 64 * VECTOR
STRIP = 32
# The trials of a batch have this many items in all, unless there is only one.
BATCH_ITEMS = 32 * CHUNK

STATUS = np.dtype(
    [
        ("size", "i8"),  # The number of trials.
        ("cases", "i8"),
        ("length", "i8"),  # That of each itemset to insert, or 0 if the trials remove elements.
        ("place", "i8"),  # Where the itemsets go in cover order. No trial bears on earlier places.
    ]
)
# Its cases are those from `start` to `end`. `standard` is the standard length of its itemset.
TRIAL = np.dtype(
    [("start", "i4"), ("end", "i4"), ("source", "i8"), ("standard", "f8"), ("price", "f8")]
)


class Batch(NamedTuple):
    status: Records
    trials: Records
    """A trial's `source` is the element to remove, or the cube that its itemset is from."""
    items: Int32s
    """The itemsets to insert, end to end, each in any order."""
    rows: Int32s
    """By case."""


def new_batch(rows: int, longest: int) -> Batch:
    items, cases = np.empty(BATCH_ITEMS + longest, np.int32), np.empty(rows + CHUNK, np.int32)
    return Batch(np.zeros(PADDING, STATUS), np.zeros(CHUNK, TRIAL), items, cases)


@inline
def begin(batch: Batch, length: int, place: int) -> None:
    status = batch.status[0]
    status.size, status.cases, status.length, status.place = 0, 0, length, place


@inline
def has_room(batch: Batch, cases: int) -> bool:
    """Whether a trial with so many cases fits. A trial without cases must be the only one."""
    status = batch.status[0]
    fits = status.cases + cases <= CHUNK and status.size * status.length <= BATCH_ITEMS
    return bool(fits or not status.size)


@inline
def add_trial(batch: Batch, source: int, cases: int, standard: float) -> int:
    """Returns where its cases start. The caller then writes their rows."""
    status = batch.status[0]
    trial = batch.trials[status.size]
    trial.start, trial.end, trial.source = status.cases, status.cases + cases, source
    status.size, status.cases, trial.standard = status.size + 1, trial.end, standard
    return int(trial.start)


@inline
def own_cases(trial: Record, first: int) -> int:
    """A bit for each of the 64 cases from `first` on that is the trial's."""
    return _from(trial.start - first) & ~_from(trial.end - first)


@inline
def _from(bit: int) -> int:
    return -1 << max(bit, 0) if bit < 64 else 0


@inline
def write_itemset(batch: Batch, trial: int, itemset: Int32s) -> None:
    """Write the trial's items, ascending."""
    length = batch.status[0].length
    for i in range(length):
        at, item = i, batch.items[trial * length + i]
        while at > 0 and itemset[at - 1] > item:
            itemset[at] = itemset[at - 1]
            at -= 1
        itemset[at] = item
