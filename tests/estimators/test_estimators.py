import pickle
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, InconsistentVersionWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.utils import estimator_checks, get_tags

import krimp
from krimp import Krimp, KrimpClassifier, KrimpError, KrimpImputer, KrimpOutliers, Slim
from krimp.api import patterns

ROWS = [[0, 1, 2]] * 9 + [[3, 4]] * 6 + [[0, 3], [1]]
ONEHOT = np.array([[item in row for item in range(5)] for row in ROWS])
FRAME = pd.DataFrame({"drink": ["tea", "beer"] * 10, "snack": ["cake", "crisps"] * 10})
ESTIMATORS = [Krimp(min_support=2), Slim(), KrimpClassifier(), KrimpClassifier(min_support=None)]
ESTIMATORS += [Krimp(), KrimpImputer(), KrimpOutliers()]


@estimator_checks.parametrize_with_checks(ESTIMATORS)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_set_output_transform,
        estimator_checks.check_set_output_transform_pandas,
    ],
)
@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
def test_scikit_learns_checks_of_column_names(check):
    check("Krimp", Krimp(min_support=2, sparse_output=False))


@pytest.mark.parametrize(
    "convert",
    [
        lambda: (row for row in ROWS),
        lambda: list(map(set, ROWS)),
        lambda: pd.Series(ROWS),
        lambda: ONEHOT,
        lambda: ONEHOT.astype(int),
        lambda: ONEHOT.astype(float),
        lambda: ONEHOT.astype(int).tolist(),
        lambda: pd.DataFrame(ONEHOT, columns=list("01234")),
        lambda: sparse.csr_array(ONEHOT),
        lambda: sparse.coo_matrix(ONEHOT * 3),
    ],
)
def test_every_form_of_the_data_gives_the_same_features(convert):
    expected, estimator = Krimp(2).fit(ROWS), Krimp(2)
    features = estimator.fit_transform(convert())
    assert estimator.table_.elements == expected.table_.elements
    assert (features != expected.transform(ROWS)).nnz == 0
    assert (features != estimator.transform(convert())).nnz == 0
    assert (features != estimator.transform(ROWS)).nnz == 0


def test_features_are_the_covers():
    estimator = Krimp(2).fit(ROWS)
    features = estimator.transform(ROWS)
    assert sparse.issparse(features)
    assert features.sum(axis=0).tolist() == [e.usage for e in estimator.table_.elements]
    names = estimator.get_feature_names_out()
    assert names[features[[0]].indices].tolist() == ["1, 0, 2"]


def test_columns_do_not_depend_on_the_batch():
    estimator = Krimp(2, singletons=False, sparse_output=False).fit(ROWS)
    assert estimator.get_feature_names_out().tolist() == ["1, 0, 2", "3, 4"]
    assert estimator.transform([[4, 3, 99]]).tolist() == [[0, 1]]
    assert estimator.transform([["new"], []]).tolist() == [[0, 0], [0, 0]]


def test_unusual_rows_score_lower_and_unseen_items_lowest():
    usual, broken, unseen = Slim().fit(ROWS).score_samples([[0, 1, 2], [0, 2, 4], [7, 8, 9]])
    assert 0 > usual > broken > unseen


@pytest.mark.parametrize("dtype", [int, float])
def test_an_array_that_could_hold_ids_needs_a_layout(dtype):
    ids = np.array([[1, 2, 3], [3, 1, 2], [4, 5, 1]] * 5, dtype)
    with pytest.raises(KrimpError, match="layout='baskets'"):
        Krimp(2).fit(ids)
    assert Krimp(2, layout="baskets").fit(ids).table_.items == 5
    assert Krimp(2, layout="table").fit(ids).table_.items == 9
    assert Krimp(2).fit(ids.tolist()).table_.items == 5


def test_padding_does_not_make_ids_a_table():
    with pytest.raises(KrimpError, match="layout='baskets'"):
        Krimp(2).fit(np.array([[7, 0, 0], [8, -1, -1], [7, 8, 9]]))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [np.array, list])
@pytest.mark.parametrize("rows", [[[2, 2, 1], [3, 1, 3]], [["y", "y", "n"], ["n", "y", "n"]]])
def test_values_that_repeat_within_rows_make_a_table(form, rows):
    estimator = Krimp(2).fit(form(rows))
    assert estimator.table_.reading.layout == "table"
    assert estimator.transform(form(rows)).sum() > 0


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist])
def test_measurements_are_binned_as_in_training(form):
    X = np.random.default_rng(0).normal(size=(100, 1)) * [1, -1]
    estimator = Krimp(2, bins=4).fit(form(X))
    assert (estimator.table_.items, estimator.table_.itemsets) == (8, 4)
    assert estimator.transform(form(X[:3] * 1e6)).sum(axis=1).tolist() == [1, 1, 1]
    assert estimator.score_samples([[9.0, -9.0]]) > estimator.score_samples([[9.0, 9.0]])


