"""What the estimators share: reading `X`, being stored, and fitting a code table."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from inspect import getmembers_static, signature
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from krimp.api import patterns
from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer
from krimp.codetable import CodeTable
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.estimators.inputs import checked_array, has_features, holds_measurements, repeated
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read


class ReadingEstimator(BaseEstimator):  # type: ignore[misc]
    layout: str | None
    bins: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        """A fit that failed has set `n_features_in_` and the like, but no result."""
        return any(name.endswith("_") and not name.endswith("_in_") for name in vars(self))

    def __getstate__(self) -> dict[str, Any]:
        """What a cached property can work out again is not stored."""
        cached = dict(getmembers_static(type(self), lambda each: isinstance(each, cached_property)))
        return {name: value for name, value in super().__getstate__().items() if name not in cached}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A stored estimator lacks the parameters that were added since."""
        super().__setstate__(vars(type(self)()) | state)

    def _read_training(self, X: Any, sample_weight: Any) -> tuple[Any, Database, Int64s | None]:
        """`X` and its database with each row as often as its weight says, and those counts."""
        _refuse_order_lines(self.layout)
        X, counts = checked_array(X), None
        layout = self.layout or ("table" if holds_measurements(X) else None)
        options: ReadingOptions = {"layout": layout, "bins": self.bins}
        if isinstance(X, Database) and self.bins == type(self)().bins:
            del options["bins"]  # A database keeps its own bins, unless others are asked for.
        if sample_weight is not None:
            # A frame's ids and the like would pass for categories once its rows are repeated.
            with suppress(KrimpError):  # The repeated rows may be readable where these are not.
                if hasattr(X, "columns"):
                    unique = read(X, **options).reading.having("id", "time stamp", "free text")
                    options["exclude"] = unique
            X, counts = repeated(X, sample_weight)
        with _hinting():
            database = read(X, **options) if isinstance(X, Database) else self._read(X, options)
        if not isinstance(X, Database):
            _refuse_order_lines(database.reading.layout)
        least: Any = getattr(self, "min_support", None)
        if is_integer(least) and least > len(database):
            raise KrimpError(f"min_support={least} is more than n_samples={len(database)}")
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)  # An earlier fit may have had columns where this one has none.
        if has_features(X, database.reading.layout):
            validate_data(self, X, skip_check_array=True)
        self._reading: Reading = database.reading
        return X, database, counts

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        """Training data that is no `Database` yet."""
        return read(X, **options)

    def _read_new(self, X: Any, reader: Callable[..., Any] = read) -> Any:
        """New rows, checked against those of `fit`, and read by a function like `read`."""
        check_is_fitted(self)
        if isinstance(X, Database):
            return reader(X, like=self._reading)
        layout = self._reading.layout
        if layout == "pairs" and not hasattr(X, "columns"):  # Each row is a whole transaction.
            return reader(X, like=self._reading, layout="baskets")
        _refuse_order_lines(layout)
        X = checked_array(X)
        if has_features(X, layout) and hasattr(self, "n_features_in_"):
            validate_data(self, X, reset=False, skip_check_array=True)
        with _hinting():
            return reader(X, like=self._reading)


@dataclass(eq=False, repr=False, kw_only=True)
class CodeTableEstimator(ReadingEstimator):
    """The parameters of every estimator that searches for patterns."""

    effort: float = 1.0
    max_seconds: float | None = None
    threads: int | None = None
    layout: str | None = None
    bins: int = 5

    def _compress(self, database: Database, **overrides: Any) -> CodeTable:
        given = {"rules": False} | self.get_params(deep=False) | overrides
        known = signature(patterns.compress).parameters
        options = {name: value for name, value in given.items() if name in known}
        # Ctrl-C must end a whole grid search, not one fit of it.
        table = patterns.compress(database, progress=False, keep_on_interrupt=False, **options)
        if not table.finished:
            message = "the search was stopped early; raise max_seconds or min_support"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return table


@contextmanager
def _hinting() -> Iterator[None]:
    try:
        yield
    except KrimpError as error:
        hint = "For an option that the estimator lacks, pass krimp.read(X, ...) as X."
        error.args = (f"{error}\n{hint}",)
        raise


def _refuse_order_lines(layout: str | None) -> None:
    if layout == "pairs":
        raise KrimpError(
            "an estimator needs a row of X per transaction; "
            "convert order lines with krimp.read(X, transaction=..., item=...)"
        )
