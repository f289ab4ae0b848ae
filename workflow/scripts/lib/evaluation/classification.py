"""Cross-validated accuracy at predicting a row's class item from its other items."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

import krimp
from lib.job import Refusal

CLASSIFIERS = {"krimp": "KrimpClassifier", "logistic": "Logistic regression"}


def split_classes(
    rows: Iterable[Sequence[str]], class_items: Iterable[object]
) -> tuple[list[list[str]], list[str]]:
    """Each row without its class item, and that item."""
    labels = set(map(str, class_items))
    features, classes = [], []
    for number, row in enumerate(rows, 1):
        if len(found := labels.intersection(row)) != 1:
            raise Refusal(f"row {number} has {len(found)} of the class_items; it needs exactly 1")
        features.append([item for item in row if item not in labels])
        classes.append(found.pop())
    return features, classes


def cross_validate(
    classifier: str, rows: list[list[str]], classes: list[str], folds: int, seed: int, threads: int
) -> pd.DataFrame:
    """Each stratified fold's rows, how many are predicted right, and their summed log-loss."""
    labels, truth = np.unique(classes, return_inverse=True)
    splits = list(StratifiedKFold(folds, shuffle=True, random_state=seed).split(rows, truth))
    estimator = _estimator(classifier, threads)
    chances = cross_val_predict(estimator, rows, truth, cv=splits, method="predict_proba")
    right = chances.argmax(axis=1) == truth
    return pd.DataFrame(
        [
            (
                CLASSIFIERS[classifier],
                fold,
                len(test),
                right[test].sum(),
                log_loss(truth[test], chances[test], normalize=False, labels=range(len(labels))),
            )
            for fold, (_, test) in enumerate(splits, 1)
        ],
        columns=["classifier", "fold", "rows", "correct", "log_loss"],
    )


def _estimator(classifier: str, threads: int) -> Any:
    if classifier == "krimp":
        return krimp.KrimpClassifier(threads=threads)
    # Solved far past the default tolerance, so that machines agree on every prediction.
    regression = LogisticRegression(solver="newton-cg", tol=1e-10, max_iter=1000)
    return make_pipeline(CountVectorizer(analyzer=list), regression)
