"""Outliers: the rows that take the most bits."""

from collections.abc import Iterator
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin

from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN
from krimp.codetable import CodeTable
from krimp.data.database import Database
from krimp.estimators.base import CodeTableEstimator
from krimp.model.scoring import score
from krimp.reading.items import database_of
from krimp.reading.outlier_bins import by_ranges
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read_sheet

# By Cantelli's inequality, at most a tenth of any data is this many deviations above its mean.
DEVIATIONS = 3


class KrimpOutliers(OutlierMixin, CodeTableEstimator):  # type: ignore[misc]
    """Find the rows that the data's patterns and frequencies explain worst.

    Args:
        contamination: the share of the training rows, up to 0.5, that `predict` calls outliers.
            "auto" takes those that are more than three standard deviations longer than the mean.
        bins: equally wide bins for each numeric column; far-out values get further ones.
        effort, max_seconds, threads, layout: as for `Krimp`.

    Attributes:
        table_: the `CodeTable`, whose `explain` says why a row is long.
        offset_: `decision_function` is `score_samples` less this.

    >>> rows = [["bread", "butter"]] * 30 + [["beer", "crisps"]] * 20
    >>> KrimpOutliers().fit(rows + [["bread"]]).predict([rows[0], ["beer", "butter"]]).tolist()
    [1, -1]
    """

    table_: CodeTable
    offset_: float

    def __init__(
        self,
        *,
        contamination: float | str = "auto",
        effort: float = 1.0,
        max_seconds: float | None = None,
        threads: int | None = None,
        layout: str | None = None,
        bins: int = 5,
    ) -> None:
        self.contamination = contamination
        self.effort = effort
        self.max_seconds = max_seconds
        self.threads = threads
        self.layout = layout
        self.bins = bins

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "offset_")

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Find the code table of `X`. `y` is ignored; a weight counts how often a row occurs."""
        share: Any = self.contamination
        if share != "auto" and not (isinstance(share, Real) and 0 < float(share) <= 0.5):
            raise KrimpError(f"contamination must be 'auto' or in (0, 0.5], not {share!r}")
        database = self._read_training(X, sample_weight).database
        self.table_ = self._compress(database)
        scores = -score(self.table_, database)
        if share == "auto":
            self.offset_ = float(scores.mean() - DEVIATIONS * scores.std() - MARGIN)
        else:
            self.offset_ = float(np.percentile(scores, 100 * share))
        return self

    def fit_predict(self, X: Any, y: object = None, sample_weight: Any = None) -> Int64s:
        """`fit`, then `predict`."""
        X = list(X) if isinstance(X, Iterator) else X
        return self.fit(X, y, sample_weight).predict(X)

    def score_samples(self, X: Any) -> Floats:
        """Minus each row's length in bits: the lower, the more unusual the row."""
        database = self._read_new(X)
        return -score(self.table_, database)

    def decision_function(self, X: Any) -> Floats:
        """By how many bits each row is shorter than the limit; negative for outliers."""
        return self.score_samples(X) - self.offset_

    def predict(self, X: Any) -> Int64s:
        """-1 for each outlier, and 1 for any other row."""
        return np.where(self.decision_function(X) < 0, -1, 1)

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        if isinstance(X, Database):
            return super()._read(X, options)
        sheet = read_sheet(X, **options)
        if not sheet.database.reading.edges:
            return sheet.database
        return database_of(sheet.body, by_ranges(sheet, self.bins))[0]
