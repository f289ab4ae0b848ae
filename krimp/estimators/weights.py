"""`sample_weight`: a weight says how often a row occurs, so the row is repeated."""

import os
from typing import Any

import numpy as np
from scipy.sparse import issparse
from sklearn.utils import _safe_indexing

from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError

MOST_ROWS = 50_000_000


def repeated(X: Any, sample_weight: Any) -> tuple[Any, Int64s]:
    """`X` with each row as often as its weight says, and the weights as integers."""
    if isinstance(X, str | os.PathLike):
        raise KrimpError("with sample_weight, pass krimp.read(path) as X")
    X = X.tocsr() if issparse(X) else X if hasattr(X, "shape") else list(X)
    counts = _counts(sample_weight, X.shape[0] if hasattr(X, "shape") else len(X))
    return _safe_indexing(X, np.repeat(np.arange(len(counts)), counts)), counts


def _counts(sample_weight: Any, rows: int) -> Int64s:
    weights = np.asarray(sample_weight, float)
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
    if weights.sum() > MOST_ROWS:
        raise KrimpError(
            f"sample_weight adds up to {weights.sum():,.0f} rows; the limit is {MOST_ROWS:,}"
        )
    return weights.astype(np.int64)
