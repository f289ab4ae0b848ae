"""Baskets, the layout that every other one is brought to."""

from dataclasses import replace

import numpy as np

from krimp.arrays import Int32s, Int64s, as_sets
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.columns import numbered
from krimp.reading.grid import EMPTY, Grid, place, used
from krimp.reading.limits import check_items, check_row_length
from krimp.reading.request import Request
from krimp.record import Reading, punctuation_of, some

# With fewer rows than this, values may all differ by chance.
MANY_ROWS = 20


def database_of(grid: Grid, reading: Reading) -> Database:
    """The database whose items are the cells of the grid."""
    labels, items = used(grid.texts, grid.codes)
    check_items(len(labels))
    starts = grid.starts
    if not _are_sets(starts, items):
        starts, items = as_sets(starts, items)
    if grid.rows:
        longest = int(np.diff(starts).argmax())
        check_row_length(int(starts[longest + 1] - starts[longest]), place(grid.lines, longest))
    if reading.layout != "table":
        reading = replace(reading, punctuation=punctuation_of(labels))
    return Database(tuple(labels), starts, items, grid.lines, reading)


def _are_sets(starts: Int64s, items: Int32s) -> bool:
    """Whether each row ascends already, which saves sorting a large file."""
    rising = np.ones(len(items) + 1, np.bool_)
    rising[1:-1] = items[1:] > items[:-1]
    rising[starts] = True
    return bool(rising.all() and items.min(initial=0) >= 0)


def read_baskets(grid: Grid, header: bool, request: Request, reading: Reading) -> Database:
    """Each row as a list of items, without the header and the left-out columns."""
    model = request.model("baskets")
    if model and model.source != reading.source and not header:
        model = None  # Its columns are not these: plain lists of items have no ids to leave out.
    names = numbered(grid.row(0)) if header else []
    grid = grid.without_first_row() if header else grid
    known = names or (list(model.columns) if model else [])
    exclude = request.exclude or (model.exclude if model else ())
    if exclude:
        left_out = np.isin(grid.positions(), [_position(name, known) for name in exclude])
        grid = grid._replace(codes=np.where(left_out, EMPTY, grid.codes))
    unique = tuple(known[:1] or ["0"]) if not request.like and _starts_with_ids(grid) else ()
    columns = tuple(dict.fromkeys(names))
    reading = replace(reading, header=header, columns=columns, exclude=exclude, unique=unique)
    return database_of(grid, reading)


def _position(name: str, names: list[str]) -> int:
    if name in names:
        return names.index(name)
    if name.isascii() and name.isdigit() and len(name) < 10:
        return int(name)
    among = f"among {some(names)}" if names else "in baskets, whose columns are numbered from 0"
    raise KrimpError(f"there is no column {name!r} to exclude {among}")


def _starts_with_ids(grid: Grid) -> bool:
    """Whether every row starts with a value that occurs nowhere else."""
    if not MANY_ROWS <= grid.rows <= len(grid.texts) or grid.widths.min() < 2:
        return False
    firsts = grid.codes[grid.starts[:-1]]
    return bool(firsts.min() >= 0 and (np.bincount(grid.codes + 1)[firsts + 1] == 1).all())
