"""Segments: the kinds of rows that there are."""

from dataclasses import KW_ONLY, dataclass
from math import nan
from typing import Any, Self

from pandas import DataFrame
from sklearn.base import ClusterMixin
from sklearn.utils.validation import check_is_fitted

from krimp.answers.blanks import with_written_noes
from krimp.answers.segments.segmentation import Trait, find_segments
from krimp.base.arrays import Int64s
from krimp.data.database import Database
from krimp.estimators.base import ReadingEstimator
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read_sheet


@dataclass(eq=False, repr=False)
class KrimpSegments(ClusterMixin, ReadingEstimator):  # type: ignore[misc]
    """Sort rows into the segments that describe them in the fewest bits.

    Args:
        count: how many segments to find, up to 20. By default, the best number from 1 to 8.
        layout, bins: as for `Krimp`.

    Attributes:
        labels_: each row's segment, from 0 for the largest; -1 for a row without items.
        count_: how many segments there are.

    >>> rows = [["bread", "butter"]] * 30 + [["beer", "crisps"]] * 20
    >>> segments = KrimpSegments().fit(rows)
    >>> segments.count_, segments.predict([["beer"], ["bread", "jam"]]).tolist()
    (2, [1, 0])
    """

    count: int | None = None
    _: KW_ONLY
    layout: str | None = None
    bins: int = 5

    def fit(self, X: Any, y: object = None) -> Self:
        """Find the segments of `X`. `y` is ignored."""
        _, database, _ = self._read_training(X, None)
        self._found = find_segments(database, self.count)
        self.labels_, self.count_ = self._found.segment_of(database), len(self._found.segments)
        return self

    def predict(self, X: Any) -> Int64s:
        """The likeliest segment of each row, or -1 if it has no item that `fit` saw."""
        database = self._read_new(X)
        return self._found.segment_of(database)

    def describe(self) -> DataFrame:
        """For each `segment` its `rows`, and a line for each `item` that sets it apart.

        `inside` and `outside` are the item's shares of the segment's rows and of the other rows.
        """
        check_is_fitted(self)
        lines = [
            (number, segment.rows, *trait)
            for number, segment in enumerate(self._found.segments)
            for trait in list[Any](segment.traits) or [(None, nan, nan)]
        ]
        return DataFrame(lines, columns=["segment", "rows", *Trait._fields])

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        return with_written_noes(read_sheet(X, **options))
