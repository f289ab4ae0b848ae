"""Any Python iterable of rows."""

from collections.abc import Iterable, Mapping
from itertools import chain, islice
from typing import Any

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading import evidence
from krimp.reading.baskets import read_baskets
from krimp.reading.columns import table_of
from krimp.reading.grid import Grid, grid_of_rows, place
from krimp.reading.labels import label, name_label
from krimp.reading.layouts import read_columns
from krimp.reading.onehot import are_flags
from krimp.reading.request import Request, option
from krimp.record import Reading


def read_rows(data: Iterable[Any], request: Request) -> Database:
    """Rows are baskets, unless they are records, flags, or the options or the model say so."""
    rows = iter(data)
    first = list(islice(rows, 1))
    if first and isinstance(first[0], Mapping):
        grid = grid_of_rows(_records([*first, *rows], request.like))
        return read_columns(table_of(grid, True, request.like), request, Reading())
    grid = grid_of_items(chain(first, rows))
    if not grid.rows:
        raise KrimpError("there are no rows")
    header = _has_header(grid, request)
    if _has_columns(grid, request, header):
        return read_columns(table_of(grid, header, request.like), request, Reading())
    return read_baskets(grid, header, request, Reading())


def grid_of_items(rows: Iterable[Any]) -> Grid:
    """The grid of the labels of these rows."""
    return grid_of_rows(_labels(row, number) for number, row in enumerate(rows))


def _labels(row: Any, number: int) -> list[str]:
    is_scalar = not isinstance(row, Iterable) or getattr(row, "ndim", 1) == 0
    if not isinstance(row, Iterable) and not label(row):
        return []  # A missing basket, as a join leaves it.
    if is_scalar or isinstance(row, str | bytes | Mapping):
        raise KrimpError(
            f"{place(None, number)} is of type {type(row).__name__}, but each row must be a "
            "collection of items, as in [['milk', 'tea'], ['milk']]"
        )
    labels = [str(item) if type(item) in (str, int) else label(item) for item in row]
    # The order of a set changes from run to run.
    return sorted(labels) if isinstance(row, set | frozenset) else labels


def _records(records: list[Any], like: Reading | None) -> list[list[str]]:
    """Dictionaries as the rows of a table, below their keys. An absent key is an empty cell."""
    for number, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise KrimpError(f"{place(None, number)} is not a dictionary, as the first row is")
    rows = [{name_label(key): label(value) for key, value in record.items()} for record in records]
    names = list(dict.fromkeys(chain(like.kept if like else (), *rows)))
    return [names, *([row.get(name, "") for name in names] for row in rows)]


def _has_header(grid: Grid, request: Request) -> bool:
    if request.header is not None:
        return request.header
    like = request.like
    if not (like and like.header and (like.source == "rows" or like.layout == "table")):
        return False
    return grid.rows > 1 and tuple(grid.row(0)) == like.columns


def _has_columns(grid: Grid, request: Request, header: bool) -> bool:
    like, width = request.like, int(grid.widths[0])
    if request.layout:
        return request.layout != "baskets"
    if request.header:
        return not request.model("baskets")
    if (grid.widths != width).any() or not grid.texts:
        return False
    if like is None:
        return _is_onehot(grid, width)
    if like.layout == "baskets" or width not in (len(like.columns), len(like.kept)):
        return False
    if like.layout == "onehot":
        return header or are_flags(grid.texts)
    if like.layout == "pairs":
        return like.source in ("rows", "array")
    return not evidence.names_items(grid.texts, like)


def _is_onehot(grid: Grid, width: int) -> bool:
    """For equally long rows, which are baskets otherwise; refuses those that look like a table."""
    if width > 2 and len(grid.texts) > 1 and are_flags(grid.texts):
        return True
    if evidence.are_unlike_baskets(grid.sample()):
        raise KrimpError(
            "the rows are equally long and hold measurements or repeated values, like a table's; "
            f"pass {option(layout='table')} for column=value items, "
            f"or {option(layout='baskets')} if each row is a list of items"
        )
    return False
