from functools import wraps

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score

from helpers.databases import grouped, planted
from krimp import KrimpClassifier, KrimpError
from krimp.api import patterns as api
from krimp.base import arrays

# Every class has every item equally often: only the combinations tell them apart.
PAIRINGS = {"across": ["ab", "cd"], "down": ["ac", "bd"], "diagonal": ["ad", "bc"]}
ROWS = [list(pair) for pairs in PAIRINGS.values() for pair in pairs] * 10
CLASSES = [name for name in PAIRINGS for _ in range(2)] * 10


@pytest.fixture(scope="module", params=[None, 2], ids=["slim", "krimp"])
def classifier(request):
    return KrimpClassifier(request.param).fit(ROWS, CLASSES)


@pytest.fixture
def searches(monkeypatch):
    """The options of each search that a fit asks for. Each is then run for no pattern at all."""
    asked, compress = [], api.compress

    @wraps(compress)
    def note(rows, **options):
        asked.append(options)
        return compress(rows, objective=options["objective"], candidates=[list(rows.labels[:1])])

    monkeypatch.setattr(api, "compress", note)
    return asked


def test_three_classes_are_told_apart_by_their_patterns(classifier):
    assert classifier.predict(ROWS).tolist() == CLASSES
    assert {table.settings.source for table in classifier.tables_} == (
        {"all" if classifier.min_support else "slim"}
    )


def talk_bits(table, row):
    """The talk's code, with singletons that fall back on their supports."""
    weight = sum(table.supports.values()) + table.items / 2
    counts = {
        items: usage + (1 if items[1:] else 2 * (support + 0.5) / weight)
        for items, usage, support in table.elements
    }
    return sum(np.log2(sum(counts.values()) / counts[items]) for items in table.cover(row))


def test_lengths_and_probabilities_follow_the_definition():
    rows = planted(3, 9, 90, 4, 6)
    classifier = KrimpClassifier().fit(rows, [len(row) % 2 + (0 in row) for row in rows])
    talk = np.array([[talk_bits(table, row) for table in classifier.tables_] for row in rows])
    scores = [table.score(rows) for table in classifier.evidence_tables_]
    both = talk + np.column_stack([each.bits for each in scores])
    assert classifier.code_lengths(rows) == pytest.approx(both)
    prior = np.array([table.rows for table in classifier.tables_]) / len(rows)
    alone = np.column_stack([each.standard_bits for each in scores])
    classifier.weights_ = np.array([0.5, 0.25, 0.125])
    odds = (prior * 2**-both) ** 0.5 * (prior * 2**-alone) ** 0.25 * prior**0.125
    assert classifier.predict_proba(rows) == pytest.approx(odds / odds.sum(1, keepdims=True))


@pytest.mark.parametrize("min_support", ["auto", None])
@pytest.mark.parametrize(("breakfasts", "parties"), [(50, 20), (20, 50), (5000, 20), (20, 5000)])
def test_an_item_speaks_for_the_class_that_had_it(min_support, breakfasts, parties):
    meals = [["jam", "bread"]] * breakfasts + [["beer", "crisps"]] * parties
    classes = ["breakfast"] * breakfasts + ["party"] * parties
    predicted = KrimpClassifier(min_support).fit(meals, classes).predict([["jam"], ["beer"]])
    assert predicted.tolist() == ["breakfast", "party"]


def test_what_no_class_has_seen_favours_none():
    frame = pd.DataFrame({"a": ["x", "y"] * 100, "b": "z"})
    classifier = KrimpClassifier(layout="table").fit(frame, [0] * 180 + [1] * 20)
    cells = [{"a": "x", "b": value} for value in ("z", "new", None)]
    assert classifier.predict_proba(cells)[:, 0] == pytest.approx(0.9, abs=0.03)
    meals = KrimpClassifier().fit([["a"], ["b"]] * 100, [0] * 180 + [1] * 20)
    plain, strange = meals.predict_proba([["a"], ["a", "new", "newer"]])
    assert plain == pytest.approx(strange)


def test_probabilities_are_calibrated_where_columns_repeat_each_other():
    random = np.random.default_rng(0)
    y = random.random(4000) < 0.5
    hint = y ^ (random.random(4000) < 0.25)
    noisy = hint[:, None] ^ (random.random((4000, 12)) < 0.1)
    frame = pd.DataFrame(np.where(noisy, "up", "down")).add_prefix("copy ")
    classifier = KrimpClassifier(None, layout="table").fit(frame[:2000], y[:2000])
    chances = classifier.predict_proba(frame[2000:])
    assert chances.max(axis=1).mean() == pytest.approx(0.75, abs=0.05)
    assert (classifier.predict(frame[2000:]) == chances.argmax(axis=1)).all()