def test_rows_of_the_wrong_width_are_not_taken_for_baskets():
    estimator = Krimp(2).fit(FRAME)
    assert estimator.score([["tea", "cake"]]) == estimator.score([["drink=tea", "snack=cake"]])
    with pytest.raises(KrimpError, match=r"the model has 2|needs 2 cells"):
        estimator.transform([["tea", "cake", "jam"]])


def test_pairs_are_refused_as_they_would_change_the_number_of_rows():
    with pytest.raises(KrimpError, match=r"krimp\.read"):
        Krimp(2, layout="pairs").fit(FRAME)


def test_order_lines_work_once_they_are_read():
    lines = pd.DataFrame(
        [(n, i) for n, row in enumerate(ROWS) for i in row], columns=["no", "item"]
    )
    orders = krimp.read(lines, transaction="no", item="item")
    estimator = Krimp(2).fit(orders)
    assert (estimator.transform(orders) != estimator.transform(ROWS)).nnz == 0
    assert estimator.score(orders) == Krimp(2).fit(ROWS).score(ROWS)
    with pytest.raises(KrimpError, match=r"krimp\.read"):
        estimator.transform(lines)


def test_reading_options_reach_an_estimator_through_read():
    frame = pd.DataFrame(ONEHOT).add_prefix("item").assign(invoice=range(100, 100 + len(ROWS)))
    database, labels = krimp.read(frame, exclude="invoice"), [len(row) for row in ROWS]
    assert (Slim().fit(database).transform(frame) != Slim().fit_transform(ROWS)).nnz == 0
    assert KrimpClassifier().fit(database, labels).predict(frame).tolist()[:15] == labels[:15]


def test_a_new_fit_forgets_the_old_columns():
    estimator = Krimp(2).fit(FRAME).fit(ROWS)
    assert not {"feature_names_in_", "n_features_in_"} & set(vars(estimator))


def test_names_pass_through_a_pipeline():
    pipeline = make_pipeline(OneHotEncoder(), Krimp(2, singletons=False)).fit(FRAME)
    patterns = {frozenset(name.split(", ")) for name in pipeline.get_feature_names_out()}
    assert frozenset({"drink_tea", "snack_cake"}) in patterns


def test_options_survive_clone_and_reach_the_search():
    options = {"min_support": "28%", "candidates": "closed", "prune": False, "sanitize": True}
    options |= {"item_order": "rare", "objective": "data", "threads": 1}
    rows = ROWS + ROWS[:8]
    table = clone(Krimp(**options)).fit(rows).table_
    assert table == krimp.compress(rows, **options)
    assert table.settings.min_support == 7


def test_no_min_support_is_guessed():
    assert Krimp().fit(ROWS).table_ == krimp.compress(ROWS, rules=False)
    assert Slim().fit(ROWS).table_ == krimp.compress(ROWS, objective="total")
    assert Slim(objective="evidence", effort=0).fit(ROWS).table_ == krimp.compress(
        ROWS, effort=0, rules=False
    )


@pytest.mark.parametrize("estimator", [Krimp(2), Slim()])
def test_a_fitted_estimator_unpickles(estimator):
    fitted = clone(estimator).fit(FRAME)
    assert pickle.loads(pickle.dumps(fitted)).score(FRAME) == fitted.score(FRAME)


def test_grid_search_over_a_pipeline_on_baskets():
    # Only pairs of items tell the classes apart.
    rows, y = [["a", "b"], ["c", "d"], ["a", "c"], ["b", "d"]] * 90, [0, 0, 1, 1] * 90
    pipeline = make_pipeline(Krimp(), LogisticRegression(solver="liblinear"))
    search = GridSearchCV(pipeline, {"krimp__min_support": ["90%", 2]}, cv=3).fit(rows, y)
    assert (search.best_params_, search.best_score_) == ({"krimp__min_support": 2}, 1)


def test_grid_search_by_compression_alone():
    search = GridSearchCV(Krimp(), {"min_support": ["100%", 2]}, cv=2).fit(ROWS * 2)
    assert search.best_params_ == {"min_support": 2}


def test_a_stopped_search_never_passes_unnoticed(monkeypatch):
    stopped = replace(krimp.compress(ROWS, min_support=2), finished=False)
    monkeypatch.setattr(patterns, "compress", lambda *_, **__: stopped)
    with pytest.warns(ConvergenceWarning, match="max_seconds"):
        assert Slim(max_seconds=1).fit(ROWS).table_ is stopped


def test_a_question_of_the_reader_tells_how_to_answer_it():
    with pytest.raises(KrimpError, match=r"krimp\.read\(X"):
        Slim().fit(np.array([[1, 2, 3], [3, 1, 2], [4, 5, 1]] * 5))


