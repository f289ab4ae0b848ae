"""Krimp against the slow reference."""

import pickle
from fractions import Fraction
from itertools import combinations, count
from random import Random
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
    seeds,
    wide_databases,
)
from helpers.reference import Reference
from helpers.searches import assert_matches, itemsets_of, reference_of, squeezed, squeezes
from krimp.base.settings import min_support_rows
from krimp.engine.mining.replica import Replica
from krimp.engine.rows.batch import CHUNK
from krimp.engine.rows.slots import PATTERNS_PER_OCCURRENCE
from krimp.model.covers import covers

TOY = [list(row) for row in ["ABCD", "ABD", "AC", "AD", "A", "D"]]


@pytest.mark.parametrize(
    ("itemsets", "bits"),
    [
        ([], 24.496),
        (["AD"], 22.464),
        (["ABD", "AD"], 18),
        (["ABD"], 17.774),
        (["ABCD", "ABD"], 17.245),
    ],
)
def test_reference_gives_the_toy_sizes(itemsets, bits):
    assert Reference(TOY).sizes(map(frozenset, itemsets))[1] == pytest.approx(bits, abs=5e-4)


@pytest.mark.parametrize(("prune", "patterns", "bits"), [(False, 2, 18), (True, 1, 17.774)])
def test_the_talks_pruning_example(prune, patterns, bits):
    table = krimp.compress(
        TOY, candidates=[["A", "D"], ["A", "B", "D"]], prune=prune, objective="data"
    )
    assert (table.itemsets, table.data_bits) == (patterns, pytest.approx(bits, abs=5e-4))


@examples(150)
@given(
    narrow_databases(),
    st.integers(1, 4),
    st.booleans(),
    st.booleans(),
    orders,
    objectives,
    squeezes,
)
def test_search_and_list_decide_as_the_reference(
    rows, support, closed, prune, order, objective, squeeze
):
    reference = reference_of(rows, order, objective)
    itemsets = reference.closed(support) if closed else reference.frequent(support)
    expected = reference.naive(itemsets, prune)
    options = {"min_support": support, "prune": prune, "item_order": order, "objective": objective}
    for candidates in ["closed" if closed else "all"] + [itemsets] * bool(itemsets):
        with squeezed(squeeze):
            table = krimp.compress(rows, candidates=candidates, threads=3, **options)
        assert_matches(table, reference, expected)
        assert (table.candidates, table.finished) == (len(itemsets), True)


@examples(60)
@given(narrow_databases(), seeds, st.booleans(), objectives, squeezes, st.integers(1, 3))
def test_listed_ties_decide_as_the_reference(rows, seed, prune, objective, squeeze, threads):
    listed = Reference(rows).frequent(1) * 2
    listed = Random(seed).sample(sorted(listed, key=sorted), len(listed))
    reference = reference_of(rows, objective=objective, listed=listed)
    options = {"prune": prune, "objective": objective, "threads": threads}
    with squeezed(squeeze):
        table = krimp.compress(rows, candidates=listed, ties="listed", **options)
    assert_matches(table, reference, reference.naive(listed, prune))
    assert pickle.loads(pickle.dumps(table)) == table


@pytest.mark.parametrize("first", ["ab", "bc"])
def test_of_two_tied_candidates_the_first_listed_wins(first):
    listed = [list(first), list("ab"), list("bc")]
    table = krimp.compress([list("abc")] * 9 + [["d"]], candidates=listed, ties="listed")
    assert [sorted(pattern.items) for pattern in table.patterns] == [list(first)]


@examples(40)
@given(wide_databases(), st.booleans(), orders, objectives, squeezes)
def test_rows_of_several_words(rows, prune, order, objective, squeeze):
    reference = reference_of(rows, order, objective)
    itemsets = reference.closed(1)
    options = {"prune": prune, "item_order": order, "objective": objective}
    with squeezed(squeeze):
        table = krimp.compress(rows, min_support=1, candidates="closed", **options)
    assert_matches(table, reference, reference.naive(itemsets, prune))
    assert table.candidates == len(itemsets)


