"""The error of filled-in numbers, beside the mean and scikit-learn's imputers."""

from collections.abc import Iterator

import pandas as pd

from benchmark.quality.task import Dataset, Goal
from lib.evaluation.filling_numbers import IMPUTERS, error_percent, load_table

SEED = 0


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _error("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {name: _error(key, dataset) for key, name in IMPUTERS.items() if key != "krimp"}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    error = scores["krimp"].mean()
    yield Goal("Filling in numbers, mean error", error, "percent of the spread", "at most", 68)


def _error(imputer: str, dataset: Dataset) -> float:
    return error_percent(imputer, load_table(dataset.name.removeprefix("own/")), SEED, threads=1)
