"""Classification by compression: a code table per class, and the shortest code wins."""

from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import assert_all_finite, column_or_1d

from krimp.answers.classifying import Coders, calibrate, classes_of, log_chances
from krimp.answers.decisions import decisions_frame
from krimp.api.patterns import Candidates
from krimp.base.arrays import Floats
from krimp.base.errors import KrimpError
from krimp.base.settings import MinSupport, check_effort, check_max_seconds, is_integer
from krimp.codetable import CodeTable
from krimp.data.database import Database
from krimp.estimators.base import CodeTableEstimator

# "auto" uses Krimp while the rows together have at most this many subsets.
FEW_SUBSETS = 10_000_000
# The last few bits of a table under the evidence code make no difference to the classes.
SHARE_OF_EFFORT = 0.25


class KrimpClassifier(ClassifierMixin, CodeTableEstimator):  # type: ignore[misc]
    """Give each row the class whose code tables write it in the fewest bits.

    Each class gets a table under the talk's code and one under the evidence code. Their lengths
    add up, and are weighed against independent columns and the sizes of the classes.

    Args:
        min_support: for the talk's code. None for Slim; for Krimp, a number of rows or a share of
            each class. "auto" is Slim, unless rows are so short that Krimp can try every itemset
            that occurs twice.
        prune: for the talk's code; off, as the patterns that it drops still tell new rows apart.
        max_seconds: for the whole fit; each search gets an equal part.
        candidates, item_order, effort, threads, layout, bins: as for `Krimp`.

    Attributes:
        classes_: the class labels, sorted.
        tables_, evidence_tables_: each class's `CodeTable` under either code, in the same order.
        weights_: what both codes, independent columns and the class sizes alone count for.

    >>> rows = [["bread", "butter"], ["beer", "crisps"]] * 5
    >>> classifier = KrimpClassifier(min_support=2).fit(rows, ["morning", "evening"] * 5)
    >>> classifier.predict([["butter", "bread"], ["beer", "crisps", "olives"]]).tolist()
    ['morning', 'evening']
    """

    classes_: NDArray[Any]
    tables_: list[CodeTable]
    evidence_tables_: list[CodeTable]
    weights_: Floats

    def __init__(
        self,
        min_support: MinSupport | None = "auto",
        *,
        candidates: Candidates | None = None,
        prune: bool = False,
        item_order: str | int = "frequent",
        effort: float = 1.0,
        max_seconds: float | None = None,
        threads: int | None = None,
        layout: str | None = None,
        bins: int = 5,
    ) -> None:
        self.min_support = min_support
        self.candidates = candidates
        self.prune = prune
        self.item_order = item_order
        self.effort = effort
        self.max_seconds = max_seconds
        self.threads = threads
        self.layout = layout
        self.bins = bins

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "tables_")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_coders"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "tables_" in state:
            if "weights_" not in state:  # Stored with the talk's code alone, it goes by that.
                self.evidence_tables_, self.weights_ = [], np.array([1.0, 0, 0])
            self._coders = Coders.of(self.tables_, self.evidence_tables_)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the code tables of each class. A weight counts how often a row occurs."""
        check_max_seconds(self.max_seconds)
        check_effort(self.effort)
        _, database, counts = self._read_training(X, sample_weight)
        targets = _targets(y, len(database if counts is None else counts))
        targets = targets if counts is None else targets.repeat(counts)
        self.classes_, class_of = np.unique(targets, return_inverse=True)
        min_support = self._min_support(database)
        seconds = self.max_seconds and self.max_seconds / (2 * len(self.classes_))
        compress = partial(self._compress, max_seconds=seconds)
        growth = {"min_support": None, "candidates": None, "prune": True}
        talk, evidence, effort = [], [], SHARE_OF_EFFORT * self.effort
        for rows in classes_of(database, class_of):
            least = _at_most(min_support, len(rows))
            talk.append(compress(rows, objective="total", min_support=least))
            evidence.append(compress(rows, objective="evidence", effort=effort, **growth))
        self._coders = Coders.of(talk, evidence)
        self.weights_ = calibrate(self._coders.own_signs(database, class_of), class_of)
        self.tables_, self.evidence_tables_ = talk, evidence
        return self

    def code_lengths(self, X: Any) -> Floats:
        """Each row's length in bits under each class's two tables, as (rows, classes)."""
        database = self._read_new(X)
        return self._coders.lengths(database)

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class; on a tie, the first of `classes_`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural logarithm of `predict_proba`."""
        database = self._read_new(X)
        return log_chances(self._coders.signs(database), self.weights_)

    def predict_proba(self, X: Any) -> Floats:
        """Each class's probability, calibrated on the training rows."""
        return np.exp(self.predict_log_proba(X))

    def explain(self, X: Any) -> pd.DataFrame:
        """The patterns behind each decision: a line per `row`, `class`, `code` and `pattern`.

        A row's lines start with the predicted class. `usage` is how many training rows of the
        class took the pattern, and its `bits` add up to the class's `total_bits`. The empty
        pattern stands for all that the row lacks, which the evidence code writes too.
        """
        database = self._read_new(X)
        return decisions_frame(self._coders, self.weights_, self.classes_, database)

    def _min_support(self, database: Database) -> MinSupport | None:
        """Slim can settle on one way to group the columns, and miss the patterns across it."""
        if self.min_support != "auto":
            return self.min_support
        subsets = np.exp2(np.minimum(np.diff(database.starts), 64)).sum()
        return 2 if self.candidates is None and subsets <= FEW_SUBSETS else None


def _at_most(min_support: Any, rows: int) -> Any:
    """One small class should not make the whole fit fail."""
    return min(min_support, rows) if is_integer(min_support) else min_support


def _targets(y: Any, rows: int) -> NDArray[Any]:
    if y is None:
        raise KrimpError("KrimpClassifier requires y to be passed, but the target y is None")
    targets = np.asarray(column_or_1d(y, warn=True))
    assert_all_finite(targets, input_name="y")
    check_classification_targets(targets)
    if len(targets) != rows:
        raise KrimpError(f"X has {rows:,} rows, but y has {len(targets):,} labels")
    return targets
