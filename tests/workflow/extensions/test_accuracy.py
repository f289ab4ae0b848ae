"""The classifiers are judged rightly, on data whose classes are known."""

import pytest

from lib.evaluation.classification import cross_validate, split_classes
from lib.job import Refusal


def test_class_items_are_removed_and_each_row_needs_one():
    assert split_classes([("1", "a"), ("b", "2")], [1, 2]) == ([["a"], ["b"]], ["1", "2"])
    with pytest.raises(Refusal, match="row 2 has 0 of the class_items"):
        split_classes([("1", "a"), ("b",)], [1, 2])


@pytest.mark.parametrize("classifier", ["krimp", "logistic"])
def test_cross_validation_counts_the_errors(classifier):
    rows = [list("abc")] * 20 + [list("def")] * 20
    classes = ["x"] * 21 + ["y"] * 19  # One row has the wrong class.
    folds = cross_validate(classifier, rows, classes, folds=4, seed=0, threads=1)
    assert folds["rows"].tolist() == [10] * 4
    assert folds["correct"].sum() == 39
