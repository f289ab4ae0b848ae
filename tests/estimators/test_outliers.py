import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import krimp
from helpers.databases import examples, grouped, narrow_databases, objectives
from krimp import KrimpError, KrimpOutliers
from krimp.estimators.outliers import even_edges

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


def measurements():
    return pd.DataFrame(np.random.default_rng(0).normal(13, 0.8, (180, 12)).round(2)).add_prefix(
        "c"
    )


def with_typo(value):
    frame = measurements()
    frame.loc[7, "c3"] = value
    return frame


def test_a_wild_number_among_the_training_rows_is_flagged_and_explained():
    frame = with_typo(1400)
    detector = KrimpOutliers().fit(frame)
    assert detector.predict(frame)[7] == -1
    for table in (detector.table_, krimp.compress(frame)):
        scores, lines = table.score(frame), table.explain(frame.loc[7])
        assert (scores.bits.idxmax(), scores.percentile[7]) == (7, 100)
        assert (lines.symbol[0], lines.kind[0]) == ("c3 is far out", "far")
        assert lines.bits.sum() == pytest.approx(scores.bits[7])


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("kind", [KrimpOutliers, krimp.Krimp])
def test_a_number_costs_more_the_farther_out_it_is(kind, sign):
    rows = pd.concat([with_typo(13 + sign * by).loc[[7]] for by in (10, 20, 1000, 1e100)])
    scores = kind().fit(measurements()).score_samples(rows)
    assert (np.diff(scores) < 0).all()
    assert scores[0] - scores[1] == pytest.approx(4, abs=0.1)


def test_ordinary_numbers_cost_no_more_than_their_bins():
    frame = measurements()
    table = krimp.compress(frame)
    pd.testing.assert_frame_equal(table.score(frame), table.score(krimp.read(frame)))


def test_one_wild_number_does_not_hide_another():
    frame = with_typo(1e200)
    frame.loc[9, "c5"] = 1400
    assert KrimpOutliers().fit_predict(frame)[[7, 9]].tolist() == [-1, -1]


def test_evenly_spread_numbers_have_no_outliers():
    assert set(KrimpOutliers().fit_predict(pd.DataFrame({"x": np.linspace(0.5, 9.5, 100)}))) == {1}


@pytest.mark.parametrize("seed", range(4))
def test_contamination_holds_for_a_single_column_of_numbers(seed):
    frame = pd.DataFrame({"x": np.random.default_rng(seed).normal(50, 10, 60).round(2)})
    assert (KrimpOutliers(contamination=0.1).fit_predict(frame) < 0).sum() == 6


@pytest.mark.parametrize(("rare", "flagged"), [(11, 12), (30, 1)])
def test_equal_rows_at_the_limit_go_to_the_side_that_is_nearer_the_share(rare, flagged):
    frame = pd.DataFrame({"pet": ["yak"] + ["cat"] * rare + ["dog"] * (99 - rare)})
    assert (KrimpOutliers(contamination=0.1).fit_predict(frame) < 0).sum() == flagged


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("values", "odd"),
    [
        ([-1.7e308, 1.7e308, *range(40)], [0, 1]),
        (np.linspace(-1, 1, 50) * 1.79e308, []),
        (np.linspace(1, 1.7, 50) * 1e308, []),
        (np.arange(50) * 5e-324, []),
    ],
)
def test_a_column_may_span_the_range_of_floats(values, odd):
    predicted = KrimpOutliers().fit_predict(np.array(values, float)[:, None])
    assert np.flatnonzero(predicted < 0).tolist() == odd


def shopping(odd=30):
    """Baskets of many lengths whose items follow a popularity. The last have random items."""
    rng, popularity = np.random.default_rng(0), np.arange(1, 151) ** -1.5
    chances = [popularity / popularity.sum()] * 3000 + [None] * odd
    return [rng.choice(150, min(rng.geometric(0.25), 40), False, p).tolist() for p in chances]


@pytest.mark.parametrize("form", ["baskets", "onehot", "flags beside a column"])
def test_a_basket_is_judged_among_those_of_its_length(form):
    rows = data = shopping()
    lengths, is_odd = pd.Series(map(len, rows)), np.arange(len(rows)) >= 3000
    if form != "baskets":
        data = pd.DataFrame({f"i{item}": [item in row for row in rows] for item in range(150)})
        data = data if form == "onehot" else data.assign(shop=["north", "south"] * 1515)
    scores = krimp.compress(data, effort=0, rules=False).score(data)
    assert scores.bits.corr(lengths, "spearman") > 0.7
    for oddness in (scores.percentile, -KrimpOutliers(effort=0).fit(data).score_samples(data)):
        assert roc_auc_score(is_odd, oddness) > 0.95
        assert abs(lengths.corr(pd.Series(oddness), "spearman")) < 0.15


def test_the_longest_baskets_are_not_the_oddest():
    rows = shopping(odd=0)
    ranks = krimp.compress(rows, effort=0, rules=False).score(rows).percentile
    assert ranks[np.argsort(list(map(len, rows)))[-20:]].mean() == pytest.approx(50, abs=20)


def test_the_norms_are_saved_and_an_older_model_ranks_by_bits(tmp_path):
    rows, path = shopping(), tmp_path / "model.json"
    table = krimp.compress(rows, effort=0, rules=False)
    table.save(path)
    pd.testing.assert_frame_equal(krimp.load(path).score(rows), table.score(rows))
    model = json.loads(path.read_text()) | {"version": 2, "percentiles": [[0, 0], [1000, 100]]}
    del model["norms"]
    path.write_text(json.dumps(model))
    scores = krimp.load(path).score(rows)
    assert scores.percentile.tolist() == pytest.approx((scores.bits / 10).tolist(), abs=1e-6)


@examples(100)
@given(
    st.lists(st.floats(-1e12, 1e12).map(lambda x: round(x, 9)), min_size=13, unique=True),
    st.integers(0, 200),
)
def test_even_edges_ascend_for_any_numbers(values, zeros):
    edges = even_edges(np.array(values + [0.0] * zeros), 5)
    assert 2 <= len(edges) <= 6
    assert np.isfinite(edges).all()
    assert (np.diff(edges) > 0).all()


def test_blank_respondents_are_not_the_most_typical():
    answers = grouped(2, 12, 300, missing=0)[:-1]
    frame = pd.DataFrame(answers).map("answer {}".format).reindex(range(330))
    ranks = krimp.compress(frame, layout="table").score(frame).percentile
    assert ranks[300:].min() > 50


def test_the_percentile_counts_shorter_rows_and_half_of_the_equal_ones():
    rows = pd.DataFrame([{i // 10: f"answer {i}" for i in row} for row in grouped(1, 5, 200)])
    scores = krimp.compress(rows, layout="table").score(rows)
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
