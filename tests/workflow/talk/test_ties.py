"""The tie study: shuffles, their ranges, and the evidence on a row that does not add up."""

from pathlib import Path

import pandas as pd
import pytest

import krimp
from lib.tables import read_csv
from slides.shuffle_ties import shuffled_runs
from slides.study_ties import misprints, pruning, ranges
from talk.mining import mine

ROOT = Path(__file__).parents[3]
SLIDES = read_csv(ROOT / "config/slides.csv")


@pytest.fixture
def ties():
    """Four shuffles of closed itemsets. Pruning takes 0, 2, 2 and 2 elements."""
    naive = [(150, 4800.2), (148, 4700.4), (152, 4900.0), (149, 4754.3)]
    pruned = [(150, 4800.2), (146, 4559.3), (150, 4758.9), (147, 4618.0)]
    return pd.DataFrame(
        [
            ("Closed", algorithm, seed, items, bits, 500_000.0, 500_000 + bits)
            for algorithm, runs in [("Naive", naive), ("Naive&Prune", pruned)]
            for seed, (items, bits) in enumerate(runs, 1)
        ],
        columns=["source", "algorithm", "seed", "c_items", "c_table", "db", "compress"],
    )


def test_each_figure_is_placed_in_its_range(ties):
    placed = ranges(ties, SLIDES).set_index(["algorithm", "size"]).drop(columns="source")
    assert len(placed) == 8
    assert placed.loc["Naive", "c_items"].tolist() == [149, 149, 148, 152, 4, 1, 2, True]
    assert placed.loc["Naive&Prune", "c_table"].tolist() == [4631, 4613, 4559, 4800, 4, 1, 3, True]
    assert not placed.loc[("Naive", "db"), "inside"]


def test_what_pruning_removes_is_counted_by_shuffle(ties):
    counted = pruning(ties, SLIDES).drop(columns="source").to_numpy().tolist()
    assert counted == [[0, 0, 1, 2], [2, 136, 1, 2], [2, 141, 2, 2]]


def test_both_readings_of_a_row_that_does_not_add_up_meet_the_shuffles(ties):
    columns = ["reading", "c_table", "table_bits", "shuffles", "matching"]
    assert misprints(ties, SLIDES)[columns].to_numpy().tolist() == [
        ["printed", 4631, 123, 3, 0],
        ["implied", 4613, 141, 3, 2],
    ]
    assert misprints(ties, SLIDES.replace(4631, 4613)).empty


def test_shuffles_are_seeded_and_differ():
    database = krimp.read(ROOT / "workflow/data/mushroom.dat.gz")
    starts, items, _ = mine(database, 724, "closed")
    candidates = krimp.Database(database.labels, starts, items)
    runs = shuffled_runs(database, candidates, 4, objective="total")
    assert runs["compress"].nunique() > 1
    assert runs[:2].equals(shuffled_runs(database, candidates, 2, objective="total"))
