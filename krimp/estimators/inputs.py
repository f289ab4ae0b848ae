"""scikit-learn's conventions for `X`, applied before the package's reader sees it."""

import math
import warnings
from collections.abc import Hashable
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils import check_array

from krimp.errors import KrimpError
from krimp.reading.grid import SAMPLE_ROWS
from krimp.reading.labels import label


def prepare(X: Any, layout: str | None) -> tuple[Any, str | None]:
    """`X`, as an array if it stands for one, and its layout; None leaves that to the reader."""
    if layout == "pairs":
        raise KrimpError(
            "an estimator needs a row of X per transaction; "
            "convert pairs with list(krimp.read(X, layout='pairs'))"
        )
    if issparse(X):
        return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False), layout
    if isinstance(X, list | tuple):
        return _prepare_rows(X, layout)
    if hasattr(X, "columns") or not hasattr(X, "__array__") or np.ma.isMaskedArray(X):
        return X, layout
    array = np.asarray(X)
    if array.ndim == 1 and array.dtype == object:  # A column of baskets.
        return X, layout
    array = _checked(array)
    return array, layout or _layout_of_array(array)


def has_columns(X: Any, layout: str) -> bool:
    """Whether `X` has features in scikit-learn's sense. Baskets do not."""
    return layout != "baskets" and len(getattr(X, "shape", ())) == 2


def _prepare_rows(rows: Any, layout: str | None) -> tuple[Any, str | None]:
    """Lists are baskets, unless they are equally long and their values rule that out."""
    if layout == "baskets" or not _is_rectangular(rows):
        return rows, layout
    sample = [list(row) for row in rows[:SAMPLE_ROWS]]
    if layout is None and not _are_flags(sample):
        if not (_has_fractions(sample) or _repeating(sample) > 0.5):
            return rows, None
        layout = "table"
    are_numbers = all(isinstance(cell, Number | np.bool_) for row in sample for cell in row)
    if are_numbers and (layout != "onehot" or _are_flags(sample)):
        return _checked(np.asarray(rows)), layout
    return rows, layout


def _layout_of_array(array: NDArray[Any]) -> str | None:
    """A table, unless its cells could be flags or item ids."""
    sample = array[:SAMPLE_ROWS].tolist()
    if _are_flags(sample):
        return None
    repeating = _repeating(sample)
    if _has_fractions(sample) or repeating > 0.5:
        return "table"
    if repeating and array.dtype.kind in "iuf":
        warnings.warn(
            "X is read as a table, as some rows hold a value twice; pass layout='table' to "
            "confirm that, or layout='baskets' if each row lists item ids",
            stacklevel=2,
        )
        return "table"
    return None


def _checked(array: NDArray[Any]) -> NDArray[Any]:
    if array.dtype == object and not all(isinstance(cell, Hashable) for cell in array.flat):
        raise TypeError(
            "each cell of the X argument must be a string or a number; "
            "if a column holds the baskets, pass that column alone"
        )
    return np.asarray(check_array(array, dtype=None, ensure_all_finite=False))


def _is_rectangular(rows: Any) -> bool:
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        return False
    return len({len(row) for row in rows}) == 1 and len(rows[0]) > 0


def _are_flags(rows: list[list[Any]]) -> bool:
    return all(isinstance(c, Number | np.bool_) and c in (0, 1) for row in rows for c in row)


def _has_fractions(rows: list[list[Any]]) -> bool:
    floats = (cell for row in rows for cell in row if isinstance(cell, float | np.floating))
    return any(math.isfinite(cell) and not cell.is_integer() for cell in floats)


def _repeating(rows: list[list[Any]]) -> float:
    """The share of rows that hold a value twice, which a basket has no reason to."""
    padding = ("", "0", "-1")
    values = [[text for text in map(label, row) if text not in padding] for row in rows]
    return sum(len(set(row)) < len(row) for row in values) / len(rows)
