"""Numbers, suggestions and made-up rows are judged rightly, on data whose answers are known."""

import numpy as np
import pandas as pd
import pytest

import krimp
from lib.evaluation.filling_numbers import IMPUTERS, error_percent
from lib.evaluation.generating import auc_percent
from lib.evaluation.suggesting import found_percent, hide_items


@pytest.mark.parametrize("imputer", IMPUTERS)
def test_only_the_mean_cannot_use_a_copy_of_the_column(imputer):
    values = np.random.default_rng(0).random(300)
    error = error_percent(imputer, pd.DataFrame({"a": values, "b": 50 * values}), 0, 1)
    assert 90 < error < 110 if imputer == "mean" else error < 30


@pytest.fixture(scope="module")
def pairs():
    """Twenty pairs of items, all equally common."""
    return krimp.read([[f"left {n % 20}", f"right {n % 20}"] for n in range(2000)])


def test_a_tested_basket_loses_one_of_its_own_items(pairs):
    fitted, tested, hidden = hide_items(pairs, 0)
    assert (len(fitted), len(tested)) == (1600, 400)
    whole = {frozenset([*rest, pairs.labels[i]]) for rest, i in zip(tested, hidden, strict=True)}
    assert whole == set(map(frozenset, pairs))


@pytest.mark.parametrize(
    ("suggester", "low", "high"), [("krimp", 100, 100), ("ease", 100, 100), ("popular", 3, 20)]
)
def test_the_other_half_of_a_pair_is_suggested(pairs, suggester, low, high):
    assert low <= found_percent(suggester, pairs, 0, 1) <= high


def test_only_independent_columns_are_told_from_twins(twins):
    assert 40 < auc_percent("krimp", twins, 0, 1) < 60
    assert auc_percent("independent", twins, 0, 1) > 75
