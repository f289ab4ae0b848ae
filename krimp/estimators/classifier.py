"""Classification by compression: a code table per class, and the shortest code wins."""

from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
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
from krimp.base.settings import MinSupport, check_limits, is_integer
from krimp.data.database import Database
from krimp.estimators.base import CodeTableEstimator

# "auto" uses Krimp while the rows together have at most this many subsets.
FEW_SUBSETS = 10_000_000
# The last few bits of a table under the evidence code make no difference to the classes.
SHARE_OF_EFFORT = 0.25


@dataclass(eq=False, repr=False)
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

    min_support: MinSupport | None = "auto"
    _: KW_ONLY
    candidates: Candidates | None = None
    prune: bool = False
    item_order: str | int = "frequent"

    def __setstate__(self, state: dict[str, Any]) -> None:
        """One that was stored with the talk's code alone goes by that."""
        talk_alone = {"evidence_tables_": [], "weights_": np.array([1.0, 0, 0])}
        super().__setstate__(talk_alone | state if "tables_" in state else state)

    @cached_property
    def _coders(self) -> Coders:
        return Coders(self.tables_, self.evidence_tables_)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Find the code tables of each class. A weight counts how often a row occurs."""
        check_limits(self.effort, self.max_seconds)
        _, database, counts = self._read_training(X, sample_weight)
        targets = _targets(y, len(database if counts is None else counts))
        targets = targets if counts is None else targets.repeat(counts)
        classes, class_of = np.unique(targets, return_inverse=True)
        min_support: Any = self._min_support(database)
        seconds = self.max_seconds and self.max_seconds / (2 * len(classes))
        compress = partial(self._compress, max_seconds=seconds)
        growth = {"min_support": None, "candidates": None, "prune": True}
        talk, evidence, effort = [], [], SHARE_OF_EFFORT * self.effort
        for rows in classes_of(database, class_of):
            # One small class should not make the whole fit fail.
            least = min(min_support, len(rows)) if is_integer(min_support) else min_support
            talk.append(compress(rows, objective="total", min_support=least))
            evidence.append(compress(rows, objective="evidence", effort=effort, **growth))
        self._coders = Coders(talk, evidence)
        signs = self._coders.signs(self._coders.own_bits(database, class_of))
        self.weights_ = calibrate(signs, class_of)
        self.classes_, self.tables_, self.evidence_tables_ = classes, talk, evidence
        return self

    def code_lengths(self, X: Any) -> Floats:
        """Each row's length in bits under each class's two tables, as (rows, classes)."""
        database = self._read_new(X)
        return np.asarray(self._coders.bits(database, 2).sum(axis=0))

    def predict(self, X: Any) -> NDArray[Any]:
        """The likeliest class; on a tie, the first of `classes_`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[likeliest])

    def predict_log_proba(self, X: Any) -> Floats:
        """The natural logarithm of `predict_proba`."""
        database = self._read_new(X)
        return log_chances(self._coders.signs(self._coders.bits(database)), self.weights_)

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


def _targets(y: Any, rows: int) -> NDArray[Any]:
    if y is None:
        raise KrimpError("KrimpClassifier requires y to be passed, but the target y is None")
    targets = np.asarray(column_or_1d(y, warn=True))
    assert_all_finite(targets, input_name="y")
    check_classification_targets(targets)
    if len(targets) != rows:
        raise KrimpError(f"X has {rows:,} rows, but y has {len(targets):,} labels")
    return targets
