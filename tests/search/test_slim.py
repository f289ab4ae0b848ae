"""Slim against the slow reference. Its path is a heuristic; its sizes and its end are not."""

from collections import Counter
from itertools import combinations
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import krimp
from helpers.databases import (
    examples,
    narrow_databases,
    objectives,
    orders,
    planted,
    wide_databases,
)
from helpers.reference import MARGIN
from helpers.searches import (
    DATA,
    ENGINES,
    assert_matches,
    engine_for,
    itemsets_of,
    reference_of,
    squeezed,
    squeezes,
)
from krimp.engine.growth.unions import Unions
from krimp.search.slim import Search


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


@pytest.mark.parametrize("kind", ENGINES)
@examples(40)
@given(narrow_databases(), objectives, squeezes)
def test_every_union_inserted_gains_and_is_pruned_as_in_krimp(kind, rows, objective, squeeze):
    reference, table = reference_of(rows, objective=objective), set()
    labels, engine = engine_for(kind, rows, objective, squeeze)
    with squeezed(squeeze):
        Unions(engine).grow(bias=0.0, pruning=True)
    for element in range(len(labels), len(labels) + engine.inserted()):
        items, support = engine.itemset(element)
        union = frozenset(labels[item] for item in items)
        assert support == reference.support(union)
        assert reference.size(table | {union}) < reference.size(table) - MARGIN
        table = reference.prune(table | {union}, table)
    assert table == {frozenset(labels[i] for i in engine.itemset(e)[0]) for e in engine.live()}
    assert engine.objective() == pytest.approx(reference.size(table), abs=1e-6)


@pytest.mark.parametrize("kind", ENGINES)
@examples(40)
@given(narrow_databases(), st.integers(0, 3), st.sampled_from(["none", "pairs by lists"]))
def test_exactly_the_pairs_that_promise_evidence_are_priced(kind, rows, rounds, squeeze):
    """The bounds that skip pairs early must lose none, and prices must be exact."""
    reference = reference_of(rows * 3, objective="evidence")
    labels, engine = engine_for(kind, rows * 3, "evidence", squeeze)
    with squeezed(squeeze):
        unions = Unions(engine)

    def one_round():
        with patch("krimp.engine.growth.unions.REVIEW_WORK", 0):
            unions._stalled = lambda *_: True
            unions.grow(bias=0.0, pruning=True)

    def itemset(element):
        return frozenset(labels[item] for item in engine.itemset(element)[0])

    for _ in range(rounds):
        one_round()
    table = set(map(itemset, engine.live()))
    covers, size, expected = list(map(set, reference.covers(table))), reference.size(table), {}
    for pair in {frozenset(pair) for taken in covers for pair in combinations(taken, 2)}:
        joined = [c - pair | {frozenset().union(*pair)} if pair <= c else c for c in covers]
        if (gain := size - sum(reference.evidence_sizes(joined))) > MARGIN:
            expected[pair] = gain
    unions.forget()
    if kind == "bits":  # With no room, the engine hands out its first union instead of taking it.
        engine._state = engine._state._replace(free_slots=engine._state.free_slots[: len(table)])
    growth = unions._with_room()
    growth.round["pause_work"] = np.inf
    engine.next_union(growth, pruning=True)
    pairs = growth.pairs[: growth.round[0]["pairs"]]
    parts = [frozenset([itemset(pair["first"]), itemset(pair["second"])]) for pair in pairs]
    assert Counter(parts) == Counter(expected.keys())
    for pair, part in zip(pairs, parts, strict=True):
        if pair["support"]:  # It has been priced.
            expected[part] = size - reference.size(table | {frozenset().union(*part)})
        assert pair["gain"] == pytest.approx(expected[part], abs=1e-6)


