"""What every task's module has, so that the benchmark can run and judge it."""

from collections.abc import Iterable
from importlib import import_module
from typing import NamedTuple, Protocol, cast

import pandas as pd


class Dataset(NamedTuple):
    name: str
    path: str
    """Empty for a name that starts with `own/`, whose data the task makes or loads itself."""


class Goal(NamedTuple):
    """A line of the table of targets."""

    what: str
    figure: float
    unit: str
    bound: str
    """One of "at least", "at most" and "above"."""
    limit: float


class Task(Protocol):
    """Scores are written with two decimals, so shares are given in percent."""

    def ours(self, dataset: Dataset) -> dict[str, float]:
        """The package's score, under the name "krimp", and any other figure that depends on it."""

    def baselines(self, dataset: Dataset) -> dict[str, float]:
        """Each baseline's score, by its name. A change to the package does not rerun these."""

    def goals(self, scores: pd.DataFrame) -> Iterable[Goal]:
        """`scores` has a row for each of the task's datasets, and a column for each name."""


def load_task(name: str) -> Task:
    return cast(Task, import_module(f"benchmark.quality.{name}"))
