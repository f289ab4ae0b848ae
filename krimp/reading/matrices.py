"""Data frames, NumPy arrays and SciPy sparse matrices."""

from dataclasses import replace
from typing import Any

import numpy as np

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading import evidence
from krimp.reading.baskets import database_of
from krimp.reading.columns import Column, Table, select
from krimp.reading.grid import EMPTY, SAMPLE_ROWS, Grid, grid_of_rows, merge
from krimp.reading.labels import label, name_label
from krimp.reading.layouts import read_columns
from krimp.reading.onehot import are_flags
from krimp.reading.request import Request, option
from krimp.record import Reading

Array = np.ndarray[Any, Any]


def read_frame(frame: Any, request: Request) -> Database:
    """A pandas data frame. Its index is not read."""
    names = [name_label(name) for name in frame.columns]
    table = Table(names, len(names), len(frame), lambda at: _series_column(frame.iloc[:, at]))
    # A model of an array knows its columns by position only.
    by_position = request.like and request.like.layout != "baskets" and not request.like.header
    if request.header is False or by_position:
        table = table._replace(names=None)
    return read_columns(table, request, Reading(source="frame"))


def read_array(array: Array, request: Request) -> Database:
    """A two-dimensional array. A masked value is a missing one."""
    table = Table(None, array.shape[1], len(array), lambda at: _array_column(array[:, at]))
    like = request.like
    if not request.layout and array.size:
        if like and like.layout == "baskets" and (like.source == "array" or array.dtype != bool):
            request = request._replace(layout="baskets")
        elif not like:
            request = request._replace(layout=_layout_of(table, array, request))
    return read_columns(table, request, Reading(source="array"))


def read_sparse(matrix: Any, request: Request) -> Database:
    """A sparse matrix, as one-hot: a row has the columns in which it is above 0."""
    if matrix.ndim != 2:
        raise KrimpError(f"a sparse matrix must have two dimensions, not {matrix.ndim}")
    layout = request.layout or (request.like.layout if request.like else None)
    if request.layout not in (None, "onehot") or layout == "table":
        return read_array(matrix.toarray(), request)
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    if rows.dtype.kind == "c" or not (rows.data >= 0).all():
        raise KrimpError("a sparse matrix is read as one-hot, so it cannot hold negatives or NaN")
    table = Table(None, rows.shape[1], rows.shape[0], lambda _: Column([], np.empty(0, np.int32)))
    kept, reading = select(table, request._replace(layout="onehot"), Reading(source="array"))
    names = (name if name in kept else "" for name in reading.columns)
    texts, codes = merge(names, np.where(rows.data > 0, rows.indices, EMPTY))
    grid = Grid(texts, rows.indptr.astype(np.int64), codes)
    return database_of(grid, replace(reading, layout="onehot"))


def _series_column(series: Any) -> Column:
    if series.dtype == object:
        return _object_column(series)
    codes, values = series.factorize()
    # NumPy's scalars print a 32-bit float as it was typed; Python's would add digits.
    values = values.to_numpy() if values.dtype.kind == "f" else values
    return Column(*merge(map(label, values), codes), categorical=series.dtype == "category")


def _array_column(cells: Array) -> Column:
    plain = np.asarray(cells).ravel()
    if plain.dtype == object:
        column = _object_column(plain)
    else:
        values, codes = np.unique(plain, return_inverse=True)
        column = Column(*merge(map(label, values), codes))
    mask = np.ravel(getattr(cells, "mask", False))
    return column._replace(codes=np.where(mask, EMPTY, column.codes))


def _object_column(cells: Any) -> Column:
    # Labelled one by one, since hashing would merge 1 and True.
    grid = grid_of_rows([list(map(label, cells))])
    return Column(grid.texts, grid.codes)


def _layout_of(table: Table, array: Array, request: Request) -> str:
    """The layout of an array, which has no names to go by."""
    kept, _ = select(table, request, Reading())
    if array.dtype == bool:
        return "onehot"
    columns = [table.column(position) for position in kept.values()]
    values = {text for column in columns for text in column.texts}
    rows = list(zip(*(column.head(SAMPLE_ROWS) for column in columns), strict=True))
    if are_flags(values) and (len(columns) > 2 or evidence.is_onehot(rows)):
        return "onehot"
    if evidence.has_fractions(values):
        return "table"
    if all(map(evidence.is_word, values)) and evidence.items_wander(rows):
        return "baskets"
    raise KrimpError(
        f"an array of {'numbers' if array.dtype.kind in 'iuf' else 'labels'} can be read in "
        f"several ways; pass {option(layout='baskets')} if each row lists item ids, "
        f"{option(layout='onehot')} if each column is an item, "
        f"or {option(layout='table')} for column=value items"
    )
