"""How often a hidden category is filled in rightly, beside the commonest value and a forest."""

from collections.abc import Iterator

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from lib.evaluation.filling import FILLERS, SPLITS, as_table, fill_in


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _accuracy("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {FILLERS[filler]: _accuracy(filler, dataset) for filler in ("commonest", "forest")}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    yield Goal("Filling in, mean accuracy", scores["krimp"].mean(), "percent", "at least", 78)
    ahead = (scores["krimp"] > scores[FILLERS["forest"]]).sum()
    yield Goal("Filling in, ahead of the forest", ahead, "datasets", "at least", 7)


def _accuracy(filler: str, dataset: Dataset) -> float:
    table = as_table(krimp.read(dataset.path))
    counts = pd.DataFrame([fill_in(filler, table, seed, threads=1) for seed in range(SPLITS)])
    return float(100 * counts["correct"].sum() / counts["cells"].sum())