@examples(25)
@given(seeds, st.integers(1, 5), st.booleans(), orders, squeezes, st.integers(1, 4))
def test_search_equals_the_list_on_larger_databases(seed, support, prune, order, squeeze, threads):
    rows = planted(seed, 24, 1200, 7, 9)
    options = {"min_support": support, "prune": prune, "item_order": order}
    itemsets = Reference(rows).frequent(support)
    listed = krimp.compress(rows, candidates=itemsets, threads=1, **options)
    with squeezed(squeeze):
        searched = krimp.compress(rows, threads=threads, **options)
    assert searched.elements == listed.elements
    assert searched.candidates == len(itemsets)


@examples(60)
@given(narrow_databases() | wide_databases(), orders)
def test_covers_are_disjoint_and_rebuild_each_row(rows, order):
    table = krimp.compress(rows, min_support=1, candidates="closed", item_order=order)
    reference = Reference(rows, order)
    expected = reference.covers([frozenset(e.items) for e in table.elements if len(e.items) > 1])
    cover = covers(table, krimp.read(rows))
    starts, elements = cover.starts, cover.elements
    for i, row in enumerate(rows):
        taken = [table.elements[e].items for e in elements[starts[i] : starts[i + 1]]]
        assert sorted(item for items in taken for item in items) == sorted(map(str, row))
        assert list(map(frozenset, taken)) == expected[i]


@examples(60)
@given(narrow_databases(), st.integers(1, 3), orders, objectives)
def test_sanitize_as_the_reference(rows, support, order, objective):
    options = {"min_support": support, "item_order": order, "objective": objective}
    reference = reference_of(rows, order, objective)
    selected = reference.naive(reference.frequent(support), prune=True)
    table = krimp.compress(rows, sanitize=True, **options)
    assert_matches(table, reference, *reference.sanitize(selected))
    assert (list(table.noise_rows), table.rows) == (reference.noise(selected), len(rows))


def test_sanitize_removes_noise_and_the_itemsets_that_only_noise_used():
    rows = [list("ABCD")] * 30 + [list("EFGH")] * 30 + [["A", "E"], ["B"]]
    table = krimp.compress(rows, min_support=1, objective="data")
    assert {"A", "E"} in [set(pattern.items) for pattern in table.patterns]
    assert krimp.noise(table, rows).tolist() == [60, 61]
    assert len(krimp.denoise(table, rows)) == 60
    clean = krimp.sanitize(table, rows)
    assert [len(element.items) for element in clean.elements] == [4, 4] + [1] * 8
    assert (clean.noise_rows, clean.rows, clean.data_bits) == ((60, 61), 62, 60)


def test_rounding_alone_makes_no_noise():
    rows = [[i % 7] for i in range(50)] + [[i] for i in range(100, 130)]
    assert krimp.compress(rows, min_support=1, sanitize=True).noise_rows == ()


def test_sanitize_refuses_other_data():
    table = krimp.compress(TOY, min_support=1)
    with pytest.raises(krimp.KrimpError, match="not the data"):
        krimp.sanitize(table, TOY[1:])


@examples(30)
@given(narrow_databases(), st.booleans())
def test_history_gives_the_result_of_every_higher_min_support(rows, prune):
    history = krimp.compress(rows, min_support=1, prune=prune).history
    for step in history:
        table = krimp.compress(rows, min_support=step.support, prune=prune)
        sizes = (table.itemsets, table.singletons, table.table_bits, table.data_bits)
        assert step[1:] == pytest.approx(sizes, abs=1e-6)


@examples(60)
@given(narrow_databases(), st.integers(1, 5))
def test_count(rows, support):
    reference = Reference(rows)
    expected = len(reference.frequent(support)), len(reference.closed(support))
    assert krimp.count(rows, support)[:2] == expected


def test_more_candidates_than_a_machine_word_holds():
    table = krimp.compress([range(200)] * 5 + [[200]], min_support=2)
    assert table.candidates == 2**200 - 1
    assert [len(pattern.items) for pattern in table.patterns] == [200]


def test_a_list_is_recounted_deduplicated_and_sorted():
    rows = planted(5, 9, 60, 4, 7)
    itemsets = [list(s) for length in (1, 2, 3) for s in combinations(range(9), length)]
    messy = [*itemsets, *(s[::-1] for s in itemsets), [0, 1, "unknown"], list(range(9))]
    Random(0).shuffle(messy)
    reference = Reference(rows)
    occurring = [s for s in reference.frequent(1) if len(s) <= 3]
    table = krimp.compress(rows, candidates=messy)
    assert_matches(table, reference, reference.naive(occurring, prune=True))
    assert table.candidates == len(occurring)


