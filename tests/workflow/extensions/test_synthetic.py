"""The generated data holds what it claims to."""

from types import SimpleNamespace

import numpy as np
import pytest

import krimp
from lib.evaluation.synthetic import PLANTINGS, coin_flips, planted, recovery, shuffled


def test_planted_patterns_are_in_their_share_of_the_rows():
    database, truth = planted(PLANTINGS["small"], 0)
    rows = [set(row) for row in database]
    assert (len(rows), len(database.labels), len(truth)) == (2000, 100, 20)
    assert all(2 <= len(items) <= 6 and sum(items <= row for row in rows) >= 10 for items in truth)
    assert list(database) == list(planted(PLANTINGS["small"], 0)[0])
    assert list(database) != list(planted(PLANTINGS["small"], 1)[0])


def test_shuffling_keeps_supports_and_columns_and_nothing_else():
    database = krimp.read([["red", "round", "x", "y"]] * 200 + [["green", "long"]] * 200)
    mixed = shuffled(database, 0, [("red", "green"), ("round", "long")])
    rows = [set(row) for row in mixed]
    assert np.array_equal(mixed.supports, database.supports)
    assert all(len(row & {"red", "green"}) == len(row & {"round", "long"}) == 1 for row in rows)
    for pair in ({"red", "round"}, {"x", "y"}):
        assert sum(pair <= row for row in rows) == pytest.approx(100, abs=20)


def test_coin_flips_have_their_chance():
    assert coin_flips(1000, 20, 0, chance=0.3).supports == pytest.approx([300] * 20, abs=60)


def test_only_exact_matches_count():
    table = SimpleNamespace(patterns=[SimpleNamespace(items=items) for items in ("ab", "cd", "ef")])
    found = recovery(table, {frozenset("ba"), frozenset("cde")})
    assert found == {"planted": 2, "reported": 3, "matched": 1, "f1": 0.4}
