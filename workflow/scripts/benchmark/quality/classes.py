"""The classifier's accuracy in five-fold cross-validation, beside logistic regression."""

from collections.abc import Iterator

import pandas as pd

import krimp
from benchmark.quality.task import Dataset, Goal
from lib.evaluation.classification import CLASSIFIERS, cross_validate, split_classes

FOLDS, SEED = 5, 0
CLASS_ITEMS = {
    "iris": range(17, 20),
    "breast": range(19, 21),
    "pima": range(37, 39),
    "led7": range(15, 25),
    "tictactoe": range(28, 30),
    "wine": range(66, 69),
    "anneal": range(68, 74),
    "nursery": range(28, 33),
    "ionosphere": range(156, 158),
    "chess": range(1, 3),
    "mushroom": range(1, 3),
    "chessBig": range(41, 59),
    "adult": range(96, 98),
    "pendigits": range(80, 90),
}


def ours(dataset: Dataset) -> dict[str, float]:
    return {"krimp": _accuracy("krimp", dataset)}


def baselines(dataset: Dataset) -> dict[str, float]:
    return {CLASSIFIERS["logistic"]: _accuracy("logistic", dataset)}


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    yield Goal("Classifier, mean accuracy", scores["krimp"].mean(), "percent", "at least", 88.7)


def _accuracy(classifier: str, dataset: Dataset) -> float:
    rows, labels = split_classes(krimp.read(dataset.path), CLASS_ITEMS[dataset.name])
    folds = cross_validate(classifier, rows, labels, FOLDS, SEED, threads=1)
    return float(100 * folds["correct"].sum() / len(rows))