def test_all_classes_share_the_columns_that_are_found_in_the_data():
    rows = grouped(1, 4, 300, missing=0)[:-1]
    tables = KrimpClassifier().fit(rows, [row[0] for row in rows]).evidence_tables_
    columns = {frozenset(f"{10 * c + v}" for v in range(3)) for c in range(4)}
    assert [set(map(frozenset, table.columns)) for table in tables] == [columns] * 3


def test_a_weight_counts_how_often_a_row_occurs(classifier):
    weighted = clone(classifier).fit([*ROWS[:6], ["z"]], [*CLASSES[:6], "no"], [10] * 6 + [0])
    assert weighted.classes_.tolist() == classifier.classes_.tolist()
    assert weighted.predict_proba(ROWS) == pytest.approx(classifier.predict_proba(ROWS))


def test_very_long_rows_do_not_underflow(classifier):
    probabilities = classifier.predict_proba([["a", "b", *range(2000)]])
    assert probabilities.sum() == pytest.approx(1)
    assert classifier.classes_[probabilities.argmax()] == "across"


@pytest.mark.parametrize("block", [8, 1 << 18])
def test_explain_itemises_each_decision(classifier, block, monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK", block)
    rows = [["a", "c"], ["a", "d", "new", "newer"], [], ["a", "b", "c"]] * 3
    lines = classifier.explain(rows)
    for column, how, expected in [
        ("bits", "sum", classifier.code_lengths(rows)),
        ("total_bits", "first", classifier.code_lengths(rows)),
        ("probability", "first", classifier.predict_proba(rows)),
    ]:
        assert lines.pivot_table(column, "row", "class", how).to_numpy() == pytest.approx(expected)
    for (row, _, _), patterns in lines.groupby(["row", "class", "code"], observed=True).pattern:
        assert sorted(item for pattern in patterns for item in pattern) == rows[row]
    first = lines.groupby("row").first()
    assert first["class"].tolist() == classifier.predict(rows).tolist()
    assert first["class"].tolist()[:2] == ["down", "diagonal"]
    assert list(map(set, first.pattern[:2])) == [{"a", "c"}, {"a", "d"}]
    assert first.usage.tolist()[:2] == [10, 10]


def test_explain_adds_up_for_two_values_of_one_column():
    frame = pd.DataFrame({"a": ["x", "y"] * 20, "b": ["p", "q", "q", "q"] * 10})
    classifier, row = KrimpClassifier().fit(frame, frame.b), [["a=x", "a=y", "b=p"]]
    totals = classifier.explain(row).groupby("class", observed=True).bits.sum()
    assert totals.tolist() == pytest.approx(classifier.code_lengths(row)[0])


def test_tables_share_the_items_and_bins_of_the_whole_training_set():
    frame = pd.DataFrame({"size": np.arange(40) + 0.5, "kind": ["x"] * 20 + ["y"] * 20})
    small, large = KrimpClassifier(bins=2).fit(frame, frame["size"] > 20).tables_
    assert set(small.supports) == set(large.supports)
    assert sorted(small.supports.values()) == [0, 0, 20, 20]


@pytest.mark.parametrize(("length", "min_support"), [(10, 2), (30, None), (2000, None)])
@pytest.mark.filterwarnings("error")
def test_by_default_the_longest_rows_choose_one_search_for_all(searches, length, min_support):
    KrimpClassifier().fit([{"a", "b"}, set(range(length))] * 2, [0, 1] * 2)
    assert [options["min_support"] for options in searches] == [min_support, None] * 2


def test_a_share_is_of_each_class():
    classifier = KrimpClassifier("50%").fit(ROWS[:30], [0] * 10 + [1] * 20)
    assert [table.settings.min_support for table in classifier.tables_] == [5, 10]


@pytest.mark.parametrize("min_support", [None, 2])
def test_a_class_of_one_empty_row(min_support):
    classifier = KrimpClassifier(min_support).fit([["a", "b"]] * 9 + [[]], [0] * 9 + [1])
    assert classifier.predict([["a", "b"]]).tolist() == [0]


def test_the_time_limit_is_for_all_classes_together(searches):
    KrimpClassifier(2, max_seconds=60).fit(ROWS, CLASSES)
    assert [options["max_seconds"] for options in searches] == [10] * 6


def test_labels_must_match_the_rows():
    with pytest.raises(KrimpError, match="60 rows, but y has 59"):
        KrimpClassifier().fit(iter(ROWS), CLASSES[1:])


def test_measurements_need_no_preparation():
    assert cross_val_score(KrimpClassifier(), *load_iris(return_X_y=True), cv=3).mean() > 0.85
