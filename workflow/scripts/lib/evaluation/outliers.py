"""How well known outliers are ranked above other rows, by code length and by baselines."""

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

import krimp
from krimp import Database
from krimp.base.arrays import Bools, Floats
from lib.evaluation.independent import independent_table

DETECTORS = {
    "krimp": "KrimpOutliers",
    "independent": "Independent columns",
    "forest": "IsolationForest",
}


def outlier_auc(
    detector: str, database: Database, outliers: Bools, seed: int, threads: int
) -> float:
    """The area under the ROC curve, fitted and scored on the same rows, without their labels."""
    # Rounded, so that equal scores are ties on every machine.
    return float(roc_auc_score(outliers, _oddness(detector, database, seed, threads).round(9)))


def _oddness(detector: str, database: Database, seed: int, threads: int) -> Floats:
    if detector == "independent":
        return np.asarray(independent_table(database).score(database)["bits"])
    if detector == "krimp":
        return -np.asarray(
            krimp.KrimpOutliers(threads=threads).fit(database).score_samples(database)
        )
    one_hot = csr_matrix(
        (np.ones(len(database.items), np.float32), database.items, database.starts)
    )
    return -np.asarray(IsolationForest(random_state=seed).fit(one_hot).score_samples(one_hot))
