"""The evidence code: its sizes, its columns, its scores, and that it finds nothing in noise."""

from itertools import chain, combinations
from math import isfinite
from random import Random

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import krimp
from helpers.databases import examples, grouped, narrow_databases, orders, seeds
from helpers.reference import Reference, total_length
from helpers.searches import DATA, engine_for, itemsets_of, reference_of
from krimp.engine.growth.echoes import ALLOWANCE, drop_echoes
from krimp.model.covers import holders
from krimp.model.oddness import oddness
from lib.evaluation.synthetic import PLANTINGS, coin_flips, planted, recovery, shuffled

FRUIT = pd.DataFrame(
    [("red", "round")] * 54
    + [("red", "long")] * 2
    + [("red", None)] * 4
    + [("green", "round")] * 2
    + [("green", "long")] * 32
    + [("green", None)] * 6,
    columns=["colour", "shape"],
)
RED_ROUND = frozenset(["colour=red", "shape=round"])
GREEN_LONG = frozenset(["colour=green", "shape=long"])


@pytest.mark.parametrize(
    ("patterns", "shape", "colour", "table"),
    [
        ([], 132.981, 97.095, 0),
        ([RED_ROUND], 145.429, 25.697, 10.069),
        ([RED_ROUND, GREEN_LONG], 156.402, 13.793, 21.443),
    ],
)
def test_the_reference_gives_the_sizes_of_the_example(patterns, shape, colour, table):
    columns = [{"colour=red", "colour=green"}, {"shape=round", "shape=long"}]
    reference = Reference(krimp.read(FRUIT), objective="evidence", columns=columns)
    columns = reference.symbol_counts(reference.covers(patterns))
    sizes = [*map(total_length, columns), reference.sizes(patterns)[0]]
    assert sizes == pytest.approx([shape, colour, table], abs=5e-4)


@pytest.mark.parametrize("options", [{}, {"min_support": 1, "objective": "evidence"}])
def test_both_searches_solve_the_example(options):
    table = krimp.compress(FRUIT, **options)
    assert table.columns == (("shape=round", "shape=long"), ("colour=red", "colour=green"))
    assert itemsets_of(table) == {RED_ROUND}
    sizes = (table.standard_bits, table.table_bits, table.total_bits)
    assert sizes == pytest.approx((230.076, 10.069, 181.195), abs=5e-4)


def test_every_objective_knows_the_size_of_independent_columns():
    for objective in ("evidence", "total", "data"):
        table = krimp.compress(FRUIT, objective=objective)
        assert table.independent_bits == pytest.approx(230.076, abs=5e-4)


@examples(60)
@given(narrow_databases(), orders)
def test_columns_never_share_a_row_and_come_by_falling_entropy(rows, order):
    table = krimp.compress(rows, item_order=order, effort=0)
    reference = Reference(rows, order, "evidence", table.columns)
    assert list(map(set, table.columns)) == reference.columns
    assert all(len(row & column) <= 1 for row in reference.rows for column in reference.columns)


@pytest.mark.parametrize(
    ("name", "columns", "bits"), [("mushroom", 23, 266_050.76), ("chess", 37, 71_091.55)]
)
def test_columns_are_found_in_numbered_items(name, columns, bits):
    table = krimp.compress(DATA / f"{name}.dat.gz", effort=0)
    assert (len(table.columns), round(table.standard_bits, 2)) == (columns, bits)


def test_dummies_get_their_columns_back():
    random = np.random.default_rng(0)
    sizes = {"a": 2, "b": 300, "c": 5}
    frame = pd.DataFrame({name: random.integers(size, size=3000) for name, size in sizes.items()})
    dummies = pd.get_dummies(frame.astype(str)).assign(a_flag=frame.index == 7)
    columns = krimp.compress(dummies).columns
    found = {frozenset(item.split("_")[0] for item in c): len(c) for c in columns if len(c) > 1}
    assert found == {frozenset(name): size for name, size in sizes.items()}


def test_rare_items_that_happen_not_to_meet_are_no_column():
    assert max(map(len, krimp.compress(coin_flips(500, 200, 0, chance=0.01)).columns)) == 1


@examples(60)
@given(narrow_databases(), seeds, st.booleans(), st.sampled_from([None, 1]))
def test_scores_follow_the_reference(rows, seed, prune, min_support):
    table = krimp.compress(rows, objective="evidence", prune=prune, min_support=min_support)
    reference, random = reference_of(rows, objective="evidence"), Random(seed)
    pool = [*reference.items, "new", "newer"]
    new = [set(random.sample(pool, random.randint(0, min(len(pool), 8)))) for _ in range(5)]
    new += [set(row) for row in reference.rows[:5]]
    for row, score in zip(new, table.score(new, cover=True).itertuples(), strict=True):
        bits, taken = reference.evidence_score(itemsets_of(table), row)
        assert score.bits == pytest.approx(bits)
        assert score.standard_bits == pytest.approx(reference.evidence_score([], row)[0])
        assert score.unseen == len(row - set(reference.items))
        assert sorted(chain(*score.cover)) == sorted(row)
        assert [set(e) for e in score.cover if len(e) > 1] == [e for e in taken if len(e) > 1]


@pytest.mark.parametrize("sanitize", [False, True])
def test_every_row_has_a_finite_length_and_the_lengths_are_those_of_a_code(sanitize):
    table = krimp.compress(grouped(3, 4, 900, noise=0.1, missing=0), sanitize=sanitize)
    items = [*table.supports, "new"]
    rows = [row for size in range(len(items) + 1) for row in combinations(items, size)]
    bits = table.score(list(map(set, rows))).bits
    assert table.itemsets
    assert all(map(isfinite, bits))
    assert 0.5 < np.exp2(-bits).sum() <= 1


