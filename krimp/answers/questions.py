"""What an item's share is a share of, for segments and changes.

A question is a set of items that a row chooses among: the values of a table's column, the parts
of a list column, the tick boxes of a survey's question, or all the items of baskets.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from krimp.answers.listing.names import Names
from krimp.base.arrays import Bools, Floats, Int32s, Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.search.order import order_items


class Questions(NamedTuple):
    labels: list[str]
    """The items that occur, in an order that does not depend on that of the rows."""
    of_item: Int64s
    """The number of each item's question."""
    is_value: Bools
    """Whether each item is a value of a column, so that a row without any has a blank."""
    matrix: csr_array
    """A line for each question, with a 1 for each of its items."""

    def totals(self, counts: Floats) -> Floats:
        """From counts with a line for each item, the sums over each item's question."""
        return np.asarray(self.matrix @ counts)[self.of_item]


def questions_in(database: Database) -> Questions:
    if not len(database.items):
        raise KrimpError("there are no items: every row is empty")
    order = order_items(database, "frequent")
    labels = [database.labels[item] for item in order if database.supports[item]]
    names, cells = Names(database.reading), map(database.reading.cell_of, labels)
    columns = [cell[0] if cell else None for cell in cells]
    values = Counter(columns)
    numbers: dict[tuple[bool, str | None], int] = {}
    of_item, is_value = [], []
    for label, column in zip(labels, columns, strict=True):
        is_value.append(column is not None and values[column] > 1)
        question = column if is_value[-1] else names.of(label).question
        # A column with a single value is a tick box. Those that name no question go together.
        if question == column and not is_value[-1]:
            question = ""
        of_item.append(numbers.setdefault((is_value[-1], question), len(numbers)))
    matrix = csr_array((np.ones(len(labels)), (of_item, range(len(labels)))))
    return Questions(labels, np.array(of_item), np.array(is_value), matrix)


def as_matrix(starts: Int64s, items: Int32s, width: int) -> csr_array:
    """Rows of items as a matrix of 0 and 1. SciPy multiplies it on one thread, in a fixed order."""
    return csr_array((np.ones(len(items)), items, starts), shape=(len(starts) - 1, width))


def saving(hits: Floats, expected: Floats, trials: Floats) -> Floats:
    """The bits saved by writing hits and misses with their own share, not the expected one."""
    misses, tiny = trials - hits, 1e-9  # It keeps the logarithms finite where a count is 0.
    bits = hits * np.log2((hits + tiny) / (expected + tiny))
    return np.asarray(bits + misses * np.log2((misses + tiny) / (abs(trials - expected) + tiny)))
