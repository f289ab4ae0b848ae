"""Outlier detectors are judged rightly, on data whose outliers are known."""

import numpy as np
import pandas as pd
import pytest

import krimp
from benchmark.quality.outliers import labelled_outliers
from extensions.outliers.measure import kinds
from lib.evaluation.outliers import outlier_auc, rank_random_baskets, with_random_baskets
from lib.evaluation.synthetic import Planting, planted


@pytest.mark.parametrize(("detector", "auc"), [("krimp", 1), ("forest", 1), ("independent", 0.5)])
def test_a_wrong_pairing_of_common_values_is_an_outlier(detector, auc):
    colours = ["red", "green", "blue"]
    frame = pd.DataFrame({"coat": colours * 31, "hat": colours * 30 + colours[1:] + colours[:1]})
    assert outlier_auc(detector, krimp.read(frame), np.arange(93) >= 90, 0, 1) == auc


def test_random_baskets_have_the_lengths_and_the_items_of_the_others():
    rows = [["a", "b", "c"], ["d"], []] * 5
    added = list(with_random_baskets(krimp.read(rows), 0))[len(rows) :]
    assert len(added) == 100
    assert {len(row) for row in added} == {1, 3}
    assert {item for row in added for item in row} == set("abcd")


def test_bits_alone_follow_the_length_and_the_detector_does_not():
    database, _ = planted(Planting(1500, 100, 4, 0), 0)
    ours, bits, rarity = (
        rank_random_baskets(d, database, 0, 1) for d in ("krimp", "bits", "rarity")
    )
    assert abs(ours[1]) < 0.1 < 0.9 < bits[1]
    assert min(ours[0], rarity[0]) > bits[0] + 0.1


def test_outliers_of_another_class_do_not_show_their_class():
    database = krimp.read([["1", "a", "b"]] * 5 + [["2", "c", "d"]] * 3, layout="baskets")
    _, (kind, usual, odd) = kinds(database, [1, 2], 0)
    assert (kind, usual, odd) == ("another class", [["a", "b"]] * 5, [["c", "d"]] * 3)
    assert len(list(kinds(database, None, 0))) == 1


def test_the_rarer_last_value_marks_outliers_and_is_no_item(tmp_path):
    path = tmp_path / "odd.arff"
    path.write_text("@relation odd\n@attribute a {0,1}\n@attribute c {1,0}\n@DATA\n0,1\n0,1\n1,0\n")
    database, outliers = labelled_outliers(str(path))
    assert outliers.tolist() == [False, False, True]
    assert [len(row) for row in database] == [1, 1, 1]
