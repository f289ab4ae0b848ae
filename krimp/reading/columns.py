"""Data in columns, and the choice of the columns that give items."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s, Int64s
from krimp.errors import KrimpError
from krimp.reading.grid import EMPTY, Grid, place
from krimp.reading.request import Request, option
from krimp.record import Reading, some


class Column(NamedTuple):
    """Each row's cell, as an index into the distinct `texts`, or EMPTY."""

    texts: list[str]
    codes: Int32s
    categorical: bool = False
    """Declared to hold categories, so never binned."""

    def counts(self) -> Int64s:
        """How many rows have each text."""
        return np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def head(self, rows: int) -> list[str]:
        return ["" if code == EMPTY else self.texts[code] for code in self.codes[:rows].tolist()]


class Table(NamedTuple):
    """Columns that are built when asked for, so that a left-out one may hold anything."""

    names: list[str] | None
    """None if there is no header."""
    width: int
    rows: int
    column: Callable[[int], Column]
    lines: Int64s | None = None


def table_of(grid: Grid, header: bool, like: Reading | None) -> Table:
    """The columns of a grid; refuses rows that have too few or too many cells."""
    names = grid.row(0) if header else None
    width = len(names) if names else _width(grid, like)
    if len(wrong := np.flatnonzero(~grid.fits(width))):
        raise _wrong_width(grid, int(wrong[0]), width, header)
    body = grid.without_first_row() if header else grid

    def column(position: int) -> Column:
        present, codes = np.unique(body.codes[body.starts[:-1] + position], return_inverse=True)
        blank = int(EMPTY in present[:1])
        texts = [body.texts[code] for code in present[blank:].tolist()]
        return Column(texts, (codes - blank).astype(np.int32))

    return Table(names, width, body.rows, column, body.lines)


def _width(grid: Grid, like: Reading | None) -> int:
    """The number of columns where no header tells it. A file's lines may end in separators."""
    if like and like.columns and grid.fits(len(like.columns)).all():
        return len(like.columns)
    return int((grid.widths if grid.lines is None else grid.filled_widths()).max())


def _wrong_width(grid: Grid, row: int, width: int, header: bool) -> KrimpError:
    count = len(grid.row(row)) if grid.widths[row] > width else int(grid.widths[row])
    return KrimpError(
        f"{place(grid.lines, row)} has {count} value{'s' * (count != 1)}, but "
        f"{'the header' if header else 'the longest row'} has {width}; repair it, or pass "
        f"{option(layout='baskets')} if each row is a list of items"
    )


def select(table: Table, request: Request, reading: Reading) -> tuple[dict[str, int], Reading]:
    """The position of each column that gives items, by name, and the reading with the names."""
    like = request.like
    follows = like and like.layout != "baskets" and request.layout in (None, like.layout)
    model = like if follows else None
    names = _names(table, model)
    left_out = _left_out(names, request, model) | set(() if model else _unnamed_index(table))
    kept = {name: position for position, name in enumerate(names) if name not in left_out}
    if not kept:
        raise KrimpError("there is no column left to read")
    exclude = tuple(name for name in names if name in left_out)
    header = table.names is not None
    return kept, replace(reading, header=header, columns=tuple(names), exclude=exclude)


def _left_out(names: list[str], request: Request, model: Reading | None) -> set[str]:
    like = request.like
    earlier = like.exclude if like and (model or like.columns == tuple(names)) else ()
    if unknown := [name for name in request.exclude if name not in (*names, *earlier)]:
        raise KrimpError(f"there is no column {some(unknown)} to exclude among {some(names)}")
    if model:
        _check_has_columns(names, model, request)
    # A new one-hot column is an item that was never seen; any other means nothing to the model.
    new = set(names) - set(model.kept) if model and model.layout != "onehot" else set()
    return {*request.exclude, *earlier, *new}


def _names(table: Table, model: Reading | None) -> list[str]:
    if table.names is None:
        return _names_by_position(table.width, model) if model else numbered([""] * table.width)
    names = numbered(table.names)
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise KrimpError(f"more than one column is named {some(twice)}, padding aside; rename them")
    return names


def numbered(names: Sequence[str]) -> list[str]:
    """The names, with its position from 0 for each column that has none."""
    return [name or str(position) for position, name in enumerate(names)]


def _names_by_position(width: int, model: Reading) -> list[str]:
    for names in (model.columns, model.kept):
        if len(names) == width:
            return list(names)
    raise KrimpError(
        f"there are {width:,} columns without names, but the model has {len(model.kept):,}: "
        f"{some(model.kept)}"
    )


def _unnamed_index(table: Table) -> list[str]:
    """The row names that pandas and R write as a first column without a name."""
    unnamed = table.names and table.width > 1 and table.names[0] in ("", "Unnamed: 0")
    if not (table.names and unnamed and len(table.column(0).texts) == table.rows):
        return []
    return numbered(table.names[:1])


def _check_has_columns(names: list[str], model: Reading, request: Request) -> None:
    present = {*names, *request.exclude}
    if missing := [name for name in model.kept if name not in present]:
        nameless = len(missing) == len(model.kept)
        hint = f"; if the first line is data, pass {option(header=False)}" if nameless else ""
        raise KrimpError(f"the model needs columns that are missing: {some(missing)}{hint}")
