"""How often a hidden category is filled in rightly, beside the commonest value and a forest."""

from collections.abc import Iterator

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from lib.evaluation.filling import FILLERS, as_table, fill_in

SEED = 0


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _accuracy("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {FILLERS[filler]: _accuracy(filler, dataset) for filler in ("commonest", "forest")}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    yield Goal("Filling in, mean accuracy", scores["krimp"].mean(), "percent", "at least", 76)


def _accuracy(filler: str, dataset: Dataset) -> float:
    counts = pd.Series(fill_in(filler, as_table(krimp.read(dataset.path)), SEED, threads=1))
    return float(100 * counts["correct"] / counts["cells"])