@pytest.mark.parametrize("candidates", ["all", "closed"])
@pytest.mark.parametrize(("pages", "threads"), [(30, 2), (4, 1), (4, 3)])
def test_windows_and_parts_of_a_support_change_nothing(candidates, pages, threads):
    rows = planted(3, 16, 900, 7, 10)
    whole = krimp.compress(rows, min_support=1, candidates=candidates)
    with patch.multiple("krimp.engine.mining.mining", PAGES=pages, PAGE_CUBES=4):
        assert krimp.compress(rows, min_support=1, candidates=candidates, threads=threads) == whole


@examples(60)
@given(narrow_databases(), st.booleans(), orders, st.sampled_from(["total", "data"]), st.data())
def test_ceilings_and_parts_decide_as_the_reference(rows, prune, order, objective, data):
    reference = reference_of(rows, order, objective)
    itemsets = reference.frequent(1)
    options = {"prune": prune, "item_order": order, "objective": objective}
    with squeezed(data.draw(st.sampled_from(["ceilings at once", "in parts"]))):
        table = krimp.compress(rows, min_support=1, threads=data.draw(st.integers(1, 3)), **options)
    assert_matches(table, reference, reference.naive(itemsets, prune))
    assert (table.candidates, table.finished) == (len(itemsets), True)


@pytest.mark.parametrize("objective", ["total", "data"])
@pytest.mark.parametrize("seed", range(6))
def test_ceilings_change_nothing_on_larger_databases(seed, objective):
    options = {"min_support": 1, "objective": objective, "prune": seed % 2 == 0}
    rows = planted(seed, 14, 150 * (seed + 1), 6, 8)
    with patch("krimp.engine.mining.ceilings.CEILING_STEPS", 1 << 30):
        priced = krimp.compress(rows, **options)
    with squeezed("ceilings at once"):
        assert krimp.compress(rows, **options) == priced


def test_ceilings_rule_out_all_subsets_of_a_lone_row():
    rows = [range(60)] + [[item] for item in range(60)] * 300
    table = krimp.compress(rows, min_support=1)
    assert (table.candidates, table.itemsets, table.finished) == (2**60 - 1, 0, True)


@pytest.mark.parametrize("item_order", ["frequent", "rare"])
@pytest.mark.parametrize("lone_items", [300, 70_000])
def test_items_whose_ranks_take_several_bytes(lone_items, item_order):
    """Rows of one item hold no candidate, so only the other rows need the slow listing."""
    rows = planted(2, 12, 200, 5, 7)
    itemsets = Reference(rows).frequent(3)
    rows = rows + [[f"lone{item}"] for item in range(lone_items)]
    options = {"item_order": item_order, "min_support": 3, "layout": "baskets"}
    table = krimp.compress(rows, **options)
    assert table.elements == krimp.compress(rows, candidates=itemsets, **options).elements
    if lone_items < 1000:
        reference = Reference(rows, item_order)
        assert_matches(table, reference, reference.naive(itemsets, prune=True))


@pytest.mark.parametrize("prune", [False, True])
def test_dense_rows_in_which_a_batch_changes_most_of_the_table(prune):
    random = Random(1)
    rows = [[item for item in range(14) if not item or random.random() < 0.6] for _ in range(3000)]
    table = krimp.compress(rows, min_support=2, prune=prune, threads=1)
    assert_matches(table, Reference(rows), itemsets_of(table))


@pytest.mark.parametrize("squeeze", ["none", "rows as lists"])
@pytest.mark.parametrize("objective", ["total", "evidence"])
def test_trials_with_more_rows_than_a_chunk_and_weights_of_many_digits(objective, squeeze):
    random = Random(2)
    rows = []
    for _ in range(3 * CHUNK):
        share = random.choice([0.25, 0.95])
        row = [item for item in range(5) if random.random() < share]
        row += random.sample(range(5, 60), 3)
        rows += [row] * random.choices([1, 2, 7, 37], [200, 10, 3, 1])[0]
    reference, support = reference_of(rows, objective=objective), len(rows) // 4
    with squeezed(squeeze):
        table = krimp.compress(rows, min_support=support, objective=objective)
    assert_matches(table, reference, reference.naive(reference.frequent(support), prune=True))
    assert max(pattern.usage for pattern in table.patterns) > CHUNK


