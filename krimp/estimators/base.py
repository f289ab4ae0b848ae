"""What the estimators share: reading `X`, and fitting one code table."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from inspect import signature
from typing import Any, NamedTuple, TypeVar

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
from krimp.estimators.inputs import checked_array, has_features, holds_measurements
from krimp.estimators.weights import repeated
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read

Result = TypeVar("Result")


class Training(NamedTuple):
    X: Any
    database: Database
    counts: Int64s | None
    """How often each given row stands in `X` and the database; None without weights."""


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


def _unique_columns(X: Any, options: ReadingOptions) -> tuple[str, ...]:
    """A frame's ids and the like, which would pass for categories once its rows are repeated."""
    if hasattr(X, "columns"):
        with suppress(KrimpError):  # The repeated rows may be readable where these are not.
            return read(X, **options).reading.having("id", "time stamp", "free text")
    return ()


class CodeTableEstimator(BaseEstimator):  # type: ignore[misc]
    layout: str | None
    bins: int

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.allow_nan = True
        tags.input_tags.string = tags.input_tags.categorical = True
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A stored estimator lacks the parameters that were added since."""
        super().__setstate__(vars(type(self)()) | state)

    def _read_training(self, X: Any, sample_weight: Any) -> Training:
        _refuse_order_lines(self.layout)
        X, counts = checked_array(X), None
        layout = self.layout or ("table" if holds_measurements(X) else None)
        options: ReadingOptions = {"layout": layout, "bins": self.bins}
        if isinstance(X, Database) and self.bins == type(self)().bins:
            del options["bins"]  # A database keeps its own bins, unless others are asked for.
        if sample_weight is not None:
            if unique := _unique_columns(X, options):
                options["exclude"] = unique
            X, counts = repeated(X, sample_weight)
        with _hinting():
            database = self._read(X, options)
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
        return Training(X, database, counts)

    def _read(self, X: Any, options: ReadingOptions) -> Database:
        return read(X, **options)

    def _read_new(self, X: Any) -> Database:
        return self._read_new_with(read, X)

    def _read_new_with(self, reader: Callable[..., Result], X: Any) -> Result:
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
