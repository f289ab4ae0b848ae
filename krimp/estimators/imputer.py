"""Fill in missing cells by the rules."""

import os
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.exceptions import ConvergenceWarning

from krimp.answers.binned import plain_number
from krimp.answers.filling.filler import Filler, Filling, example_rows, fit_rules
from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.labels import cell_label
from krimp.estimators.base import ReadingEstimator
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read
from krimp.ruleset import RuleSet

_NUMBERS = ("integer", "floating", "mixed-integer-float")


@dataclass(eq=False, repr=False, kw_only=True)
class KrimpImputer(OneToOneFeatureMixin, TransformerMixin, ReadingEstimator):  # type: ignore[misc]
    """Fill in a table's missing cells by the rules that compress it.

    A category gets its likeliest value, and a binned number its expected one. Known cells, the
    index and the dtypes stay as they are.

    Args:
        effort: above 0, the search for rules may work longer on large data.
        max_seconds, threads, bins: as for `Krimp`; `max_seconds` is for the whole fit.

    Attributes:
        tables_: a `RuleSet` for each order of the columns.

    >>> orders = pd.DataFrame({"drink": ["tea", "beer"] * 20, "snack": ["cake", "crisps"] * 20})
    >>> KrimpImputer().fit(orders).transform(pd.DataFrame({"drink": ["beer"], "snack": [None]}))
      drink   snack
    0  beer  crisps
    """

    effort: float = 0.0
    max_seconds: float | None = None
    threads: int | None = None
    bins: int = 5

    layout = "table"

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = False
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    @cached_property
    def _filler(self) -> Filler:
        return Filler(self.tables_)

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Find the rules of `X`, which may have gaps itself. `y` is ignored."""
        X, database, _ = self._read_training(_as_table(X), sample_weight)
        found = fit_rules(database, self.effort, self.max_seconds, self.threads, progress=False)
        if not found[-1].finished:
            warnings.warn("the search ran into max_seconds", ConvergenceWarning, stacklevel=2)
        self._filler = Filler(tables := list(map(RuleSet.of, found)))
        self.tables_, self._values = tables, _values(X, database)
        self._means = _means(X) if _is_numeric(X) else None
        return self

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:
        """`fit`, then `transform`."""
        X = _as_table(X)
        return self.fit(X, y, sample_weight).transform(X)

    def transform(self, X: Any) -> Any:
        """A copy of `X` with its gaps filled. Unless it is all numbers, some blanks may stay."""
        X = _as_table(X)
        database, is_numeric = self._read_new(X), _is_numeric(X)
        # Few steps of a pipeline take NaN for a number, so only skipped words stay blank.
        fillings, _ = self._filler.fillings(database, is_numeric, database.reading.numeric)
        if isinstance(X, Database):
            return self._filler.filled(database, fillings)
        filled, places = X.copy(), {name: at for at, name in enumerate(database.reading.columns)}
        for filling in fillings:
            at, rows, cells = places[filling.column], filling.rows, self._typed(filling)
            if database.reading.missing and database.reading.roles[filling.column] == "category":
                # Frames have their own missing values, so a category's NA may be North America.
                is_blank = np.array([not cell_label(cell) for cell in _column(X, at)[rows]])
                rows, cells = rows[is_blank], cells[is_blank]
            filled = _written(filled, at, rows, cells)
        means = getattr(self, "_means", None)  # An imputer that 0.2.0 stored has none.
        if is_numeric and means is not None:  # What is left are ids and empty columns.
            is_left = np.asarray(pd.isna(filled))
            for at in np.flatnonzero(is_left.any(axis=0)).tolist():
                rows = np.flatnonzero(is_left[:, at])
                filled = _written(filled, at, rows, np.full(len(rows), round(means[at]), object))
        return filled

    def _typed(self, filling: Filling) -> NDArray[np.object_]:
        """The values in the type that their column had in training."""
        as_cell: Any = None
        if bins := self._filler.binned.get(filling.column):
            is_text = any(isinstance(self._values.get(label), str) for label in bins.labels)
            as_cell = bins.text if is_text else float if bins.decimals else int
        cells = (self._values[v] if isinstance(v, str) else as_cell(v) for v in filling.values)
        return np.fromiter(cells, object, len(filling.values))  # A value may be a list.

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        """The first row of an array is never a header, and lists and categoricals are values."""
        options = options | {"header": False} if isinstance(X, np.ndarray) else options
        database = read(X, **options)
        kinds = zip(database.reading.roles.items(), getattr(X, "dtypes", ()), strict=False)
        coded = [n for (n, role), kind in kinds if role == "number" and str(kind) == "category"]
        text = [*database.reading.lists, *coded]
        return read(X, **options | {"text": text}) if text else database


def _as_table(X: Any) -> Any:
    """`X` as a pandas frame, an array or a `Database`."""
    if issparse(X):
        raise TypeError("a sparse matrix has no missing cells; pass a dense array or a data frame")
    if isinstance(X, str | os.PathLike):
        raise KrimpError("pass a data frame, not a path; the command krimp fill fills in a file")
    if isinstance(X, pd.DataFrame | Database | np.ndarray):
        return X
    if hasattr(X, "to_pandas"):
        return _exact_frame(X) if hasattr(X, "__arrow_c_stream__") else X.to_pandas()
    if hasattr(X, "__array__"):
        return np.asarray(X)
    rows = list(X) if isinstance(X, Iterator) else X
    if len(rows) and isinstance(rows[0], Mapping):
        frame, exact = pd.DataFrame(rows), pd.DataFrame(rows, dtype=object)
        is_rounded = (frame.select_dtypes(float).abs() >= 2**53).any()
        frame[is_rounded.index[is_rounded]] = exact[is_rounded.index[is_rounded]]
        return frame
    cells = np.array(rows, object)
    are_numbers = pd.api.types.infer_dtype(cells.ravel(), skipna=False) in _NUMBERS
    return np.array(rows) if are_numbers else cells


def _exact_frame(X: Any) -> Any:
    """NumPy's types would turn dates into times, and whole numbers with gaps into floats."""
    import pyarrow as pa

    def exact(kind: Any) -> Any:
        return pd.ArrowDtype(kind) if pa.types.is_integer(kind) or pa.types.is_date(kind) else None

    return pa.table(X).to_pandas(types_mapper=exact)


