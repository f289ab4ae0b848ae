"""Outliers: the rows that take more bits than others of their size."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import floor, log10
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin
from sklearn.utils.validation import check_is_fitted

from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN
from krimp.data.bins import bin_names, inner_quantiles
from krimp.data.database import Database
from krimp.estimators.base import CodeTableEstimator
from krimp.model.oddness import oddness
from krimp.model.scoring import (
    Scored,
    fence,
    half_distances,
    numbers_of,
    read_scored,
    score_with_distances,
)
from krimp.reading.items import database_of
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read_sheet

# By Cantelli's inequality, at most a tenth of any data is this many deviations above its mean.
DEVIATIONS = 3
# Among rows in the same bins, the one with numbers farther out is odder, by up to this much.
_TIE_BITS = 0.1
# Rounding a larger edge of a bin could overflow.
_LARGEST = 1.7e308


@dataclass(eq=False, repr=False, kw_only=True)
class KrimpOutliers(OutlierMixin, CodeTableEstimator):  # type: ignore[misc]
    """Find the rows that the data's patterns and frequencies explain worst.

    A row's oddness is its length in bits. A basket's is the number of standard deviations by which
    that is more than usual for baskets with as many items.

    Args:
        contamination: the share of the training rows, up to 0.5, that `predict` calls outliers.
            "auto" takes those that are more than three standard deviations odder than the mean.
        bins: equally wide bins for each numeric column, without its far-out values.
        effort, max_seconds, threads, layout: as for `Krimp`.

    Attributes:
        table_: the `CodeTable`, whose `explain` says why a row takes many bits.
        offset_: `decision_function` is `score_samples` less this.

    >>> rows = [["bread", "butter"]] * 30 + [["beer", "crisps"]] * 20
    >>> KrimpOutliers().fit(rows + [["bread"]]).predict([rows[0], ["beer", "butter"]]).tolist()
    [1, -1]
    """

    contamination: float | str = "auto"

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Find the code table of `X`. `y` is ignored; a weight counts how often a row occurs."""
        share: Any = self.contamination
        if share != "auto" and not (isinstance(share, Real) and 0 < float(share) <= 0.5):
            raise KrimpError(f"contamination must be 'auto' or in (0, 0.5], not {share!r}")
        X = list(X) if isinstance(X, Iterator) else X
        X, database, _ = self._read_training(X, sample_weight)
        self.table_ = self._compress(database)
        if share == "auto":
            # Without the bits of far-out numbers, or a single wild one would hide all others.
            scores = self._scores(Scored(database, {}))
            margin = _TIE_BITS if database.reading.edges else MARGIN
            self.offset_ = float(scores.mean() - DEVIATIONS * scores.std() - margin)
        else:
            rows = read_scored(self.table_, X if database.reading.edges else database)
            self.offset_ = _nearest_cut(self._scores(rows), share)
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Int64s:
        """`fit`, then `predict`."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X, y, sample_weight).predict(X)

    def score_samples(self, X: Any) -> Floats:
        """Minus each row's oddness: the lower, the more unusual the row."""
        check_is_fitted(self)
        return self._scores(self._read_new(X, partial(read_scored, self.table_)))

    def decision_function(self, X: Any) -> Floats:
        """By how much each row is less odd than the limit; negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> Int64s:
        """-1 for each outlier, and 1 for any other row."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        """Quantile bins are equally full, so no number in them is rare. These are equally wide."""
        sheet, edges, quantiles = read_sheet(X, **options), {}, {}
        for name, values in numbers_of(sheet, sheet.database.reading.edges).items():
            ascending = np.sort(values[~np.isnan(values)])
            edges[name] = even_edges(ascending, self.bins)
            parts = np.split(ascending, np.searchsorted(ascending, edges[name], "right"))
            for bin_name, own in zip(bin_names(edges[name]), parts, strict=True):
                if len(own) and (inner := inner_quantiles(own, ascending)):
                    quantiles[f"{name}={bin_name}"] = inner
        reading = sheet.database.reading
        even = replace(reading, edges=edges, medians={}, means={}, quantiles=quantiles)
        return database_of(sheet.body, even)[0] if edges else sheet.database

    def _scores(self, rows: Scored) -> Floats:
        bits = score_with_distances(self.table_, rows)
        for doublings in rows.doublings.values():
            bits += _TIE_BITS / len(rows.doublings) * np.exp2(doublings.clip(max=0))
        return -oddness(self.table_, rows.database, bits)


def even_edges(values: Floats, bins: int) -> tuple[float, ...]:
    """Equally wide bins for all but the far-out values, and an endless one on either side.

    Those two begin a bin's width beyond the others, so a new value just outside is not odd.

    >>> even_edges(np.array([*range(101), 1000]), 2)
    (-50.0, 50.0, 150.0)
    """
    median, far_out = fence(values, np.ones(len(values)))
    near = values[half_distances(values, median) <= far_out / 2]
    low, high = float(near.min()), float(near.max())
    width, steps = high / bins - low / bins or 1, np.arange(1, bins) / bins
    inner = low * (1 - steps) + high * steps
    edges = [low - width, *inner.tolist(), high + width]
    digits = 1 - floor(log10(width))
    return tuple(sorted({round(edge, digits) + 0.0 for edge in edges if abs(edge) <= _LARGEST}))


def _nearest_cut(scores: Floats, share: float) -> float:
    """The limit with the share of scores below it that is nearest to this. Equals stay together."""
    limit, wanted = float(np.percentile(scores, 100 * share)), share * len(scores)
    cuts = limit - MARGIN, limit + MARGIN
    return min(cuts, key=lambda cut: abs(np.count_nonzero(scores < cut) - wanted))
