import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.model_selection import cross_val_score

from krimp import KrimpClassifier, KrimpError, api

# Every class has every item equally often: only the combinations tell them apart.
PAIRINGS = {"across": ["ab", "cd"], "down": ["ac", "bd"], "diagonal": ["ad", "bc"]}
ROWS = [list(pair) for pairs in PAIRINGS.values() for pair in pairs] * 10
CLASSES = [name for name in PAIRINGS for _ in range(2)] * 10


@pytest.fixture(scope="module", params=[None, 2], ids=["slim", "krimp"])
def classifier(request):
    return KrimpClassifier(request.param).fit(ROWS, CLASSES)


@pytest.fixture
def searches(monkeypatch):
    """The options of each search that a fit asks for."""
    asked, table = [], api.compress(ROWS, min_support=2)
    monkeypatch.setattr(api, "compress", lambda _, **options: asked.append(options) or table)
    return asked


def test_three_classes_are_told_apart_by_their_patterns(classifier):
    assert classifier.predict(ROWS).tolist() == CLASSES
    assert {table.settings.source for table in classifier.tables_} == (
        {"all" if classifier.min_support else "slim"}
    )


def test_probabilities_follow_from_the_code_lengths(classifier):
    rows = [["a", "b"], ["a", "b", "c"], ["new"], []]
    bits = np.column_stack([table.score(rows).bits for table in classifier.tables_])
    assert classifier.code_lengths(rows) == pytest.approx(bits)
    weights = 2**-bits
    assert classifier.predict_proba(rows) == pytest.approx(weights / weights.sum(1, keepdims=True))


def test_very_long_rows_do_not_underflow(classifier):
    probabilities = classifier.predict_proba([["a", "b", *range(2000)]])
    assert probabilities.sum() == pytest.approx(1)
    assert classifier.classes_[probabilities.argmax()] == "across"


def test_explain_itemises_each_decision(classifier):
    rows = [["a", "c", "new"], ["a", "d"]]
    lines = classifier.explain(rows)
    totals = lines.pivot_table("bits", "row", "class", "sum")
    assert totals.to_numpy() == pytest.approx(classifier.code_lengths(rows))
    first = lines.groupby("row").first()
    assert first["class"].tolist() == classifier.predict(rows).tolist() == ["down", "diagonal"]
    assert list(map(set, first.pattern)) == [{"a", "c"}, {"a", "d"}]
    assert first.usage.tolist() == [10, 10]


def test_tables_share_the_items_and_bins_of_the_whole_training_set():
    frame = pd.DataFrame({"size": np.arange(40) + 0.5, "kind": ["x"] * 20 + ["y"] * 20})
    small, large = KrimpClassifier(bins=2).fit(frame, frame["size"] > 20).tables_
    assert set(small.supports) == set(large.supports)
    assert sorted(small.supports.values()) == [0, 0, 20, 20]


@pytest.mark.parametrize(("length", "min_support"), [(10, 2), (30, None), (2000, None)])
@pytest.mark.filterwarnings("error")
def test_by_default_the_longest_rows_choose_one_search_for_all(searches, length, min_support):
    KrimpClassifier().fit([{"a", "b"}, set(range(length))] * 2, [0, 1] * 2)
    assert [options["min_support"] for options in searches] == [min_support] * 2


def test_a_share_is_of_each_class():
    classifier = KrimpClassifier("50%").fit(ROWS[:30], [0] * 10 + [1] * 20)
    assert [table.settings.min_support for table in classifier.tables_] == [5, 10]


@pytest.mark.parametrize("min_support", [None, 2])
def test_a_class_of_one_empty_row(min_support):
    classifier = KrimpClassifier(min_support).fit([["a", "b"]] * 9 + [[]], [0] * 9 + [1])
    assert classifier.predict([["a", "b"]]).tolist() == [0]


def test_the_time_limit_is_for_all_classes_together(searches):
    KrimpClassifier(2, max_seconds=60).fit(ROWS, CLASSES)
    assert [options["max_seconds"] for options in searches] == [20, 20, 20]


def test_labels_must_match_the_rows():
    with pytest.raises(KrimpError, match="60 rows, but y has 59"):
        KrimpClassifier().fit(iter(ROWS), CLASSES[1:])


def test_measurements_need_no_preparation():
    assert cross_val_score(KrimpClassifier(), *load_iris(return_X_y=True), cv=3).mean() > 0.85
