"""How well known outliers are ranked above other rows, by code length and by baselines."""

import numpy as np
from scipy.sparse import csr_matrix
from scipy.stats import spearmanr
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
BASKET_DETECTORS = {
    "krimp": DETECTORS["krimp"],
    "bits": "Bits alone",
    "rarity": "Mean rarity",
    "forest": DETECTORS["forest"],
}
RANDOM_BASKETS = 100
# Scores are rounded to this many decimals, so that equal ones are ties on every machine.
_TIES = 9


def outlier_auc(
    detector: str, database: Database, outliers: Bools, seed: int, threads: int
) -> float:
    """The area under the ROC curve, fitted and scored on the same rows, without their labels."""
    return float(roc_auc_score(outliers, _oddness(detector, database, seed, threads).round(_TIES)))


def with_random_baskets(database: Database, seed: int) -> Database:
    """The baskets, and then some with any of their items, each as long as one of them."""
    rng, lengths = np.random.default_rng(seed), np.diff(database.starts)
    chosen = rng.choice(lengths[lengths > 0], RANDOM_BASKETS)
    odd = [rng.choice(database.labels, length, replace=False).tolist() for length in chosen]
    return krimp.read([*database, *odd], layout="baskets")


def rank_random_baskets(
    detector: str, database: Database, seed: int, threads: int
) -> tuple[float, float]:
    """The area under the ROC curve, and the rank correlation of the scores with the lengths."""
    mixed = with_random_baskets(database, seed)
    oddness = _oddness(detector, mixed, seed, threads).round(_TIES)
    auc = roc_auc_score(np.arange(len(mixed)) >= len(database), oddness)
    return float(auc), float(spearmanr(oddness, np.diff(mixed.starts)).statistic)


def _oddness(detector: str, database: Database, seed: int, threads: int) -> Floats:
    if detector == "independent":
        return np.asarray(independent_table(database).score(database)["bits"])
    if detector == "krimp":
        return -np.asarray(
            krimp.KrimpOutliers(threads=threads).fit(database).score_samples(database)
        )
    if detector == "bits":
        table = krimp.compress(database, rules=False, threads=threads)
        return np.asarray(table.score(database)["bits"])
    one_hot = csr_matrix(
        (np.ones(len(database.items), np.float32), database.items, database.starts)
    )
    if detector == "rarity":
        rarities = one_hot @ np.log(len(database) / database.supports.clip(1))
        return np.asarray(rarities / np.diff(database.starts).clip(1))
    return -np.asarray(IsolationForest(random_state=seed).fit(one_hot).score_samples(one_hot))
