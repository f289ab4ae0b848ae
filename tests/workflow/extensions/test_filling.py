"""Filling in is judged rightly, on data whose answers are known."""

import numpy as np
import pandas as pd
import pytest

import krimp
from lib.evaluation.filling import as_table, fill_in, hide


def test_a_table_has_the_databases_columns_and_only_items_are_hidden():
    database = krimp.read(pd.DataFrame({"a": ["x", "y", None] * 20, "b": ["u", None, "v"] * 20}))
    table = as_table(database)
    assert table.shape == (60, 2)
    assert [{c[len("item ") :] for c in row if pd.notna(c)} for row in table.to_numpy()] == [
        set(row) for row in database
    ]
    fitted, tested, hidden = hide(table, 0)
    assert (len(fitted), len(tested)) == (48, 12)
    assert set(fitted.index).isdisjoint(tested.index)
    assert pd.notna(tested.to_numpy()[np.arange(12), hidden]).all()


@pytest.mark.parametrize(
    ("filler", "low", "high"), [("krimp", 60, 60), ("forest", 60, 60), ("commonest", 5, 30)]
)
def test_a_cell_that_follows_from_another_is_filled_in(twins, filler, low, high):
    result = fill_in(filler, as_table(twins), seed=0, threads=1)
    assert result["cells"] == 60
    assert low <= result["correct"] <= high


@pytest.mark.parametrize("filler", ["krimp", "forest", "commonest"])
def test_a_blank_is_no_answer_however_common(filler):
    cells = np.random.default_rng(0).choice([*"abc", *[None] * 7], (1000, 4))
    result = fill_in(filler, as_table(krimp.read(pd.DataFrame(cells), layout="table")), 0, 1)
    assert 0.2 < result["correct"] / result["cells"] < 0.45
