"""How well baskets of random items and ordinary lengths are ranked above real ones."""

from collections.abc import Iterator

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from lib.evaluation.outliers import BASKET_DETECTORS, rank_random_baskets

SEEDS = range(3)


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _auc("krimp", dataset), BASKET_DETECTORS["bits"]: _auc("bits", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {BASKET_DETECTORS[name]: _auc(name, dataset) for name in ("rarity", "forest")}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    if "groceries" in scores.index:
        auc = scores["krimp"]["groceries"]
        yield Goal("Random baskets among groceries, AUC", auc, "percent", "at least", 90)


def _auc(detector: str, dataset: Dataset) -> float:
    database = krimp.read(dataset.path)
    areas = [rank_random_baskets(detector, database, seed, threads=1)[0] for seed in SEEDS]
    return 100 * sum(areas) / len(areas)
