"""The bits that rules need for rows that they were not fitted on, beside other models.

Each dataset is a pair of files, NAME.train and NAME.test, with rows of 0 and 1.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree
from sklearn.linear_model import LogisticRegression

import krimp
from benchmark.quality.task import Dataset, Goal
from krimp import Database
from krimp.base.arrays import Bools, Floats, starts_of
from lib.evaluation.independent import independent_table

REGRESSION = "Dense regression"
INVERSE_PENALTIES = (0.01, 0.03, 0.1, 0.3, 1, 3, 10)
VALIDATION_EVERY = 5


def ours(dataset: Dataset) -> dict[str, float]:
    train, test = map(_database, _halves(dataset))
    return {"krimp": float(krimp.find_rules(train, threads=1).score(test).mean())}


def baselines(dataset: Dataset) -> dict[str, float]:
    train, test = _halves(dataset)
    independent = independent_table(_database(train)).score(_database(test))["bits"]
    return {
        "Independent columns": float(independent.mean()),
        "Chow-Liu tree": chow_liu_bits(train, test),
        REGRESSION: regression_bits(train, test),
    }


def goals(scores: pd.DataFrame) -> Iterator[Goal]:
    percent = 100 * (scores["krimp"] / scores[REGRESSION]).mean()
    yield Goal("Rules, held-out bits", percent, "percent of the dense regression's", "at most", 100)


def chow_liu_bits(train: Bools, test: Bools) -> float:
    """Each column given one other, in the tree with the most mutual information along its edges."""
    values = np.stack([~train, train]).astype(float)
    counts = values.transpose(0, 2, 1)[:, None] @ values + 1  # Plus one, so that no chance is 0.
    joint = counts / counts.sum(axis=(0, 1))  # By the values of two columns, then by the columns.
    first, second = joint.sum(axis=1, keepdims=True), joint.sum(axis=0, keepdims=True)
    information = (joint * np.log2(joint / first / second)).sum(axis=(0, 1))
    # SciPy finds the lightest tree, and takes a weight of 0 for no edge.
    tree = minimum_spanning_tree(2 - information)
    order, parents = breadth_first_order(tree, 0, directed=False)
    cells, children = test.astype(int), order[1:]
    given = (joint / second)[
        cells[:, children], cells[:, parents[children]], children, parents[children]
    ]
    return float(-(np.log2(first[cells[:, 0], 0, 0, 0]).sum() + np.log2(given).sum()) / len(test))


def regression_bits(train: Bools, test: Bools) -> float:
    """Each column by a logistic regression on all earlier ones, with a penalty of its own."""
    validating = np.arange(len(train)) % VALIDATION_EVERY == 0
    fitted, validation, total = train[~validating], train[validating], 0.0
    for column in range(train.shape[1]):
        if column == 0 or fitted[:, column].all() or not fitted[:, column].any():
            chance = (train[:, column].sum() + 0.5) / (len(train) + 1)
            total += _bits(np.full(len(test), chance), test[:, column])
            continue
        model, losses = LogisticRegression(solver="newton-cholesky", warm_start=True), {}
        for inverse in INVERSE_PENALTIES:
            losses[inverse] = _fit_and_score(
                model.set_params(C=inverse), fitted, validation, column
            )
        model.set_params(C=min(losses, key=losses.__getitem__))
        total += _fit_and_score(model, train, test, column)
    return total


def _fit_and_score(model: LogisticRegression, fitted: Bools, scored: Bools, column: int) -> float:
    model.fit(fitted[:, :column], fitted[:, column])
    return _bits(model.predict_proba(scored[:, :column])[:, 1], scored[:, column])


def _bits(chances: Floats, outcomes: Bools) -> float:
    return float(-np.log2(np.where(outcomes, chances, 1 - chances)).mean())


def _halves(dataset: Dataset) -> tuple[Bools, Bools]:
    train = Path(dataset.path)
    test = train.with_name(train.name.replace(".train", ".test"))
    return pd.read_csv(train, header=None).to_numpy(bool), pd.read_csv(test, header=None).to_numpy(
        bool
    )


def _database(flags: Bools) -> Database:
    labels = tuple(map(str, range(flags.shape[1])))
    return Database(labels, starts_of(flags.sum(axis=1)), flags.nonzero()[1].astype(np.int32))