def test_rows_that_are_repeated_thousands_of_times():
    weights = {"abcd": 255, "abc": 256, "bcd": 4097, "ad": 1000, "ab": 64, "c": 1}
    rows = [list(row) for row, weight in weights.items() for _ in range(weight)]
    reference, table = Reference(rows), krimp.compress(rows, min_support=1)
    assert_matches(table, reference, reference.naive(reference.frequent(1), prune=True))


@pytest.mark.parametrize("seed", range(3))
def test_tables_with_many_more_patterns_than_a_trial_has_items(seed):
    """The patterns that a row may contain are then found through its items."""
    random = Random(seed)
    groups = [random.sample(range(400), 3) for _ in range(90)]
    rows = [group[: random.choice([2, 3, 3])] for group in groups for _ in range(3)]
    rows += [sorted({*random.choice(groups), *random.choice(groups)}) for _ in range(8)]
    reference = Reference(rows)
    table = krimp.compress(rows, min_support=2, layout="baskets")
    assert_matches(table, reference, reference.naive(reference.frequent(2), prune=True))
    assert table.itemsets > 9 * PATTERNS_PER_OCCURRENCE


@pytest.mark.parametrize(("cores_for_each", "works_alone"), [(0, True), (1, False)])
def test_one_lane_goes_on_alone_only_while_the_machine_is_busy(cores_for_each, works_alone):
    rows = planted(3, 16, 900, 7, 10)
    with (
        squeezed("often alone"),
        patch("krimp.engine.mining.selection.time.thread_time", count(0, cores_for_each).__next__),
        patch.object(Replica, "catch_up", autospec=True, side_effect=Replica.catch_up) as catch_up,
    ):
        table = krimp.compress(rows, min_support=1, threads=3)
    assert catch_up.called == works_alone
    assert table == krimp.compress(rows, min_support=1, threads=1)


def test_one_row_that_holds_most_of_the_table():
    rows = [range(400)] + [[item, item + 1] for item in range(0, 400, 2)] * 3
    assert krimp.compress(rows, min_support=2).itemsets == 200


def test_fifty_thousand_items():
    rows = [[2 * i, 2 * i + 1, -1, -2] for i in range(25_000)]
    table = krimp.compress(rows, min_support=2)
    assert table.patterns == [(("-1", "-2"), 25_000, 25_000)]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"min_support": 0}, "min-support"),
        ({"min_support": -3}, "min-support"),
        ({"min_support": 2.5}, "min-support"),
        ({"min_support": "0.5"}, "min-support"),
        ({"min_support": "101%"}, "min-support"),
        ({"min_support": True}, "min-support"),
        ({"min_support": float("nan")}, "min-support"),
        ({"min_support": 7}, "6 rows"),
        ({"candidates": "closed"}, "need a min-support"),
        ({"item_order": "random"}, "item order"),
        ({"objective": "table"}, "objective"),
        ({"max_seconds": 0}, "max-seconds"),
        ({"effort": -1}, "effort"),
        ({"ties": "any"}, "ties"),
        ({"ties": "listed", "min_support": 2}, "need a list"),
        ({"threads": 0}, "threads"),
    ],
)
def test_impossible_options(options, cause):
    with pytest.raises(krimp.KrimpError, match=cause):
        krimp.compress(TOY, **options)


@pytest.mark.parametrize(
    ("share", "rows"), [("28%", 7), (0.28, 7), ("28.1%", 8), (1.0, 25), (1e-9, 1)]
)
def test_a_share_is_rounded_up_exactly(share, rows):
    assert krimp.count([["a"]] * 25, share).min_support == rows


@pytest.mark.parametrize("kind", [float, np.float32, Fraction])
@pytest.mark.parametrize("rows", [11, 25, 7501, 8124, 10**6 + 3])
def test_k_over_n_means_k_rows(rows, kind):
    for k in [*range(1, min(rows, 60)), rows - 1, rows]:
        share = Fraction(k, rows) if kind is Fraction else kind(k / rows)
        assert min_support_rows(share if k < rows else 1.0, rows) == k
    assert min_support_rows(2.001 / rows, rows) == 3
