"""What users pickled with versions 0.2.0 and 0.3.0, beside the results that those gave."""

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

FIXTURES = Path(__file__).parents[1] / "fixtures"
TRANSFORMERS = ["Krimp", "Krimp with min-support", "Slim"]


@pytest.fixture(scope="module", params=["as stored", "stored again"])
def releases(request):
    found = {}
    for release in "0.2.0", "0.3.0":
        with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
            stored = pickle.loads((FIXTURES / f"release-{release}.pickle").read_bytes())
        found[release] = stored | {name: pd.DataFrame(stored[name]) for name in ("train", "new")}
    return found if request.param == "as stored" else pickle.loads(pickle.dumps(found))


@pytest.fixture(params=["0.2.0", "0.3.0"])
def stored(releases, request):
    return releases[request.param]


def assert_same(frame, columns):
    """A frame was stored as plain lists, with None for a missing value."""
    assert list(frame) == list(columns)
    for name, values in frame.astype(object).where(frame.notna(), None).to_dict("list").items():
        assert values == [pytest.approx(v) if type(v) is float else v for v in columns[name]]


def assert_same_rules(rules, rows, gave):
    assert len(rules) > 0
    assert rules.total_bits == pytest.approx(gave["total_bits"])
    assert rules.score(rows).tolist() == pytest.approx(gave["scores"])
    assert_same(rules.to_frame(), gave["listed"])
    assert_same(rules.to_frame(all=True), gave["all"])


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


def test_the_imputer_of_code_tables_fills_in_the_same_categories_and_expected_numbers(releases):
    stored = releases["0.2.0"]
    imputer, gave = stored["KrimpImputer"]
    filled, (name, *_) = imputer.transform(stored["new"]), stored["new"]
    assert filled.to_numpy()[:, 1:].tolist() == [row[1:] for row in gave["filled"]]
    medians = [float(text) for text in imputer.tables_[0].reading.medians.values()]
    for row in np.flatnonzero(stored["new"][name].isna()):
        tried = filled.iloc[[row] * len(medians)].assign(**{name: medians})
        bits = np.mean([table.score(tried).bits for table in imputer.tables_], axis=0)
        assert filled[name][row] == round(np.average(medians, weights=2**-bits))


def test_the_imputer_of_rules_fills_in_the_same(releases):
    imputer, gave = releases["0.3.0"]["KrimpImputer"]
    assert_same(imputer.transform(releases["0.3.0"]["new"]), gave["filled"])


def test_the_segments_are_the_same(releases):
    segments, gave = releases["0.3.0"]["KrimpSegments"]
    assert segments.predict(releases["0.3.0"]["new"]).tolist() == gave["segments"]
    assert segments.labels_.tolist() == gave["labels"]
    assert_same(segments.describe(), gave["described"])


@pytest.mark.parametrize(("name", "new"), [("table", "new"), ("table of baskets", "new baskets")])
def test_a_table_with_rules_is_whole(releases, name, new):
    (table, gave), rows = releases["0.3.0"][name], releases["0.3.0"][new]
    assert table.total_bits == pytest.approx(gave["total_bits"])
    assert table.score(rows).bits.tolist() == pytest.approx(gave["scores"])
    assert table.score(rows).percentile.tolist() == pytest.approx(gave["percentiles"])
    assert_same(table.to_frame(), gave["patterns"])
    assert_same_rules(table.rules, rows, gave["rules"])


def test_rules_for_a_target_are_whole(releases):
    rules, gave = releases["0.3.0"]["rules for a target"]
    assert rules.target == "drink"
    assert_same_rules(rules, releases["0.3.0"]["new"], gave)


def test_rules_of_baskets_suggest_and_make_up_the_same(releases):
    (rules, gave), baskets = releases["0.3.0"]["rules of baskets"], releases["0.3.0"]["new baskets"]
    assert_same_rules(rules, baskets, gave)
    assert_same(rules.suggest(baskets, 2), gave["suggested"])
    assert rules.sample(5) == gave["made up"]


@pytest.mark.parametrize("name", [*TRANSFORMERS, "KrimpOutliers", "KrimpImputer"])
def test_an_estimator_can_be_fitted_again(stored, name):
    assert clone(stored[name][0]).fit(stored["train"]).n_features_in_ == stored["train"].shape[1]


def test_a_table_a_database_and_counts_are_whole(stored):
    table, gave = stored["table"]
    assert table.total_bits == pytest.approx(gave["total_bits"])
    assert table.score(stored["new"]).bits.tolist() == pytest.approx(gave["scores"])
    database, gave = stored["database"]
    assert list(database) == gave["rows"]
    assert database.reading.describe() == gave["described"]
    assert (stored["counts"].rows, stored["counts"].min_support) == (len(stored["train"]), 5)


def test_the_elements_and_steps_of_a_table_load_on_their_own():
    assert pickle.loads(b"ckrimp.model.code\nElement\n.")._fields == ("items", "usage", "support")
    assert pickle.loads(b"ckrimp.model.plaintable\nStep\n.")._fields[0] == "support"


@pytest.mark.parametrize("module", [module for module in MOVED if MOVED[module]])
def test_a_new_process_finds_each_class_that_has_moved(module):
    ((name, home),) = MOVED[module].items()
    script = f"import pickle; print(pickle.loads(b'c{module}\\n{name}\\n.').__module__)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.strip() == home, done.stderr
