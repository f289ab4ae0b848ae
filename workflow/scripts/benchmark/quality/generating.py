"""How well made-up rows are told from real ones, beside those of independent columns."""

from collections.abc import Iterator

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from krimp.reading.request import ReadingOptions
from lib.evaluation.generating import GENERATORS, auc_percent

SEED = 0
OPTIONS: dict[str, ReadingOptions] = {"real/adult": {"layout": "table", "header": False}}


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _auc("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {GENERATORS["independent"]: _auc("independent", dataset)}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    yield Goal("Made-up rows, highest AUC", scores["krimp"].max(), "percent", "at most", 62)


def _auc(generator: str, dataset: Dataset) -> float:
    database = krimp.read(dataset.path, **OPTIONS.get(dataset.name, {}))
    return auc_percent(generator, database, SEED, threads=1)
