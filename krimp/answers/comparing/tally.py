"""What is tested, and how many rows of each group hold it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.answers.comparing.groups import Pool
from krimp.base.arrays import Bools, Int64s, row_of_each
from krimp.data.database import Database
from krimp.model.covers import holders
from krimp.model.plaintable import PlainTable

BLANK = "=(blank)"
_CELLS_AT_ONCE = 2**24


class Tally(NamedTuple):
    itemsets: list[tuple[str, ...]]
    """The patterns, the items, and then each column of `Pool.blanks` as an item."""
    held: Int64s
    """At [itemset, group], the rows that hold it."""
    answered: Int64s
    """Likewise, the rows that could: those that are blank in none of its columns."""


def tally_of(table: PlainTable, pool: Pool) -> Tally:
    database, groups, blanks = pool
    patterns, sizes = [pattern.items for pattern in table.patterns], groups.sizes
    occurring = np.flatnonzero(database.supports)
    itemsets = [*patterns, *((database.labels[item],) for item in occurring)]
    cells = database.items * np.int64(len(sizes)) + groups.of_row[row_of_each(database.starts)]
    of_items = np.bincount(cells, minlength=len(database.labels) * len(sizes))
    held = [by_group(pool, rows) for rows in _rows_with(table, database, patterns)]
    held += [*of_items.reshape(-1, len(sizes))[occurring]]
    held += [by_group(pool, rows) for rows in blanks.rows.values()]

    @cache
    def answering(columns: frozenset[str]) -> Int64s:
        gaps = [blanks.rows[name] for name in columns]
        return sizes - by_group(pool, reduce(np.logical_or, gaps)) if gaps else sizes

    column_of = cache(blanks.column_of)
    gappy = (frozenset(blanks.rows.keys() & set(map(column_of, items))) for items in itemsets)
    answered = [*map(answering, gappy), *(sizes for _ in blanks.rows)]
    itemsets += [(name + BLANK,) for name in blanks.rows]
    return Tally(itemsets, np.array(held), np.array(answered))


def by_group(pool: Pool, chosen: Bools) -> Int64s:
    """How many of these rows each group has. The pool's rows are in the order of their groups."""
    starts = np.searchsorted(pool.groups.of_row, np.arange(len(pool.groups.names) + 1))
    return np.array([np.count_nonzero(chosen[a:b]) for a, b in pairwise(starts.tolist())])


def mirrors(table: PlainTable, pool: Pool, counts: Tally, among: list[int]) -> set[int]:
    """The itemsets that say only the reverse of a rarer one, as `sex=male` does of `sex=female`."""
    itemsets, held, answered = counts
    keys = {at: (held[at].tobytes(), answered[at].tobytes()) for at in among}
    reverse = {at: ((answered[at] - held[at]).tobytes(), keys[at][1]) for at in among}
    with_key = defaultdict[tuple[bytes, bytes], list[int]](list)
    for at in among:
        with_key[keys[at]].append(at)
    # Counts may add up by chance, so the rows decide.
    suspects = [at for at in among if reverse[at] in with_key]
    found = _rows_with(table, pool.database, [itemsets[at] for at in suspects])
    rows = dict(zip(suspects, map(np.packbits, found), strict=True))
    rank = {at: (held[at].sum(), held[at].tolist()) for at in suspects}
    return {
        at
        for at in suspects
        for other in with_key[reverse[at]]
        if rank[at] > rank[other] and not (rows[at] & rows[other]).any()
    }


def _rows_with(
    table: PlainTable, database: Database, itemsets: list[tuple[str, ...]]
) -> Iterator[Bools]:
    """For each itemset, which rows hold it."""
    step = max(1, _CELLS_AT_ONCE // len(database))
    for first in range(0, len(itemsets), step):
        yield from holders(table, database, itemsets[first : first + step]).T