@pytest.mark.parametrize("kind", [Krimp, Slim, KrimpOutliers])
@pytest.mark.parametrize("form", [list, iter, pd.Series, krimp.read])
def test_a_weight_counts_how_often_a_row_occurs(kind, form):
    rows = [[0, 1, 2], [3, 4], [0, 3], [1]]
    weighted = kind(threads=-1).fit(form(rows), sample_weight=[9, 6.0, 1, 1])
    assert weighted.table_.elements == kind().fit(ROWS).table_.elements


def test_weights_do_not_turn_ids_into_items():
    frame = pd.concat([FRAME] * 3).assign(visit=[f"V{n}" for n in range(1000, 1060)])
    assert Krimp().fit(frame, sample_weight=[20] * 60).table_.items == 4


def test_weights_leave_the_number_of_results_alone():
    rows, weights = [[0, 1, 2], [3, 4], [5]], [9, 6, 0]
    assert Krimp().fit_transform(iter(rows), sample_weight=weights).shape[0] == 3
    assert KrimpOutliers().fit_predict(iter(rows), sample_weight=weights).tolist() == [1, 1, -1]


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 0.5], "whole numbers from 0, not 0.5"),
        ([1, -1], "not -1"),
        ([1, np.nan], "not nan"),
        ([1, np.inf], "the limit is"),
        ([1, 10**12], "the limit is"),
        ([2 * 10**7, 2 * 10**7], "40,000,000 rows, and the limit is"),
        ([1], "X has 2 rows"),
        ([0, 0], "zero"),
    ],
)
def test_weights_that_are_no_counts_are_refused(weights, message):
    with pytest.raises(KrimpError, match=message):
        Krimp().fit([["a"], ["b"]], sample_weight=weights)


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, sparse.csr_array, krimp.read])
def test_weights_that_make_too_many_cells_are_refused_before_any_is_made(form):
    with pytest.raises(KrimpError, match="to 200,000,000 cells, and the limit is"):
        KrimpOutliers().fit(form(np.ones((2, 100), bool)), sample_weight=[10**6, 10**6])


def test_a_pipeline_routes_weights_to_the_score():
    rows, weights = [[0, 1, 2], [3, 4], [0, 3], [1]], [9, 6, 1, 1]
    with config_context(enable_metadata_routing=True):
        pipeline = make_pipeline(Krimp(2).set_score_request(sample_weight=True)).fit(ROWS)
        assert pipeline.score(rows, sample_weight=weights) == pytest.approx(pipeline.score(ROWS))


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_the_tags_say_that_words_and_categories_are_welcome(estimator):
    tags = get_tags(estimator).input_tags
    assert (tags.string, tags.categorical) == (True, True)


def test_a_database_works_in_cross_validation():
    frame = FRAME.assign(size=np.arange(20) + 0.5)
    database, y = krimp.read(frame, bins=2), [0, 1] * 10
    assert cross_val_score(KrimpClassifier(), database, y, cv=2).tolist() == [1, 1]
    pipeline = make_pipeline(KrimpImputer(), Krimp(), LogisticRegression())
    search = GridSearchCV(pipeline, {"krimp__min_support": [None, 2]}, cv=2, error_score="raise")
    assert search.fit(database, y).best_score_ == 1


NEW_ROWS = [["beer", "crisps"], ["butter", "crisps", "olives"], ["bread", "butter", "jam"]]


@pytest.fixture(scope="module")
def stored():
    """Estimators that were pickled with models of version 1, each with the results that it gave."""
    with warnings.catch_warnings(action="ignore", category=InconsistentVersionWarning):
        return pickle.loads(
            (Path(__file__).parents[1] / "fixtures/estimators-v1.pickle").read_bytes()
        )


@pytest.mark.parametrize("name", ["Krimp", "Krimp without min-support", "Slim"])
def test_a_stored_transformer_gives_the_results_that_it_gave(stored, name):
    estimator, features, scores, names = stored[name]
    rows = FRAME[:3].assign(age=[20.5, 21.5, 22.5]) if name == "Slim" else NEW_ROWS
    for each in (estimator, pickle.loads(pickle.dumps(estimator))):
        assert each.transform(rows).toarray().tolist() == features
        assert each.score_samples(rows) == pytest.approx(scores)
        assert each.get_feature_names_out().tolist() == names
    assert clone(estimator).fit(rows).table_.settings.objective == "total"


def test_a_stored_classifier_keeps_its_tables_and_predicts(stored):
    classifier, predicted, sizes, scores = stored["KrimpClassifier"]
    for table, size, bits in zip(classifier.tables_, sizes, scores, strict=True):
        assert table.total_bits == pytest.approx(size)
        assert table.score(NEW_ROWS).bits.tolist() == pytest.approx(bits)
    for each in (classifier, pickle.loads(pickle.dumps(classifier))):
        assert each.predict(NEW_ROWS).tolist() == predicted
        assert each.explain(NEW_ROWS).groupby("row")["class"].first().tolist() == predicted
    assert len(clone(classifier).fit(NEW_ROWS, predicted).evidence_tables_) == 2
