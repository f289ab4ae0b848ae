"""Slim against the slow reference. Its path is a heuristic; its sizes and its end are not."""

from itertools import combinations

import numpy as np
import pytest
from databases import examples, narrow_databases, objectives, orders, planted, wide_databases
from hypothesis import given
from hypothesis import strategies as st
from reference import MARGIN
from test_engine import DATA
from test_krimp import assert_matches, reference_of, squeezed, squeezes

import krimp
from krimp.engine.engine import Engine
from krimp.engine.state import Rules
from krimp.engine.unions import Unions
from krimp.run import Run
from krimp.search.columns import find_columns
from krimp.search.select import distinct_rows


def itemsets_of(table):
    return {frozenset(e.items) for e in table.elements if len(e.items) > 1}


@examples(60)
@given(narrow_databases() | wide_databases(), st.booleans(), orders, objectives, squeezes)
def test_the_saved_model_has_the_reference_sizes(
    tmp_path_factory, rows, prune, order, objective, squeeze
):
    with squeezed(squeeze):
        table = krimp.compress(rows, prune=prune, item_order=order, objective=objective)
    path = tmp_path_factory.mktemp("slim") / "model.json"
    table.save(path)
    reference, itemsets = reference_of(rows, order, objective), itemsets_of(table)
    assert_matches(krimp.load(path), reference, itemsets)
    assert table.finished
    assert reference.size(itemsets) <= reference.size([])


@examples(40)
@given(narrow_databases(), objectives)
def test_no_removal_improves_the_result(rows, objective):
    reference = reference_of(rows, objective=objective)
    itemsets = itemsets_of(krimp.compress(rows, objective=objective))
    for itemset in itemsets:
        assert reference.size(itemsets - {itemset}) > reference.size(itemsets)


@examples(40)
@given(narrow_databases(), orders, objectives, squeezes)
def test_every_union_offered_gains_and_is_pruned_as_in_krimp(rows, order, objective, squeeze):
    reference, table = reference_of(rows, order, objective), set()
    labels, indexed = distinct_rows(krimp.read(rows), order)
    rules = Rules(objective, find_columns(krimp.read(rows), labels, indexed))
    with squeezed(squeeze):
        engine = Engine(indexed, rules, Run())
    for items, support in Unions(engine).gains(bias=0.0):
        union = frozenset(labels[item] for item in items)
        assert support == reference.support(union)
        assert reference.size(table | {union}) < reference.size(table) - MARGIN
        table = reference.prune(table | {union}, table)
        engine.insert(items, support, pruning=True)
        assert engine.objective() == pytest.approx(reference.size(table), abs=1e-6)


def test_finds_planted_patterns():
    patterns = [list("abcd"), list("efg"), list("hijkl"), list("mn")]
    rows = [a + b for a, b in combinations(patterns, 2)] + patterns
    random = np.random.default_rng(0)
    rows = [[*rows[i], f"x{random.integers(40)}"] for i in random.integers(len(rows), size=60)]
    for itemset in itemsets_of(krimp.compress(rows, objective="total")):
        assert all(set(p) <= itemset or not set(p) & itemset for p in patterns)
    assert not [
        e
        for e in krimp.compress(rows, objective="total").elements
        if e.usage and e.items in map(tuple, "aehm")
    ]


@pytest.mark.parametrize("objective", ["evidence", "total"])
def test_the_result_depends_on_neither_threads_nor_row_order(objective):
    rows = planted(1, 30, 800, 8, 20)
    table = krimp.compress(rows, objective=objective, threads=1)
    assert krimp.compress(rows, objective=objective, threads=2) == table
    assert krimp.compress(rows[::-1], objective=objective, threads=-1) == table


def test_improvement_beats_one_greedy_growth():
    rows = planted(1, 30, 800, 8, 20)
    grown, improved = (krimp.compress(rows, objective="total", effort=e) for e in (0, 1))
    assert improved.total_bits < grown.total_bits


@pytest.mark.parametrize(("name", "bits"), [("mushroom", 200_971), ("chess", 96_611)])
def test_slim_keeps_its_released_results(name, bits):
    assert round(krimp.compress(DATA / f"{name}.dat.gz", objective="total").total_bits) == bits