def _is_numeric(X: Any) -> bool:
    if isinstance(X, Database):
        return False
    return all(kind.kind in "fiub" for kind in (X.dtypes if hasattr(X, "dtypes") else [X.dtype]))


def _means(X: Any) -> Floats:
    """Each column's mean, or 0. The numbers are divided first, as their sum may overflow."""
    finite = pd.DataFrame(X).astype(float).replace([np.inf, -np.inf], np.nan)
    return np.asarray((finite / finite.count()).sum(), float)


def _values(X: Any, database: Database) -> dict[str, Any]:
    """For each item of a column, a value of the type that the column has in `X`."""
    reading, values = database.reading, {}
    for name, examples in example_rows(database, reading).items():
        if isinstance(X, Database):
            for label in examples:
                text = reading.typical(label) or ""
                values[label] = plain_number(text, reading) if name in reading.numeric else text
        else:
            cells = _column(X, reading.columns.index(name))
            values |= {label: cells[row] for label, row in examples.items()}
    return values


def _column(X: Any, at: int) -> Any:
    return X.iloc[:, at].array if isinstance(X, pd.DataFrame) else X[:, at]


def _written(table: Any, at: int, rows: Int64s, cells: NDArray[np.object_]) -> Any:
    """The table, changed in place unless it is an array whose type must be widened."""
    if isinstance(table, pd.DataFrame):
        table.isetitem(at, _filled_column(table.iloc[:, at], rows, cells))
    else:
        table = table.astype(_dtype_for(table.dtype, cells), copy=False)
        table[rows, at] = cells
    return table


def _filled_column(column: Any, rows: Int64s, cells: NDArray[np.object_]) -> Any:
    """Only a type that cannot hold the values, as that of a column of NaN alone, is widened."""
    if isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM":
        filled = column.to_numpy().astype(_dtype_for(column.dtype, cells))
    elif isinstance(column.dtype, pd.SparseDtype):
        return _filled_column(column.sparse.to_dense(), rows, cells).astype(column.dtype)
    elif isinstance(column.dtype, pd.CategoricalDtype):
        new = [value for value in dict.fromkeys(cells) if value not in column.cat.categories]
        filled = column.array.add_categories(new)
    else:
        filled = column.array.copy()
    try:
        filled[rows] = cells
    except (TypeError, ValueError):
        filled = np.array(filled, object)
        filled[rows] = cells
    return pd.Series(filled, column.index, dtype=filled.dtype, copy=False)


def _dtype_for(dtype: np.dtype[Any], cells: NDArray[np.object_]) -> np.dtype[Any]:
    if dtype.kind == "U":
        return np.result_type(dtype, cells.astype(str))
    kind = Real if dtype.kind == "f" else Integral
    are_numbers = all(t is not bool and issubclass(t, kind) for t in set(map(type, cells)))
    return dtype if dtype.kind in "fi" and are_numbers else np.dtype(object)
