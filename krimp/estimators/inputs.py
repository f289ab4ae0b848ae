"""scikit-learn's conventions for `X`, applied before the package's reader sees it."""

from collections.abc import Hashable
from numbers import Number
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import check_array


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
