"""scikit-learn's conventions for `X` and `sample_weight`, applied before the data is read."""

import os
from collections.abc import Hashable
from numbers import Number
from operator import length_hint
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing, check_array

from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database

# Repeated rows take about 150 bytes each, and 15 more for each cell or item.
MOST_ROWS = 10_000_000
MOST_CELLS = 100_000_000


def checked_array(X: Any) -> Any:
    """`X` as it is or, if it is an array, checked and converted as scikit-learn would."""
    if issparse(X):
        return check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False)
    if hasattr(X, "columns") or not hasattr(X, "__array__") or np.ma.isMaskedArray(X):
        return X
    array = np.asarray(X)
    if array.ndim == 1 and array.dtype == object:  # A column of baskets.
        return X
    if array.dtype == object and not all(isinstance(cell, Hashable) for cell in array.flat):
        raise TypeError(
            "each cell of the X argument must be a string or a number; "
            "if a column holds the baskets, pass that column alone"
        )
    return np.asarray(check_array(array, dtype=None, ensure_all_finite=False))


def holds_measurements(X: Any) -> bool:
    """Whether `X` is a table of floats that the reader might take for baskets of item ids.

    It is if it has just one or two columns, or a row that would name one id again and again.
    """
    if isinstance(X, np.ndarray):
        return X.dtype.kind == "f" and X.shape[1:] in ((1,), (2,))
    if not isinstance(X, list) or not all(isinstance(row, list) for row in X):
        return False
    if len(set(map(len, X))) != 1 or not all(type(cell) is float for row in X for cell in row):
        return False
    return len(X[0]) <= 2 or any(min(row) == max(row) > 1 for row in X)


def has_features(X: Any, layout: str) -> bool:
    """Whether `X` has features in scikit-learn's sense. Baskets do not."""
    if layout == "table" and isinstance(X, list | tuple):
        first = X[0] if X and isinstance(X[0], list | tuple) else ()
        return bool(first) and all(isinstance(cell, Number) for cell in first)
    return layout != "baskets" and len(getattr(X, "shape", ())) == 2


def repeated(X: Any, sample_weight: Any) -> tuple[Any, Int64s]:
    """`X` with each row as often as its weight says, and the weights as integers."""
    if isinstance(X, str | os.PathLike):
        raise KrimpError("with sample_weight, pass krimp.read(path) as X")
    X = X.tocsr() if issparse(X) else X if hasattr(X, "shape") else list(X)
    counts = _counts(sample_weight, _widths(X))
    return _safe_indexing(X, np.repeat(np.arange(len(counts)), counts)), counts


def _widths(X: Any) -> Int64s:
    """How many cells or items each row has."""
    if isinstance(X, Database) or issparse(X):
        return np.diff(X.starts if isinstance(X, Database) else X.indptr)
    if len(getattr(X, "shape", ())) == 2:
        return np.full(X.shape[0], X.shape[1])
    return np.fromiter(map(length_hint, X), np.int64)


def _counts(sample_weight: Any, widths: Int64s) -> Int64s:
    weights, rows = np.asarray(sample_weight, float), len(widths)
    weights = np.full(rows, weights) if weights.ndim == 0 else weights
    if weights.shape != (rows,):
        raise KrimpError(f"X has {rows:,} rows, but sample_weight has the shape {weights.shape}")
    if not (is_count := (weights >= 0) & (weights == weights.round())).all():
        raise KrimpError(
            "sample_weight counts how often each row occurs, so it must hold whole numbers from 0, "
            f"not {weights[~is_count][0]:g}; other weights would make up evidence, or hide it"
        )
    if not weights.any():
        raise KrimpError("every sample_weight is zero, so there are no rows")
    for what, each, most in (("rows", np.ones(rows), MOST_ROWS), ("cells", widths, MOST_CELLS)):
        if weights @ each > max(most, each.sum()):
            raise KrimpError(
                f"sample_weight repeats X to {weights @ each:,.0f} {what}, and the limit is "
                f"{most:,}; divide the weights by a common number and round them"
            )
    return weights.astype(np.int64)