@examples(30)
@given(narrow_databases(), objectives, st.randoms(use_true_random=False), squeezes)
def test_restoring_brings_back_any_part_of_an_earlier_table(rows, objective, random, squeeze):
    reference = reference_of(rows * 3, objective=objective)
    labels, engine = engine_for("bits", rows * 3, objective, squeeze)
    unions = Unions(engine)
    unions.grow(bias=0.0, pruning=False)
    chosen = np.array([e for e in engine.live() if random.random() < 0.7], np.int64)
    table = {frozenset(labels[item] for item in engine.itemset(e)[0]) for e in chosen}
    engine.restore(chosen[::2].copy())
    unions.grow(bias=1.0, pruning=True)
    assert sorted(engine.restore(chosen)) == engine.live()
    assert engine.objective() == pytest.approx(reference.size(table), abs=1e-6)


def test_growth_ends_when_it_stalls_but_completes_a_clear_pattern(monkeypatch):
    rows = planted(1, 30, 800, 8, 20) * 2
    whole = krimp.compress(rows, effort=0, objective="total")
    monkeypatch.setattr("krimp.engine.growth.unions.REVIEW_WORK", 0)
    monkeypatch.setattr("krimp.engine.growth.unions.STALLED", np.inf)
    monkeypatch.setattr("krimp.search.slim.SETTLING_WORK", 0)
    stalled = krimp.compress(rows, effort=0, objective="total")
    assert stalled.finished
    assert stalled.candidates < whole.candidates
    rare = [list("abcdefgh")] * 60 + [[item] for item in "abcdefgh"] * 20 + [["z"]] * 5000
    assert itemsets_of(krimp.compress(rare, effort=0)) == {frozenset("abcdefgh")}


def test_a_long_pattern_is_found_although_none_of_its_pairs_pays():
    random = np.random.default_rng(0)
    flags = random.random((300, 60)) < 0.1
    flags[:9, :8] = True
    rows = [set(np.flatnonzero(row)) for row in flags]
    assert not krimp.compress(rows, effort=0).patterns
    assert itemsets_of(krimp.compress(rows)) == {frozenset(map(str, range(8)))}


def test_a_search_stopped_on_its_sample_keeps_the_strongest_patterns(monkeypatch):
    def stop_then_adopt(search, itemsets):
        if itemsets:
            search.engine._run.stop()
        adopt(search, itemsets)

    rows, adopt = planted(1, 30, 800, 8, 20), Search.adopt
    monkeypatch.setattr(Search, "adopt", stop_then_adopt)
    with squeezed("sample first"):
        table = krimp.compress(rows)
    assert not table.finished
    assert table.total_bits < table.standard_bits
    assert_matches(table, reference_of(rows, objective="evidence"), itemsets_of(table))


def test_slim_takes_a_crowded_table_to_the_row_engine(monkeypatch):
    rows, adopted, adopt = planted(1, 30, 200, 8, 20), [], Search.adopt
    monkeypatch.setattr("krimp.search.stages.CROWD", 5)
    monkeypatch.setattr("krimp.search.stages.CROWD_PER_ITEM", 0)
    monkeypatch.setattr("krimp.engine.growth.unions.REVIEW_WORK", 0)
    monkeypatch.setattr(Search, "adopt", lambda s, start: adopted.append(start) or adopt(s, start))
    table = krimp.compress(rows, objective="total")
    assert 5 < len(adopted[-1]) < table.itemsets
    assert_matches(table, reference_of(rows), itemsets_of(table))


def test_growth_ends_when_its_work_runs_out(monkeypatch):
    rows = planted(1, 30, 800, 8, 20)
    whole = krimp.compress(rows, effort=0)
    monkeypatch.setattr("krimp.search.stages.MAX_WORK", 0)
    monkeypatch.setattr("krimp.search.stages.WORK_PER_OCCURRENCE", 0.1)
    assert 0 < krimp.compress(rows, effort=0).candidates < whole.candidates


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
def test_slim_stays_within_a_percent_of_its_released_results(name, bits):
    assert krimp.compress(DATA / f"{name}.dat.gz", objective="total").total_bits < 1.01 * bits