@pytest.mark.parametrize(("rows", "tolerance"), [(100, 1e-5), (5000, 0.6)])
def test_percentiles_are_ranks_among_the_training_rows(rows, tolerance):
    data = grouped(1, 8, rows)
    table = krimp.compress(data, effort=0)
    scores = table.score(data)
    scores["oddness"] = oddness(table, krimp.read(data), scores.bits.to_numpy())
    ranks = 100 * (scores.oddness.round(6).rank() - 0.5) / len(data)
    assert (scores.percentile - ranks).abs().max() < tolerance
    assert (scores.percentile - ranks)[ranks > 99.8].abs().max() < 1e-5 or rows < 500
    assert table.score([range(100)]).percentile[0] == 100


@examples(20)
@given(seeds)
def test_holders_are_the_rows_that_contain_an_itemset(seed):
    rows = grouped(seed, 5, 150)
    table, sets = krimp.compress(rows, effort=0), [set(map(str, row)) for row in rows]
    itemsets = [element.items for element in table.elements]
    expected = [[row.issuperset(items) for items in itemsets] for row in sets]
    assert holders(table, krimp.read(rows), itemsets).tolist() == expected


def test_nothing_is_found_in_coin_flips_or_in_shuffled_columns():
    mushroom = krimp.read(DATA / "mushroom.dat.gz")
    columns = krimp.compress(mushroom, effort=0).columns
    for database in (coin_flips(2000, 100, 0), shuffled(mushroom, 0, columns=columns)):
        table = krimp.compress(database)
        assert (table.itemsets, table.total_bits) == (0, table.standard_bits)


def independent(seed):
    random = np.random.default_rng(seed)
    rows, width = int(20 * 250 ** random.random()), random.integers(2, 40)
    if seed % 2:
        chances = random.uniform(0.02, 0.9) * np.arange(1, 2 * width) ** -random.random()
        flags = random.random((rows, len(chances))) < chances
        return [set(np.flatnonzero(row)) for row in flags] + [{0}]
    chances = [random.dirichlet(np.ones(random.integers(2, 9))) for _ in range(width)]
    cells = {f"c{i}": random.choice(len(p), rows, p=p) for i, p in enumerate(chances)}
    return krimp.read(pd.DataFrame(cells).astype("category"), layout="table")


def test_at_most_one_in_a_hundred_independent_datasets_has_a_pattern():
    tables = (krimp.compress(independent(seed), rules=False) for seed in range(400))
    assert sum(table.itemsets > 0 for table in tables) <= 4


def test_planted_patterns_are_recovered():
    database, truth = planted(PLANTINGS["small"], 0)
    assert recovery(krimp.compress(database), truth)["f1"] >= 0.88


@pytest.mark.parametrize(("allowance", "kept"), [(ALLOWANCE, 3), (0, 4)])
def test_an_echo_is_dropped_but_a_real_extension_is_not(monkeypatch, allowance, kept):
    flags = np.random.default_rng(0).random((20_000, 60)) < 0.05
    flags[:1000, 0:4] = flags[988:2000, 3:7] = True  # They share an item, and meet in 12 rows.
    flags[:150, 10:12] = True
    labels, engine = engine_for("bits", [set(np.flatnonzero(row)) for row in flags], "evidence")
    inserted = []
    for items in (range(4), range(3, 7), [0, 1, 2, 3, 10, 11], range(7)):
        ranks = np.array(sorted(labels.index(str(item)) for item in items), np.int32)
        inserted.append(engine.insert(ranks, engine.support(ranks), pruning=True))
    monkeypatch.setattr("krimp.engine.growth.echoes.ALLOWANCE", allowance)
    drop_echoes(engine)
    assert engine.live() == inserted[:kept]


def test_a_row_may_be_a_frame_or_a_series():
    table = krimp.compress(FRUIT)
    expected = table.cover({"colour": "red", "shape": "round"})
    assert table.cover(FRUIT.iloc[[0]]) == table.cover(FRUIT.iloc[0]) == expected
    assert table.cover(pd.Series(["colour=red", "shape=round"])) == expected
    assert table.explain(FRUIT.iloc[[0]]).bits.sum() == pytest.approx(table.score(FRUIT).bits[0])
    with pytest.raises(krimp.KrimpError, match="2 rows, not one"):
        table.cover(FRUIT[:2])


def test_a_row_of_order_lines_may_be_its_lines_or_their_items():
    lines = pd.DataFrame({"order": np.arange(60) // 2, "product": list("abcdef") * 10})
    table, first = krimp.compress(lines, transaction="order", item="product"), lines[:2]
    assert table.cover(first) == table.cover(first["product"]) == table.cover(["a", "b"])


@pytest.mark.parametrize(
    ("rows", "values", "length", "planted_rows"),
    [(2000, "ab", 10, 400), (1000, "abcd", 5, 50), (5000, "abcd", 4, 150)],
)
@pytest.mark.parametrize("beside_others", [False, True])
def test_a_long_pattern_is_found_although_no_pair_of_it_pays(
    rows, values, length, planted_rows, beside_others
):
    cells = np.random.default_rng(rows).choice(list(values), (rows, 14))
    cells[:planted_rows, :length] = "a"
    if beside_others:
        cells[:, -1] = cells[:, -2]
    table = krimp.compress(pd.DataFrame(cells).add_prefix("c"))
    found = [set(pattern.items) for pattern in table.patterns if len(pattern.items) > 2]
    assert found == [{f"c{column}=a" for column in range(length)}]
