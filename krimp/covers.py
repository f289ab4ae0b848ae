"""Cover any database with a finished code table."""

from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s, Int64s
from krimp.codetable import CodeTable
from krimp.database import Database
from krimp.engine.engine import Engine
from krimp.engine.rows import index_rows
from krimp.order import ranked
from krimp.run import Run


class Covers(NamedTuple):
    starts: Int64s
    elements: Int32s
    """Each row's cover in cover order, as indices into the table's elements."""
    unseen: Int64s
    """How many of each row's items the table does not know."""


def covers(table: CodeTable, database: Database) -> Covers:
    rank = {label: position for position, label in enumerate(table.supports)}
    starts, items = ranked(database, list(rank))
    rows = index_rows(starts, items, np.ones(len(database), np.int64), len(rank))
    itemsets = table.elements[: len(table.elements) - len(rank)]
    longest = np.diff(starts).max(initial=0)
    inserted = [i for i, element in enumerate(itemsets) if len(element.items) <= longest]
    run = Run(threads=1, progress=False)

    def cover_all() -> tuple[Int64s, Int32s]:
        engine = Engine(rows, True, run)
        for i in inserted:
            if not run.stopped():
                ranks = np.array([rank[label] for label in itemsets[i].items], np.int32)
                engine.insert(ranks, itemsets[i].support, pruning=False)
        return engine.covers()

    cover_starts, elements = run.watch(cover_all)
    index = np.array([*range(len(itemsets), len(table.elements)), *inserted], np.int32)
    return Covers(cover_starts, index[elements], np.diff(database.starts) - np.diff(starts))
