"""How often a hidden item is among five suggestions, beside the best-sellers and EASE."""

from collections.abc import Iterator

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from krimp.reading.request import ReadingOptions
from lib.evaluation.suggesting import SUGGESTERS, found_percent

SEED = 0
ORDER_LINES: dict[str, ReadingOptions] = {
    "real/bakery": {"transaction": "Transaction", "item": "Item"},
    "real/online-retail": {"transaction": "InvoiceNo", "item": "StockCode"},
}


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _found("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {SUGGESTERS[suggester]: _found(suggester, dataset) for suggester in ("popular", "ease")}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    ratio = scores["krimp"].mean() / scores["EASE"].mean()
    yield Goal("Suggestions, hidden items found", 100 * ratio, "percent of EASE's", "at least", 96)


def _found(suggester: str, dataset: Dataset) -> float:
    database = krimp.read(dataset.path, **ORDER_LINES.get(dataset.name, {}))
    return found_percent(suggester, database, SEED, threads=1)
