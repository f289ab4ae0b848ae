"""Frequent and closed itemsets from pyfim, counted before they are listed."""

from itertools import chain, pairwise
from pathlib import Path
from typing import NamedTuple

import fim
import numpy as np

from krimp import Database
from krimp.base.arrays import Int32s, Int64s, as_sets, starts_of
from lib.job import Refusal

# Peak memory of listing the itemsets or of compressing with them, whichever is larger.
BASE_MB = 300
BYTES_PER_ITEMSET = 200
BYTES_PER_ITEM = 25

Transactions = list[list[int]]
"""The rows in the form that pyfim takes."""


class Size(NamedTuple):
    """How large the list of all frequent itemsets is at one min-support."""

    min_support: int
    itemsets: int
    megabytes: float


class Itemsets(NamedTuple):
    """A ragged array of item indices, and each itemset's support."""

    starts: Int64s
    items: Int32s
    supports: Int64s


def count(database: Database, min_support: int, memory_mb: float) -> Size:
    """Count the frequent itemsets, and refuse if their list would not fit in memory."""
    rows = _rows(database)
    top = int(database.supports.max(initial=0))
    if min_support > top:
        raise Refusal(f"no item reaches min-support {min_support}: the highest support is {top}")
    # The count itself can take hours, so it goes down in steps that grow only while it is tame.
    fits, step = Size(top + 1, 0, BASE_MB), 1
    while fits.min_support > min_support:
        size = _size(rows, max(min_support, fits.min_support - step))
        if size.megabytes > memory_mb:
            raise Refusal(_too_many(min_support, size, _lowest(rows, size, fits, memory_mb)))
        step = step * 2 if size.itemsets <= 2 * fits.itemsets else step // 2
        fits, step = size, max(1, min(step, size.min_support // 4))
    return fits


def mine(database: Database, min_support: int, source: str) -> Itemsets:
    """All frequent itemsets, or the closed ones."""
    target = {"all": "s", "closed": "c"}[source]
    found = fim.fpgrowth(_rows(database), target=target, supp=-min_support, report="a")
    starts = starts_of([len(items) for items, _ in found])
    values = np.fromiter(chain.from_iterable(items for items, _ in found), np.int32, starts[-1])
    supports = np.fromiter((support for _, support in found), np.int64, len(found))
    del found  # By far the largest part of the memory.
    return Itemsets(*as_sets(starts, values), supports)


def load_candidates(path: Path, database: Database) -> Database:
    """Saved itemsets of this database, in the form that `krimp.compress` takes fastest."""
    with np.load(path) as saved:
        return Database(database.labels, saved["starts"], saved["items"])


def _rows(database: Database) -> Transactions:
    items = database.items.tolist()
    # Without an empty row, pyfim leaves out itemsets made only of items that are in every row.
    return [items[start:end] for start, end in pairwise(database.starts.tolist())] + [[]]


def _size(rows: Transactions, min_support: int) -> Size:
    spectrum = dict(fim.fpgrowth(rows, supp=-min_support, report="#"))
    itemsets = sum(spectrum.values())
    items = sum(length * number for (length, _), number in spectrum.items())
    megabytes = BASE_MB + (itemsets * BYTES_PER_ITEMSET + items * BYTES_PER_ITEM) / 1e6
    return Size(min_support, int(itemsets), megabytes)


def _lowest(rows: Transactions, too_large: Size, fits: Size, memory_mb: float) -> Size:
    """The lowest min-support that fits, by bisection."""
    while fits.min_support - too_large.min_support > 1:
        size = _size(rows, (fits.min_support + too_large.min_support) // 2)
        too_large, fits = (size, fits) if size.megabytes > memory_mb else (too_large, size)
    return fits


def _too_many(min_support: int, too_large: Size, fits: Size) -> str:
    advice = f"Min-support {fits.min_support} fits, with {fits.itemsets:,} itemsets."
    return (
        f"min-support {min_support} needs more than memory_mb: at {too_large.min_support} there "
        f"are already {too_large.itemsets:,} frequent itemsets, about "
        f"{too_large.megabytes:,.0f} MB. {advice if fits.itemsets else 'No min-support fits.'}"
    )
