"""The one way in: source -> cells -> a role for each column -> `Reading` -> `Database`."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np

from krimp.base.arrays import Bools, Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.reading import limits
from krimp.reading.cells import EMPTY, Cells, Column, Grid, filled, merge
from krimp.reading.deciding.decide import decide
from krimp.reading.deciding.following import follow, matched
from krimp.reading.deciding.strays import without_skipped
from krimp.reading.items import database_of, number_items
from krimp.reading.request import ReadingOptions, Request, Unclear, question, request_of
from krimp.reading.sources import objects
from krimp.reading.sources.files import File
from krimp.reading.sources.formats import file_cells


def read(data: Any, **options: Unpack[ReadingOptions]) -> Database:
    """Read data as rows of labelled items, or raise `KrimpError` with what is wrong or unclear.

    Args:
        data: A path ("-" is standard input), an iterable of rows, a data frame, a NumPy array or
            a SciPy sparse matrix. A `Database` is returned as it is.
        options: The reading options, as docs/input.md lists them. `like=table.reading` reads new
            data as a model's data was read.

    >>> list(read([["milk", "tea"], ["tea", 7]]))
    [('milk', 'tea'), ('tea', '7')]
    """
    return read_sheet(data, **options).database


@dataclass(frozen=True)
class Sheet:
    """A database, and the source's lines below any header. A `Database` as source has none."""

    database: Database
    body: Cells
    groups: Int64s | None = None
    file: File | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.database.reading.columns

    @property
    def row_of(self) -> Int64s:
        """The row of the database that each line went to, or -1."""
        return np.arange(len(self.database)) if self.groups is None else self.groups

    def missing(self, name: str) -> Bools:
        """Whether each line's cell is empty, or a mark for a missing value."""
        reading, column = self.database.reading, self.body.column(self.names.index(name))
        if reading.roles[name] == "number":
            return ~filled(number_items(name, column, reading, comma=False))
        return ~filled(column.relabelled(lambda text: "" if text in reading.missing else text))


def read_sheet(data: Any, **options: Unpack[ReadingOptions]) -> Sheet:
    """As `read`, for those who also need the cells."""
    return sheet_reader(data)(**options)


def sheet_reader(data: Any, **presets: Any) -> Callable[..., Sheet]:
    """`read_sheet` for one source under any options. The source is parsed only once.

    `presets` are options that the user did not give, so that no offer names them.
    """
    file = File(data) if isinstance(data, str | os.PathLike) else None
    # An object of SciPy can exist only once its package has been imported.
    sparse = sys.modules.get("scipy.sparse")
    taken: dict[object, Cells] = {}

    def attempt(request: Request) -> Sheet:
        if isinstance(data, Database):
            _check_is_read_alike(data.reading, request)
            return Sheet(_checked(data, request), Cells([]))
        request = request._replace(**presets)
        if sparse and sparse.issparse(data):
            return _sparse_sheet(data, request)
        key = file and (request.sheet, request.separator, request.encoding, request.skip_line)
        if key not in taken:
            taken.clear()
            taken[key] = file_cells(file, request) if file else _object_cells(data, request)
        return _sheet(taken[key], request, file)

    def reader(**options: Any) -> Sheet:
        request = request_of(options)
        with file.named() if file else nullcontext():
            try:
                return attempt(request)
            except Unclear as unclear:
                raise question(unclear, request, lambda other: attempt(other).database) from None

    return reader


def _sheet(cells: Cells, request: Request, file: File | None = None) -> Sheet:
    cells = without_skipped(cells, request)
    if not len(cells):
        cause = ", or there is no column" if cells.lines is None else ": the file is empty"
        raise KrimpError(f"there are no rows{cause}")
    body, reading = follow(cells, request, request.like) if request.like else decide(cells, request)
    return _applied(reading, body, request, file)


def _applied(reading: Reading, body: Cells, request: Request, file: File | None = None) -> Sheet:
    """Whatever the layout of new data, its labels are made as the model's were."""
    like = request.like or Reading()
    keep_case = request.keep_case or like.keep_case
    reading = replace(reading, version=like.version, keep_case=keep_case, spellings=like.spellings)
    database, groups = database_of(body, reading)
    return Sheet(_checked(database, request), body, groups, file)


def _checked(database: Database, request: Request) -> Database:
    if not len(database):
        raise KrimpError("there are no rows")
    if not database.labels and request.like is None:  # A part of a database keeps all labels.
        raise KrimpError("there are no items: every row is empty")
    return database


def _object_cells(data: Any, request: Request) -> Cells:
    if isinstance(data, Cells):
        return data
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(data, pandas.DataFrame):
        return objects.frame_cells(data)
    if hasattr(data, "__arrow_c_stream__") and hasattr(data, "schema"):
        from krimp.reading.sources.parquet import table_cells

        return table_cells(data, request.like)
    if isinstance(data, io.IOBase | bytes):
        raise KrimpError("pass the file's path, not the open file or its content")
    if isinstance(data, Mapping):
        raise KrimpError(
            "a dictionary is not a list of rows; pass its values() if they are baskets, "
            "or pandas.DataFrame(data) if they are columns"
        )
    if hasattr(data, "to_pylist"):
        data = data.to_pylist()
    if hasattr(data, "__array__") and (array := np.asanyarray(data)).ndim == 2:
        return objects.array_cells(array)
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) != 1:
        raise KrimpError(
            "data must be a path, an iterable of rows, a data frame or a two-dimensional array, "
            f"not this {type(data).__name__}"
        )
    return objects.row_cells(data, request.like)


def _sparse_sheet(matrix: Any, request: Request) -> Sheet:
    """A sparse matrix is one-hot, and may be far too wide to go through column by column."""
    if matrix.ndim != 2:
        raise KrimpError(f"a sparse matrix must have two dimensions, not {matrix.ndim}")
    like = request.like if request.like and request.like.layout != "baskets" else None
    if {request.wanted, like and like.layout} - {None, "onehot"} or request.list or request.text:
        limits.check_size(matrix.shape[0], matrix.shape[0] * matrix.shape[1])
        return _sheet(objects.array_cells(matrix.toarray()), request)
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    if rows.dtype.kind == "c" or not (rows.data >= 0).all():
        raise KrimpError("a sparse matrix is read as one-hot, so it cannot hold negatives or NaN")
    found = dict.fromkeys(map(str, range(rows.shape[1])), "flag")
    if like:
        found = matched(Cells([Column.of([""])] * len(found)), request, like)
    found |= request.roles(list(found))
    names = (name if role == "flag" else "" for name, role in found.items())
    texts, codes = merge(names, np.where(rows.data > 0, rows.indices, EMPTY))
    cells = Cells(Grid(texts, rows.indptr.astype(np.int64), codes))
    database = _applied(Reading(), cells, request).database
    reading = replace(database.reading, layout="onehot", source="array", roles=found)
    return Sheet(replace(database, reading=reading), cells)


def _check_is_read_alike(own: Reading, request: Request) -> None:
    """A database has no cells left that an option could apply to."""
    given, like = request.given(), request.like
    bins = max((len(edges) + 1 for edges in own.edges.values()), default=request.bins)
    met = {"layout": own.layout, "bins": bins, "keep_case": own.keep_case}
    if unmet := [name for name in given if given[name] != met.get(name)]:
        raise KrimpError(f"a Database is read already, so {unmet[0]} cannot apply; pass its source")
    shared = set(own.numeric) & set(like.numeric) if like else set()
    if like and any(own.edges.get(name) != like.edges.get(name) for name in shared):
        raise KrimpError(
            "this Database has other bins than the model; read its source with like=table.reading"
        )
