"""`sample_weight`: a weight says how often a row occurs, so the row is repeated."""

import os
from operator import length_hint
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing

from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database

# The repeated rows take about 150 bytes each, and 15 more for each cell or item.
MOST_ROWS = 10_000_000
MOST_CELLS = 100_000_000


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
