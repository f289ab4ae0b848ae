"""The methods and their baselines are judged rightly, on data whose answers are known."""

import numpy as np
import pandas as pd
import pytest

import krimp
from lib.filling import as_table, fill_in, hide
from lib.outliers import outlier_auc
from lib.reports.summaries import standing
from rank_outliers import kinds
from shuffle_data import findings


@pytest.fixture(scope="module")
def twins():
    """Two columns that always agree, in three equally common ways."""
    colours = ["red", "green", "blue"] * 100
    return krimp.read(pd.DataFrame({"coat": colours, "hat": colours}))


def test_a_table_has_the_databases_columns_and_only_items_are_hidden():
    database = krimp.read(pd.DataFrame({"a": ["x", "y", None] * 20, "b": ["u", None, "v"] * 20}))
    table = as_table(database)
    assert table.shape == (60, 2)
    assert [{c[len("item ") :] for c in row if pd.notna(c)} for row in table.to_numpy()] == [
        set(row) for row in database
    ]
    fitted, tested, hidden = hide(table, 0)
    assert (len(fitted), len(tested)) == (48, 12)
    assert set(fitted.index).isdisjoint(tested.index)
    assert pd.notna(tested.to_numpy()[np.arange(12), hidden]).all()


@pytest.mark.parametrize(
    ("filler", "low", "high"), [("krimp", 60, 60), ("forest", 60, 60), ("commonest", 5, 30)]
)
def test_a_cell_that_follows_from_another_is_filled_in(twins, filler, low, high):
    result = fill_in(filler, as_table(twins), seed=0, threads=1)
    assert result["cells"] == 60
    assert low <= result["correct"] <= high


@pytest.mark.parametrize(("detector", "auc"), [("krimp", 1), ("forest", 1), ("independent", 0.5)])
def test_a_wrong_pairing_of_common_values_is_an_outlier(detector, auc):
    colours = ["red", "green", "blue"]
    frame = pd.DataFrame({"coat": colours * 31, "hat": colours * 30 + colours[1:] + colours[:1]})
    assert outlier_auc(detector, krimp.read(frame), np.arange(93) >= 90, 0, 1) == auc


def test_outliers_of_another_class_do_not_show_their_class():
    database = krimp.read([["1", "a", "b"]] * 5 + [["2", "c", "d"]] * 3, layout="baskets")
    _, (kind, usual, odd) = kinds(database, [1, 2], 0)
    assert (kind, usual, odd) == ("another class", [["a", "b"]] * 5, [["c", "d"]] * 3)
    assert len(list(kinds(database, None, 0))) == 1


def test_findings_give_the_lift_over_independent_items(twins):
    found = findings(krimp.compress(twins, min_support=2))
    assert (found["patterns"], found["median_lift"]) == (3, pytest.approx(3))


def test_a_baseline_that_wins_is_named():
    tasks, methods = pd.Series(list("aaabbbccc")), pd.Series(["ours", "x", "y"] * 3)
    scores = pd.Series([3, 1, 2, 2, 2, 1, 1, 2, 3])
    assert standing(tasks, methods, scores) == (["a"], ["b"], [("c", "y")])


@pytest.mark.parametrize("filler", ["krimp", "forest", "commonest"])
def test_a_blank_is_no_answer_however_common(filler):
    cells = np.random.default_rng(0).choice([*"abc", *[None] * 7], (1000, 4))
    result = fill_in(filler, as_table(krimp.read(pd.DataFrame(cells), layout="table")), 0, 1)
    assert 0.2 < result["correct"] / result["cells"] < 0.45
