"""How well labelled outliers are ranked, beside independent columns and IsolationForest."""

import gzip
import io
import re
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from krimp.base.arrays import Bools
from lib.evaluation.outliers import DETECTORS, outlier_auc

SEED = 0


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _auc("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {DETECTORS[detector]: _auc(detector, dataset) for detector in ("independent", "forest")}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    yield Goal("Outliers, mean AUC", scores["krimp"].mean(), "percent", "at least", 74)


def _auc(detector: str, dataset: Dataset) -> float:
    return 100 * outlier_auc(detector, *labelled_outliers(dataset.path), SEED, threads=1)


def labelled_outliers(path: str) -> tuple[krimp.Database, Bools]:
    """An ARFF file's rows without their last cell, and whether that cell has the rarer value."""
    content = Path(path).read_bytes()
    text = (gzip.decompress(content) if path.endswith(".gz") else content).decode()
    data = io.StringIO(re.split(r"(?im)^@data", text)[1])
    frame = pd.read_csv(data, header=None, dtype=str, keep_default_na=False, comment="%")
    labels = frame.iloc[:, -1]
    # As words, every value is an item of its column, and none a number or a flag.
    words = ("is " + frame.iloc[:, :-1]).add_prefix("column ")
    return krimp.read(words, layout="table"), (labels == labels.value_counts().idxmin()).to_numpy()
