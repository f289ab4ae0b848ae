"""The planted link is as strong as the study says, and each search's pairs are read rightly."""

import numpy as np
import pandas as pd
import pytest

from extensions.links.measure import LINK, linked_table, reported_pairs


def test_the_link_has_its_strength():
    rng = np.random.default_rng(0)
    people = pd.concat(linked_table(40, rng) for _ in range(50)) == "is"
    assert people.groupby("smoker")["ill"].mean().tolist() == pytest.approx([0.15, 0.4], abs=0.015)


@pytest.mark.parametrize("search", ["rules", "fisher", "evidence"])
def test_a_strong_link_is_the_only_pair_reported(search):
    table = linked_table(15, np.random.default_rng(0))
    assert reported_pairs(search, table) == set()
    assert reported_pairs(search, table.assign(ill=table["smoker"])) == {LINK}
