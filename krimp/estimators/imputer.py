"""Fill in missing cells by the shortest code."""

import os
from collections.abc import Iterator, Mapping
from functools import cache
from math import isnan
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import OneToOneFeatureMixin, TransformerMixin

from krimp.answers.filling.filler import Filler, Filling, first_rows, fit_tables
from krimp.base.errors import KrimpError
from krimp.codetable import CodeTable
from krimp.data.database import Database
from krimp.data.labels import cell_label
from krimp.data.reading import Reading
from krimp.estimators.base import CodeTableEstimator
from krimp.reading import numbers
from krimp.reading.request import ReadingOptions

_NUMBERS = ("integer", "floating", "mixed-integer-float")


class KrimpImputer(OneToOneFeatureMixin, TransformerMixin, CodeTableEstimator):  # type: ignore[misc]
    """Fill each missing cell of a table with the value that gives its row the shortest code.

    Known cells, the index and the dtypes stay as they are. A binned number gets its bin's median.

    Args:
        effort: 0, as more makes the tables shorter but has not been seen to fill in better.
        max_seconds, threads, bins: as for `Krimp`; `max_seconds` is for the whole fit.

    Attributes:
        tables_: a `CodeTable` under the evidence code and one under the talk's. Their lengths add.

    >>> orders = pd.DataFrame({"drink": ["tea", "beer"] * 20, "snack": ["cake", "crisps"] * 20})
    >>> KrimpImputer().fit(orders).transform(pd.DataFrame({"drink": ["beer"], "snack": [None]}))
      drink   snack
    0  beer  crisps
    """

    layout = "table"
    tables_: list[CodeTable]

    def __init__(
        self,
        *,
        effort: float = 0.0,
        max_seconds: float | None = None,
        threads: int | None = None,
        bins: int = 5,
    ) -> None:
        self.effort = effort
        self.max_seconds = max_seconds
        self.threads = threads
        self.bins = bins

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tables_")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_filler"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "tables_" in state:
            self._filler = Filler(self.tables_)

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Find the patterns of `X`, which may have gaps itself. `y` is ignored."""
        X, database, _ = self._read_training(_as_table(X), sample_weight)
        tables = fit_tables(database, self._compress, self.effort, self.max_seconds)
        self._filler, self._values, self.tables_ = Filler(tables), _values(X, database), tables
        return self

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:
        """`fit`, then `transform`."""
        X = _as_table(X)
        return self.fit(X, y, sample_weight).transform(X)

    def transform(self, X: Any) -> Any:
        """A copy of `X` with its gaps filled, but for tick boxes, ids and the like."""
        X = _as_table(X)
        database = self._read_new(X)
        if isinstance(X, Database):
            return self._filler.filled(database)
        fillings, filled = self._filler.fillings(database), X.copy()
        places = {name: at for at, name in enumerate(database.reading.columns)}
        for filling in fillings:
            at, values = places[filling.column], [self._values[label] for label in filling.labels]
            if database.reading.missing and database.reading.roles[filling.column] == "category":
                filling = _blanks_only(filling, _column(X, at))
            if isinstance(X, pd.DataFrame):
                filled.isetitem(at, _filled_column(X.iloc[:, at], filling, values))
            else:
                filled = filled.astype(_dtype_for(filled.dtype, values), copy=False)
                filled[filling.rows, at] = _cells(filling, values)
        return filled

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        """Each row of an array must stay in its place, so the first is never a header."""
        return super()._read(
            X, options | {"header": False} if isinstance(X, np.ndarray) else options
        )


def _as_table(X: Any) -> Any:
    """`X` as a pandas frame, an array or a `Database`."""
    if issparse(X):
        raise TypeError("a sparse matrix has no missing cells; pass a dense array or a data frame")
    if isinstance(X, str | os.PathLike):
        raise KrimpError("pass a data frame, not a path; the command krimp fill fills in a file")
    if isinstance(X, pd.DataFrame | Database | np.ndarray):
        return X
    if hasattr(X, "to_pandas"):
        return X.to_pandas()
    if hasattr(X, "__array__"):
        return np.asarray(X)
    rows = list(X) if isinstance(X, Iterator) else X
    if len(rows) and isinstance(rows[0], Mapping):
        return pd.DataFrame(rows)
    cells = np.array(rows, object)
    are_numbers = pd.api.types.infer_dtype(cells.ravel(), skipna=False) in _NUMBERS
    return np.array(rows) if are_numbers else cells


def _values(X: Any, database: Database) -> dict[str, Any]:
    """For each item of a column, a value of the type that the column has in `X`."""
    reading, values = database.reading, {}
    places = {name: at for at, name in enumerate(reading.columns)}

    @cache
    def cells(name: str) -> Any:
        return _column(X, places[name])

    for label, row in first_rows(database).items():
        if not (cell := reading.cell_of(label)):
            continue
        name, text = cell[0], reading.typical(label) or ""
        if isinstance(X, Database):
            values[label] = _number(text, reading) if reading.roles[name] == "number" else text
        elif label not in reading.medians:
            values[label] = cells(name)[row]
        else:
            values[label] = text if isinstance(cells(name)[row], str) else _number(text, reading)
    return values


def _number(text: str, reading: Reading) -> Any:
    value = numbers.value(text, bool(reading.decimal_comma) and reading.source == "text")
    return text if isnan(value) else int(value) if value.is_integer() else value


def _column(X: Any, at: int) -> Any:
    return X.iloc[:, at].array if isinstance(X, pd.DataFrame) else X[:, at]


def _blanks_only(filling: Filling, cells: Any) -> Filling:
    """Frames have their own missing values, so a category called NA may be North America."""
    is_blank = np.array([not cell_label(cell) for cell in cells[filling.rows]], bool)
    return filling._replace(rows=filling.rows[is_blank], choices=filling.choices[is_blank])


def _cells(filling: Filling, values: list[Any]) -> NDArray[np.object_]:
    return np.fromiter(values, object, len(values))[filling.choices]  # A value may be a list.


def _filled_column(column: Any, filling: Filling, values: list[Any]) -> Any:
    """Only a type that cannot hold the values, as that of a column of NaN alone, is widened."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM":
        filled = column.to_numpy().astype(_dtype_for(column.dtype, values))
    elif isinstance(column.dtype, pd.SparseDtype):
        return _filled_column(column.sparse.to_dense(), filling, values).astype(column.dtype)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        filled = column.array.add_categories([v for v in values if v not in column.cat.categories])
    else:
        filled = column.array.copy()
    cells = _cells(filling, values)
    try:
        filled[filling.rows] = cells
    except (TypeError, ValueError):
        filled = np.array(filled, object)
        filled[filling.rows] = cells
    return pd.Series(filled, column.index, dtype=filled.dtype, copy=False)


def _dtype_for(dtype: np.dtype[Any], values: list[Any]) -> np.dtype[Any]:
    if dtype.kind == "U":
        return np.result_type(dtype, np.array(values, str))
    kind = Real if dtype.kind == "f" else Integral
    are_numbers = all(isinstance(v, kind) and not isinstance(v, bool) for v in values)
    return dtype if dtype.kind in "fi" and are_numbers else np.dtype(object)
