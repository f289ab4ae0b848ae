"""The engine under long runs of changes, which small searches never make."""

from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import krimp
from helpers.databases import examples, objectives, seeds
from helpers.searches import DATA, ENGINES, engine_for, reference_of, squeezed, squeezes
from krimp.base.arrays import starts_of
from krimp.engine.distinct import merge_equal


@pytest.mark.parametrize("kind", ENGINES)
@examples(12)
@given(seeds, st.sampled_from([(10, 150), (40, 8), (90, 8)]), objectives, squeezes)
def test_any_insertions_and_removals_keep_the_reference_usages(
    kind, seed, shape, objective, squeeze
):
    random, (items, count) = Random(seed), shape
    rows = [[item for item in range(items) if random.random() < 0.8] for _ in range(count)]
    rows += rows[:3] * 2
    reference, table = reference_of(rows, objective=objective), {}
    labels, engine = engine_for(kind, rows, objective, squeeze)
    for _ in range(2400 // (count + 8) + 40):
        ranks = np.array(sorted(random.sample(range(len(labels)), random.randint(2, 5))), np.int32)
        itemset = frozenset(labels[rank] for rank in ranks)
        with squeezed(squeeze):
            if table and random.random() < 0.4:
                engine.remove([table.pop(random.choice(list(table)))])
            elif itemset not in table:
                assert engine.support(ranks) == reference.support(itemset)
                table[itemset] = engine.insert(ranks, engine.support(ranks), pruning=False)
        usages = {
            frozenset(labels[rank] for rank in element.items): element.usage
            for element in engine.table()
            if element.usage
        }
        assert usages == reference.usages(table)
    assert engine.objective() == pytest.approx(reference.size(table))


@examples(100)
@given(st.lists(st.lists(st.sampled_from([0, 1, 255, 256, 70_000]), max_size=9), max_size=30))
def test_equal_rows_are_merged_in_the_order_of_their_bytes(rows):
    items = np.array([item for row in rows for item in row], np.int32)
    starts, items, weights, firsts = merge_equal(starts_of(list(map(len, rows))), items)
    counts = Counter(map(tuple, rows))
    expected = sorted(counts, key=lambda row: np.array(row, "<i4").tobytes())
    assert [tuple(items[start:end]) for start, end in pairwise(starts)] == expected
    assert weights.tolist() == [counts[row] for row in expected]
    assert firsts.tolist() == [rows.index(list(row)) for row in expected]


# From an independent implementation of the method.
@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("name", "source", "support", "prune", "candidates", "itemsets", "bits"),
    [
        ("mushroom", "all", 724, False, 621_339, 213, 441_733.19),
        ("mushroom", "all", 200, True, 18_094_821, 290, 340_938.58),
        ("mushroom", "closed", 1, True, 238_709, 206, 274_219.84),
        ("chess", "closed", 1500, True, 549_872, 108, 329_853.79),
    ],
)
def test_known_results(name, source, support, prune, candidates, itemsets, bits, threads):
    options = {"min_support": support, "candidates": source, "prune": prune, "threads": threads}
    table = krimp.compress(DATA / f"{name}.dat.gz", **options)
    assert (table.candidates, table.itemsets) == (candidates, itemsets)
    assert table.total_bits == pytest.approx(bits, abs=0.01)
