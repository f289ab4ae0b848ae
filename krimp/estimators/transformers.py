"""Krimp and Slim as transformers and anomaly scorers."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from krimp.api.patterns import Candidates
from krimp.base.arrays import Floats
from krimp.base.errors import KrimpError
from krimp.base.settings import MinSupport, Objective
from krimp.base.spelling import spell
from krimp.data.database import Database
from krimp.estimators.base import CodeTableEstimator
from krimp.model.covers import covers
from krimp.model.scoring import read_scored, score_with_distances


@dataclass(eq=False, repr=False, kw_only=True)
class _PatternTransformer(TransformerMixin, CodeTableEstimator):  # type: ignore[misc]
    sanitize: bool = False
    item_order: str | int = "frequent"
    singletons: bool = True
    sparse_output: bool = True

    def fit(self, X: Any, y: object = None, sample_weight: Any = None) -> Self:
        """Find the code table of `X`. `y` is ignored; a weight counts how often a row occurs."""
        self.table_ = self._compress(self._read_training(X, sample_weight)[1])
        return self

    def fit_transform(self, X: Any, y: object = None, sample_weight: Any = None) -> Any:
        """`fit`, then `transform`; without weights, `X` is read only once."""
        X = list(X) if isinstance(X, Iterator) and sample_weight is not None else X
        _, database, _ = self._read_training(X, sample_weight)
        self.table_ = self._compress(database)
        return self._features(database if sample_weight is None else self._read_new(X))

    def transform(self, X: Any) -> Any:
        """A column for each element of `table_`: 1 where the row's cover takes it, else 0."""
        return self._features(self._read_new(X))

    def score_samples(self, X: Any) -> Floats:
        """Minus each row's length in bits: the lower, the more unusual the row."""
        check_is_fitted(self)
        rows = self._read_new(X, partial(read_scored, self.table_))
        return -score_with_distances(self.table_, rows)

    def score(self, X: Any, y: object = None, sample_weight: Any = None) -> float:
        """The mean of `score_samples`, by which a grid search can compare settings."""
        return float(np.average(self.score_samples(X), weights=sample_weight))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """The items of each column of `transform`. `input_features` names an array's columns."""
        check_is_fitted(self)
        names: dict[str, str] = {}
        if input_features is not None and hasattr(self, "n_features_in_"):
            try:
                checked = OneToOneFeatureMixin.get_feature_names_out(self, list(input_features))
            except ValueError as error:
                raise KrimpError(str(error)) from None
            if not hasattr(self, "feature_names_in_"):  # The table knows its columns by number.
                names = dict(zip(self.table_.reading.columns, map(str, checked), strict=True))

        def renamed(item: str) -> str:
            column, equals, value = item.partition("=")
            return names.get(column, column) + equals + value

        elements = self.table_.elements[: self._width()]
        return np.array([spell(map(renamed, element.items)) for element in elements], object)

    def _features(self, database: Database) -> Any:
        found = covers(self.table_, database)
        # Several solvers take 32-bit indices only.
        starts = found.starts.astype(np.int32) if found.starts[-1] < 2**31 else found.starts
        shape = (len(database), len(self.table_.elements))
        features = csr_array((np.ones(len(found.elements)), found.elements, starts), shape)
        features = features if self.singletons else features[:, : self._width()]
        return features if self.sparse_output else features.toarray()

    def _width(self) -> int:
        return len(self.table_.elements) - (0 if self.singletons else self.table_.items)


@dataclass(eq=False, repr=False)
class Krimp(_PatternTransformer):
    """Turn rows into the patterns that Krimp finds, and score how unusual they are.

    Args:
        min_support: a number of rows, or a share such as "10%" or 0.1. No value suits all data,
            so none is guessed: without one and without `candidates`, the patterns are grown, and
            kept only if they go beyond chance.
        candidates, prune, sanitize, item_order, objective, effort, max_seconds, threads: as for
            `krimp.compress`.
        layout: "baskets", "table" or "onehot", where `X` could be more than one of them.
        bins: quantile bins for each numeric column with many values.
        singletons: also give a column to each single item, so that the features lose nothing.
        sparse_output: whether `transform` returns a sparse array.

    Attributes:
        table_: the `CodeTable`.

    >>> rows = [["bread", "butter"]] * 8 + [["tea"]] * 4 + [["bread"]]
    >>> krimp = Krimp(min_support=2).fit(rows)
    >>> krimp.get_feature_names_out().tolist()
    ['bread, butter', 'bread', 'butter', 'tea']
    >>> krimp.transform([["tea", "butter", "bread"]]).toarray()
    array([[1., 0., 0., 1.]])
    """

    min_support: MinSupport | None = None
    _: KW_ONLY
    candidates: Candidates | None = None
    prune: bool = True
    objective: Objective | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Slim(_PatternTransformer):
    """Turn rows into the patterns that Slim finds, and score how unusual they are.

    It needs no min-support. Its other arguments, its methods and `table_` are those of `Krimp`.
    """

    objective: Objective = "total"
