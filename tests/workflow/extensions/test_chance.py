"""What a search finds is counted rightly, on data whose patterns are known."""

import pytest

import krimp
from extensions.chance.measure import findings


def test_findings_give_the_lift_over_independent_items(twins):
    found = findings(krimp.compress(twins, min_support=2))
    assert (found["patterns"], found["median_lift"]) == (3, pytest.approx(3))
