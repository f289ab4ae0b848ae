"""(transaction, item) pairs: a line for each item of each row."""

import re
from dataclasses import replace

import numpy as np

from krimp.arrays import Int64s, starts_of
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.baskets import database_of
from krimp.reading.columns import Column
from krimp.reading.grid import EMPTY, Grid, place
from krimp.reading.options import Reading, some
from krimp.reading.request import Request

TRANSACTION_WORDS = "tid|trans|txn|order|basket|invoice|receipt|bill|cart|session|customer|user"


def names_transactions(name: str) -> bool:
    """Whether a column's name says that it identifies transactions."""
    return re.match(f"{TRANSACTION_WORDS}|id$", name.lower()) is not None


def read_pairs(
    columns: dict[str, Column], lines: Int64s | None, request: Request, reading: Reading
) -> Database:
    """A row for each transaction, in the order of their first lines."""
    model = request.model("pairs")
    names = [name for name in model.kept if name in columns] if model else list(columns)
    transactions, items = (columns[name] for name in _roles(names))
    if len(blank := np.flatnonzero(transactions.codes == EMPTY)):
        raise KrimpError(f"{place(lines, int(blank[0]))} has no transaction")
    _, firsts, groups = np.unique(transactions.codes, return_index=True, return_inverse=True)
    first_of_each = firsts[groups]
    order = np.argsort(first_of_each, kind="stable")
    firsts, sizes = np.unique(first_of_each, return_counts=True)
    first_lines = None if lines is None else lines[firsts]
    grid = Grid(items.texts, starts_of(sizes), items.codes[order], first_lines)
    return database_of(grid, replace(reading, layout="pairs"))


def _roles(names: list[str]) -> list[str]:
    """The transaction column, then the item column."""
    if len(names) != 2:
        raise KrimpError(
            f"pairs need two columns, a transaction and an item, not {len(names)}: {some(names)}"
            + "; leave out the others with --exclude" * (len(names) > 2)
        )
    first, second = map(names_transactions, names)
    return names[::-1] if second and not first else names
