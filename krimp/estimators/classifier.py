"""Classification by compression: a code table per class, and the shortest code wins."""

from collections.abc import Iterator
from math import log
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import log_softmax
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, column_or_1d

from krimp.api import Candidates
from krimp.arrays import Floats
from krimp.codetable import CodeTable
from krimp.covers import labelled_covers
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.estimators.base import CodeTableEstimator
from krimp.scoring import score
from krimp.settings import MinSupport, check_max_seconds, is_integer

# "auto" uses Krimp while the rows together have at most this many subsets.
FEW_SUBSETS = 10_000_000


class KrimpClassifier(ClassifierMixin, CodeTableEstimator):  # type: ignore[misc]
    """Give each row the class whose code table writes it in the fewest bits.

    Args:
        min_support: None for Slim; for Krimp, a number of rows or a share of each class. "auto"
            is Slim, unless rows are so short that Krimp can try every itemset that occurs twice.
        prune: off by default, as the patterns that it drops still help to tell new rows apart.
        max_seconds: for the whole fit; each class gets an equal part.
        candidates, item_order, threads, layout, bins: as for `Krimp`.

    Attributes:
        classes_: the class labels, sorted.
        tables_: the `CodeTable` of each class, in the same order.

    >>> rows = [["bread", "butter"], ["beer", "crisps"]] * 5
    >>> classifier = KrimpClassifier(min_support=2).fit(rows, ["morning", "evening"] * 5)
    >>> classifier.predict([["butter", "bread"], ["beer", "crisps", "olives"]]).tolist()
    ['morning', 'evening']
    """

    classes_: NDArray[Any]
    tables_: list[CodeTable]

    def __init__(
        self,
        min_support: MinSupport | None = "auto",
        *,
        candidates: Candidates | None = None,
        prune: bool = False,
        item_order: str | int = "frequent",
        max_seconds: float | None = None,
        threads: int | None = None,
        layout: str | None = None,
        bins: int = 5,
    ) -> None:
        self.min_support = min_support
        self.candidates = candidates
        self.prune = prune
        self.item_order = item_order
        self.max_seconds = max_seconds
        self.threads = threads
        self.layout = layout
        self.bins = bins

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tables_")

    def fit(self, X: Any, y: Any) -> Self:
        """Find a code table for the rows of each class. All tables share the items of `X`."""
        check_max_seconds(self.max_seconds)
        database = self._read_training(X)
        self.classes_, class_of = np.unique(_targets(y, len(database)), return_inverse=True)
        min_support = self._min_support(database)
        seconds = self.max_seconds and self.max_seconds / len(self.classes_)
        classes = (database.take(np.flatnonzero(class_of == i)) for i in range(len(self.classes_)))
        self.tables_ = [
            self._compress(
                rows,
                min_support=_at_most(min_support, len(rows)),
                max_seconds=seconds,
                objective="total",
            )
            for rows in classes
        ]
        return self

    def code_lengths(self, X: Any) -> Floats:
        """Each row's length in bits under each class's table, as (rows, classes)."""
        database = self._read_new(X)
        return np.column_stack([score(table, database) for table in self.tables_])

    def predict(self, X: Any) -> NDArray[Any]:
        """The class with the shortest code; on a tie, the first of `classes_`."""
        shortest = self.predict_log_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[shortest])

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural logarithm of `predict_proba`."""
        return np.asarray(log_softmax(-log(2) * self.code_lengths(X), axis=1))

    def predict_proba(self, X: Any) -> Floats:
        """Probabilities in proportion to 2 ** -bits. No class is favoured for being frequent."""
        return np.exp(self.predict_log_proba(X))

    def explain(self, X: Any) -> pd.DataFrame:
        """The patterns behind each decision: a line per `row`, `class` and `pattern` of its cover.

        A row's lines start with the predicted class. `usage` is how many training rows of the
        class took the pattern, and its `bits` add up to the class's `total_bits`.
        """
        database = self._read_new(X)
        lines = [
            (row, name, total, pattern, usage, bits)
            for name, table in zip(self.classes_.tolist(), self.tables_, strict=True)
            for row, total, pattern, usage, bits in _itemise(table, database)
        ]
        columns = ["row", "class", "total_bits", "pattern", "usage", "bits"]
        return pd.DataFrame(lines, columns=columns).sort_values(
            ["row", "total_bits"], ignore_index=True
        )

    def _min_support(self, database: Database) -> MinSupport | None:
        """Slim can settle on one way to group the columns, and miss the patterns across it."""
        if self.min_support != "auto":
            return self.min_support
        subsets = np.exp2(np.minimum(np.diff(database.starts), 64)).sum()
        return 2 if self.candidates is None and subsets <= FEW_SUBSETS else None


def _at_most(min_support: Any, rows: int) -> Any:
    """One small class should not make the whole fit fail."""
    return min(min_support, rows) if is_integer(min_support) else min_support


def _itemise(
    table: CodeTable, database: Database
) -> Iterator[tuple[int, float, tuple[str, ...], int, float]]:
    code, scores = table.code.smoothed(), score(table, database)
    known = {
        e.items: (e.usage, bits) for e, bits in zip(table.elements, code.elements, strict=True)
    }
    for row, cover in enumerate(labelled_covers(table, database)):
        for pattern in cover:
            yield row, scores[row], pattern, *known.get(pattern, (0, code.escape))


def _targets(y: Any, rows: int) -> NDArray[Any]:
    if y is None:
        raise KrimpError("KrimpClassifier requires y to be passed, but the target y is None")
    targets = np.asarray(column_or_1d(y, warn=True))
    assert_all_finite(targets, input_name="y")
    check_classification_targets(targets)
    if len(targets) != rows:
        raise KrimpError(f"X has {rows:,} rows, but y has {len(targets):,} labels")
    return targets
