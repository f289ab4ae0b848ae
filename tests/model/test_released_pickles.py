"""What users pickled with version 0.2.0, beside the results that it gave then."""

import pickle
import subprocess
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import InconsistentVersionWarning

from krimp.base.pickles import MOVED

FIXTURE = Path(__file__).parents[1] / "fixtures" / "release-0.2.0.pickle"
TRANSFORMERS = ["Krimp", "Krimp with min-support", "Slim"]


@pytest.fixture(scope="module", params=["as stored", "stored again"])
def stored(request):
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        stored = pickle.loads(FIXTURE.read_bytes())
    stored |= {name: pd.DataFrame(stored[name]) for name in ("train", "new")}
    return stored if request.param == "as stored" else pickle.loads(pickle.dumps(stored))


@pytest.mark.parametrize("name", TRANSFORMERS)
def test_a_transformer_gives_the_same_features_and_scores(stored, name):
    estimator, gave = stored[name]
    assert estimator.transform(stored["new"]).toarray().tolist() == gave["features"]
    assert estimator.score_samples(stored["new"]) == pytest.approx(gave["scores"])
    assert estimator.get_feature_names_out().tolist() == gave["names"]


def test_the_classifier_gives_the_same_probabilities(stored):
    classifier, gave = stored["KrimpClassifier"]
    assert classifier.predict(stored["new"]).tolist() == gave["classes"]
    assert classifier.predict_proba(stored["new"]) == pytest.approx(np.array(gave["chances"]))


def test_the_outlier_detector_gives_the_same_scores(stored):
    detector, gave = stored["KrimpOutliers"]
    assert detector.predict(stored["new"]).tolist() == gave["flags"]
    assert detector.score_samples(stored["new"]) == pytest.approx(gave["scores"])


def test_the_imputer_fills_in_the_same_categories_and_expected_numbers(stored):
    imputer, gave = stored["KrimpImputer"]
    filled, (name, *_) = imputer.transform(stored["new"]), stored["new"]
    assert filled.to_numpy()[:, 1:].tolist() == [row[1:] for row in gave["filled"]]
    medians = [float(text) for text in imputer.tables_[0].reading.medians.values()]
    for row in np.flatnonzero(stored["new"][name].isna()):
        tried = filled.iloc[[row] * len(medians)].assign(**{name: medians})
        bits = np.mean([table.score(tried).bits for table in imputer.tables_], axis=0)
        assert filled[name][row] == round(np.average(medians, weights=2**-bits))


@pytest.mark.parametrize("name", [*TRANSFORMERS, "KrimpOutliers", "KrimpImputer"])
def test_an_estimator_can_be_fitted_again(stored, name):
    assert clone(stored[name][0]).fit(stored["train"]).n_features_in_ == 4


def test_a_table_a_database_and_counts_are_whole(stored):
    table, gave = stored["table"]
    assert table.total_bits == pytest.approx(gave["total_bits"])
    assert table.score(stored["new"]).bits.tolist() == pytest.approx(gave["scores"])
    database, gave = stored["database"]
    assert list(database) == gave["rows"]
    assert database.reading.describe() == gave["described"]
    assert (stored["counts"].rows, stored["counts"].min_support) == (120, 5)


@pytest.mark.parametrize("module", [module for module in MOVED if MOVED[module]])
def test_a_new_process_finds_each_class_that_has_moved(module):
    ((name, home),) = MOVED[module].items()
    script = f"import pickle; print(pickle.loads(b'c{module}\\n{name}\\n.').__module__)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == home, done.stderr
