"""(transaction, item) pairs: a line for each item of each row."""

import re
from dataclasses import replace

import numpy as np

from krimp.arrays import Int64s, starts_of
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.baskets import MANY_ROWS, database_of
from krimp.reading.columns import Column
from krimp.reading.evidence import are_pairs, has_fractions, names_transactions
from krimp.reading.grid import EMPTY, SAMPLE_ROWS, Grid, place
from krimp.reading.request import Request, option
from krimp.record import Reading, some


def read_pairs(
    columns: dict[str, Column], lines: Int64s | None, request: Request, reading: Reading
) -> Database:
    """A row for each transaction, in the order of their first lines."""
    model = request.model("pairs")
    if model:
        columns = {name: columns[name] for name in model.kept if name in columns}
    name = _transaction(columns, request.transaction or (model.transaction if model else None))
    transactions, [items] = columns[name], [c for other, c in columns.items() if other != name]
    if len(blank := np.flatnonzero(transactions.codes == EMPTY)):
        raise KrimpError(f"{place(lines, int(blank[0]))} has no transaction")
    _, firsts, groups = np.unique(transactions.codes, return_index=True, return_inverse=True)
    first_of_each = firsts[groups]
    order = np.argsort(first_of_each, kind="stable")
    firsts, sizes = np.unique(first_of_each, return_counts=True)
    first_lines = None if lines is None else lines[firsts]
    grid = Grid(items.texts, starts_of(sizes), items.codes[order], first_lines)
    ids = tuple(transactions.texts[code] for code in transactions.codes[firsts].tolist())
    return replace(database_of(grid, replace(reading, layout="pairs", transaction=name)), ids=ids)


def _transaction(columns: dict[str, Column], named: str | None) -> str:
    """Which of the two columns holds the transactions."""
    if named is not None and named not in columns:
        raise KrimpError(f"there is no transaction column {some([named])} among {some(columns)}")
    if len(columns) != 2:
        raise KrimpError(
            f"pairs need two columns, a transaction and an item, not {len(columns)}: "
            + some(columns)
            + "; leave out the others with --exclude" * (len(columns) > 2)
        )
    telling = list(filter(names_transactions, columns))
    return named or (telling[0] if len(telling) == 1 else _by_runs(columns))


def _by_runs(columns: dict[str, Column]) -> str:
    """The first column, unless only the second has its equal values on adjacent lines."""
    (first, left), (second, right) = columns.items()
    if _is_grouped(left) or not _is_grouped(right):
        return first
    # Lines may be sorted by item too, so the values must also look like a transaction's.
    if _are_ids(left) != _are_ids(right):
        return first if _are_ids(left) else second
    if len(right.texts) > len(left.texts):
        return second
    raise KrimpError(
        f"the lines are grouped by {some([second])}, which could be the transaction or the item; "
        f"pass {option(transaction=first)} or {option(transaction=second)}"
    )


def likely_transaction(columns: dict[str, Column]) -> str | None:
    """The column by which a table looks like order lines, if there is one."""
    for name, column in columns.items():
        is_id = names_transactions(name) or (len(column.texts) > MANY_ROWS and _are_ids(column))
        if is_id and _is_grouped(column) and not has_fractions(ids := column.head(SAMPLE_ROWS)):
            others = (other.head(SAMPLE_ROWS) for other in columns.values())
            if any(are_pairs(name, ids, o) and 2 * len(set(o)) <= len(o) for o in others):
                return name
    return None


def _is_grouped(column: Column) -> bool:
    """Whether values repeat, and only on adjacent lines."""
    runs = int(np.count_nonzero(np.diff(column.codes))) + 1
    return runs == len(column.texts) < len(column.codes)


def _are_ids(column: Column) -> bool:
    return all(re.search("[0-9]", text) for text in column.texts[:SAMPLE_ROWS])
