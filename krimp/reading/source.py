"""The one way in: any source of rows becomes a `Database`."""

import io
import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.files import naming
from krimp.reading.labels import name_label
from krimp.reading.matrices import read_array, read_frame, read_sparse
from krimp.reading.request import Request, checked, column_names
from krimp.reading.rows import read_rows
from krimp.reading.text import read_file
from krimp.record import Reading


def read(
    data: Any,
    *,
    layout: str | None = None,
    header: bool | None = None,
    exclude: Iterable[str | int] | str | int | None = (),
    transaction: str | int | None = None,
    bins: int = 5,
    separator: str | None = None,
    encoding: str | None = None,
    like: Reading | None = None,
) -> Database:
    """Read data as rows of labelled items, or raise `KrimpError` with what is wrong or unclear.

    Args:
        data: A path ("-" is standard input), an iterable of rows, a pandas data frame, a NumPy
            array or a SciPy sparse matrix. A `Database` is returned as it is.
        layout: "baskets", "table", "onehot" or "pairs"; by default, what the data shows.
        header: Whether the first row names the columns; by default, what the data shows.
        exclude: The columns to leave out. Columns without names are numbered from 0.
        transaction: The column that holds the transactions of pairs; it implies that layout.
        bins: How many quantile bins a numeric column with many values gets; 0 for none.
        separator: A file's separator: a character, or a name such as "tab" or "space".
        encoding: A file's encoding, if it is neither Unicode nor Windows-1252.
        like: The reading of earlier data, to get the same items: its layout, columns and bins.

    >>> list(read([["milk", "tea"], ["tea", 7]]))
    [('milk', 'tea'), ('tea', '7')]
    """
    names, by = column_names(exclude), name_label(transaction) or None
    request = checked(Request(layout, header, names, bins, separator, encoding, like, by))
    if isinstance(data, Database):
        return data
    if isinstance(data, str | os.PathLike):
        with naming(data):
            return _not_empty(read_file(data, request), like)
    return _not_empty(_read_object(data, request), like)


def _read_object(data: Any, request: Request) -> Database:
    # An object of pandas or SciPy can exist only once its package has been imported.
    pandas, sparse = sys.modules.get("pandas"), sys.modules.get("scipy.sparse")
    if pandas and isinstance(data, pandas.DataFrame):
        return read_frame(data, request)
    if sparse and sparse.issparse(data):
        return read_sparse(data, request)
    _check_is_rows(data)
    if hasattr(data, "__array__") and (array := np.asanyarray(data)).ndim == 2:
        return read_array(array, request)
    if not isinstance(data, Iterable) or getattr(data, "ndim", 1) != 1:
        raise KrimpError(
            "data must be a path, an iterable of rows, a data frame or a two-dimensional array, "
            f"not this {type(data).__name__}"
        )
    return read_rows(data, request)


def _check_is_rows(data: Any) -> None:
    """Refuse iterables that give something other than their rows."""
    if isinstance(data, io.IOBase | bytes):
        raise KrimpError("pass the file's path, not the open file or its content")
    if isinstance(data, Mapping):
        raise KrimpError(
            "a dictionary is not a list of rows; pass its values() if they are baskets, "
            "or pandas.DataFrame(data) if they are columns"
        )
    if hasattr(data, "to_pandas") and hasattr(data, "columns"):
        raise KrimpError("only pandas data frames are read; pass data.to_pandas()")


def _not_empty(database: Database, like: Reading | None) -> Database:
    if not len(database):
        raise KrimpError("there are no rows")
    if not len(database.items) and like is None:
        raise KrimpError("there are no items: every row is empty")
    return database
