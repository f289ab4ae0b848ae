"""How well a classifier tells made-up rows from real ones that the generator has not seen."""

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

import krimp
from krimp import Database
from krimp.base.arrays import Bools, row_of_each
from lib.evaluation.independent import independent_table
from lib.evaluation.synthetic import shuffled

GENERATORS = {"krimp": "krimp generate", "independent": "Independent columns"}
MOST_TESTED, FOLDS = 5_000, 3
# Small data is split several times, until about this many rows have been tested.
LEAST_TESTED, MOST_SPLITS = 1_500, 5


def auc_percent(generator: str, database: Database, seed: int, threads: int) -> float:
    """The area under the ROC curve of gradient boosting: 50 if it can only guess."""
    count, scores = min(MOST_TESTED, len(database) // 3), []
    for split in range(seed, seed + min(MOST_SPLITS, -(-LEAST_TESTED // count))):
        real, fitted = np.split(np.random.default_rng(split).permutation(len(database)), [count])
        made = _made_up(generator, database.take(fitted), count, split, threads)
        items = np.vstack([_flags(each, database.labels) for each in (database.take(real), made)])
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=split)
        judge, is_made = (
            HistGradientBoostingClassifier(random_state=split),
            np.repeat([0, 1], count),
        )
        scores.append(cross_val_score(judge, items, is_made, scoring="roc_auc", cv=folds))
    return float(100 * np.mean(scores))


def _made_up(generator: str, fitted: Database, count: int, seed: int, threads: int) -> Database:
    if generator == "krimp":
        rows = krimp.find_rules(fitted, threads=threads).sample(count, seed)
        return krimp.read(rows, like=fitted.reading)
    return shuffled(fitted, seed, independent_table(fitted).columns).take(np.arange(count))


def _flags(database: Database, labels: tuple[str, ...]) -> Bools:
    """A column for each label, and a last one for any other."""
    places = {label: at for at, label in enumerate(labels)}
    columns = np.array([places.get(label, -1) for label in database.labels])
    flags = np.zeros((len(database), len(labels) + 1), bool)
    flags[row_of_each(database.starts), columns[database.items]] = True
    return flags
