import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import krimp
from helpers.databases import examples, grouped, narrow_databases, objectives
from krimp import KrimpError, KrimpOutliers
from krimp.reading.outlier_bins import range_edges

ROWS = [["bread", "butter"]] * 60 + [["beer", "crisps"]] * 39 + [["beer", "butter"]]
FRAME = pd.DataFrame({"drink": ["tea", "beer"] * 30, "snack": ["cake", "crisps"] * 30, "at": "inn"})


def test_the_row_that_breaks_the_patterns_is_the_outlier():
    detector = KrimpOutliers()
    assert detector.fit_predict(ROWS).tolist() == [1] * 99 + [-1]
    bits = detector.table_.score(ROWS).bits.to_numpy()
    assert detector.score_samples(ROWS) == pytest.approx(-bits)
    assert detector.offset_ == pytest.approx(-bits.mean() - 3 * bits.std())


def test_equal_rows_have_no_outliers():
    assert set(KrimpOutliers().fit_predict([["a", "b", "c"]] * 77)) == {1}


def test_contamination_sets_the_share_of_outliers():
    predicted = KrimpOutliers(contamination=0.2).fit_predict(grouped(0, 12, 499))
    assert (predicted < 0).mean() == pytest.approx(0.2, abs=0.005)


@pytest.mark.parametrize("share", [0, 0.6, "some", None])
def test_an_impossible_contamination_is_refused(share):
    with pytest.raises(KrimpError, match="contamination"):
        KrimpOutliers(contamination=share).fit(ROWS)


@pytest.mark.parametrize("form", [np.asarray, lambda X: pd.DataFrame(X).astype(str)])
def test_extreme_numbers_are_outliers(form):
    X = np.random.default_rng(0).normal(size=(500, 3)).round(3)
    X[0, 0] = 50
    detector = KrimpOutliers().fit(form(X))
    assert detector.score_samples(form(X)).argmin() == 0
    new = np.array([[0.1, 0.1, 0.1], [0.1, -99.5, 0.1], X[0]])
    assert detector.predict(form(new)).tolist() == [1, -1, -1]


def test_a_value_beyond_the_training_range_costs_more_than_the_last_within():
    detector = KrimpOutliers().fit(pd.DataFrame({"mass": np.linspace(2700.5, 6300.5, 300)}))
    least, most, *beyond = detector.score_samples(pd.DataFrame({"mass": [2700, 6300, 37, 7500]}))
    assert max(beyond) < min(least, most)


@examples(100)
@given(
    st.lists(st.floats(-1e12, 1e12).map(lambda x: round(x, 9)), min_size=13, unique=True),
    st.integers(0, 200),
)
def test_range_edges_ascend_for_any_numbers(values, zeros):
    edges = range_edges(np.array(values + [0.0] * zeros), 5)
    assert 2 <= len(edges) <= 20
    assert np.isfinite(edges).all()
    assert (np.diff(edges) > 0).all()


def test_blank_respondents_are_not_the_most_typical():
    answers = grouped(2, 12, 300, missing=0)[:-1]
    frame = pd.DataFrame(answers).map("answer {}".format).reindex(range(330))
    ranks = krimp.compress(frame, layout="table").score(frame).percentile
    assert ranks[300:].min() > 50


def test_the_percentile_counts_shorter_rows_and_half_of_the_equal_ones():
    rows = grouped(1, 5, 200)
    scores = krimp.compress(rows).score(rows)
    expected = 100 * (scores.bits.round(6).rank() - 0.5) / len(rows)
    assert scores.percentile.tolist() == pytest.approx(expected.tolist())


@examples(40)
@given(narrow_databases(), objectives, st.sets(st.integers(0, 25)))
def test_an_explanation_adds_up_to_the_score(rows, objective, strange):
    table = krimp.compress(rows, objective=objective, layout="baskets", effort=0)
    for row in (rows[0], sorted(strange), []):
        lines = table.explain(row)
        assert lines.bits.sum() == pytest.approx(table.score([row]).bits[0])
        assert lines.bits.is_monotonic_decreasing
        held = [item for items in lines["items"][lines.kind != "missing"] for item in items]
        assert sorted(held) == sorted(map(str, row))


@pytest.mark.parametrize(
    ("row", "kind", "symbol"),
    [
        ({"drink": "tea", "snack": "cake", "at": None}, "missing", "no value for at"),
        ({"drink": "tea", "snack": "cake", "at": "home"}, "unseen", "at=home, never seen"),
        (["drink=tea", "drink=beer", "snack=cake", "at=inn"], "extra", "beside an item that rules"),
    ],
)
def test_an_explanation_starts_with_what_is_odd(row, kind, symbol):
    table = krimp.compress(FRAME)
    lines = table.explain(row)
    assert lines.kind[0] == kind
    assert symbol in lines.symbol[0]
    assert (lines.kind == "missing").sum() <= (kind != "unseen")
    assert lines.bits.sum() == pytest.approx(table.score([row]).bits[0])


@pytest.mark.parametrize("objective", ["evidence", "total"])
def test_an_item_out_of_its_pattern_names_what_it_lacks(objective):
    lines = krimp.compress(ROWS, objective=objective).explain(["bread"])
    assert lines.symbol[lines.kind == "item"].tolist() == ["bread without butter"]


def test_thousands_of_absent_items_take_one_line():
    random = np.random.default_rng(0)
    rows = [["bag", *random.choice(3000, 40, replace=False)] for _ in range(400)]
    table = krimp.compress(rows, layout="baskets", effort=0)
    lines = table.explain(rows[0][1:2])
    assert "lacks bag" in lines.symbol.tolist()
    assert len(lines) <= 32
    assert lines.symbol.str.fullmatch(r"(lacks|nothing in) [\d,]+ other (items|columns)").sum() == 1
