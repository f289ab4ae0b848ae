"""The segments' study gives both methods the same rows, and judges them rightly."""

import pandas as pd
import pytest

import krimp
from extensions.segments.measure import agreement, as_cells, compared


def test_purity_forgives_a_split_kind_and_the_rand_index_does_not():
    assert agreement(list("aabb"), [1, 1, 0, 0]) == {"rand_index": 1, "purity_percent": 100}
    split = agreement(list("aabb"), [0, 0, 1, 2])
    assert split == {"rand_index": pytest.approx(4 / 7), "purity_percent": 100}
    assert agreement(list("aaab"), [0, 0, 0, 0])["purity_percent"] == 75


def test_k_modes_gets_a_tables_columns_or_one_for_each_item():
    table = pd.DataFrame({"coat": ["red", "blue", "red"], "hat": ["cap", "cap", "fez"]})
    cells = as_cells(krimp.read(table))
    assert (cells == cells[0]).tolist() == [[True, True], [False, True], [True, False]]
    assert (as_cells(krimp.read([["a", "b"], ["b"]])) > 0).sum(axis=1).tolist() == [2, 1]


def test_both_methods_find_two_plain_kinds():
    database = krimp.read([["a", "b"]] * 30 + [["c", "d"]] * 20)
    rows = compared(database, [0] * 30 + [1] * 20, None, 0)
    assert [(row["segments"], row["rand_index"]) for row in rows] == [(2, 1), (2, 1)]
