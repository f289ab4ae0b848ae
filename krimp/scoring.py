"""Covers and code lengths of rows, those that a table has never seen included."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import pairwise
from math import log2
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from krimp.arrays import Bools, Floats, Int64s, row_of_each
from krimp.codetable import CodeTable
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.source import read
from krimp.settings import MARGIN

if TYPE_CHECKING:
    from krimp.covers import Covers

Cover = list[tuple[str, ...]]


class Code(NamedTuple):
    """Code lengths in bits, smoothed so that every row has a finite length."""

    lengths: Floats
    unseen: float
    """The length of an item that the table does not know."""


class Scores(NamedTuple):
    """For each row, its lengths under the table and under the standard code."""

    bits: Floats
    standard_bits: Floats
    unseen: Int64s
    """How many of its items the table does not know."""
    covers: Covers

    @property
    def noise(self) -> Bools:
        return self.standard_bits < self.bits - MARGIN


def smoothed(counts: Iterable[int], items: int) -> Code:
    """Add 1 to each count, and an escape code of count 1 that announces an unseen item."""
    raised = np.fromiter(counts, np.float64) + 1
    escape = log2(raised.sum() + 1)
    return Code(escape - np.log2(raised), escape + log2(items + 1))


def table_code(table: CodeTable) -> Code:
    """The smoothed length of each of `table.elements`."""
    return smoothed((element.usage for element in table.elements), table.items)


def score(table: CodeTable, database: Database) -> Scores:
    from krimp.covers import covers  # Covering a single row should not wait for the engine.

    found = covers(table, database)
    code = table_code(table)
    bits = _row_sums(found.starts, code.lengths[found.elements]) + found.unseen * code.unseen
    return Scores(bits, _standard_bits(table, database), found.unseen, found)


def labelled_covers(table: CodeTable, database: Database, found: Covers) -> Iterator[Cover]:
    """What `cover` gives for each row, from covers found in bulk."""
    for row, (start, end) in zip(database, pairwise(found.starts.tolist()), strict=True):
        taken = [table.elements[index].items for index in found.elements[start:end].tolist()]
        yield taken + [(item,) for item in sorted(row) if item not in table.supports]


def cover(table: CodeTable, row: Any) -> Cover:
    """The elements that encode one row, in cover order, then its unseen items."""
    left = _items_of(row, table)
    taken = []
    for element in table.elements:
        if left.issuperset(element.items):
            taken.append(element.items)
            left.difference_update(element.items)
    return taken + [(item,) for item in sorted(left)]


def _items_of(row: Any, table: CodeTable) -> set[str]:
    if hasattr(row, "keys"):  # A dict or a Series: cells by column, to be binned and named.
        row = dict(row)
    elif isinstance(row, str | bytes) or not isinstance(row, Iterable):
        raise KrimpError(f"a row is a list of items or a dict of cells, not {row!r}")
    # One row of pairs is a whole transaction, not one pair.
    layout = "baskets" if table.reading.layout == "pairs" and not isinstance(row, dict) else None
    return set(next(iter(read([row], like=table.reading, layout=layout))))


def _standard_bits(table: CodeTable, database: Database) -> Floats:
    code = smoothed(table.supports.values(), table.items)
    known = dict(zip(table.supports, code.lengths.tolist(), strict=True))
    lengths = np.array([known.get(item, code.unseen) for item in database.labels])
    return _row_sums(database.starts, lengths[database.items])


def _row_sums(starts: Int64s, values: Floats) -> Floats:
    return np.bincount(row_of_each(starts), values, len(starts) - 1).astype(np.float64)
