"""The row engine's batches, where a fault would show in few of Krimp's tables."""

from itertools import combinations
from math import inf

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.databases import examples, planted, seeds
from helpers.searches import engine_for
from krimp.engine.rows.batch import CHUNK
from krimp.engine.rows.prices import FEW_TRIALS, price_batch
from krimp.jit.kernels import kernel


@kernel
def price_trials(state, scratch, tolerance):
    price_batch(state, scratch, tolerance)


def fill_batch(engine, itemsets):
    """Try each of the itemsets that some row takes, behind the patterns that are as long."""
    state, batch, length = engine.state, engine.trial.batch, len(itemsets[0])
    is_left = state.elements["length"][state.covered_by] < length
    residuals = list(
        map(set, np.split(np.where(is_left, state.rows.items, -1), state.rows.starts[1:-1]))
    )
    size = cases = 0
    for items in itemsets:
        takers = [row for row, residual in enumerate(residuals) if residual.issuperset(items)]
        if takers and cases + len(takers) <= CHUNK:
            standard = state.elements["standard"][list(items)].sum()
            batch.trials[size] = cases, cases + len(takers), 0, standard, 0
            batch.items[size * length : (size + 1) * length] = items
            batch.rows[cases : cases + len(takers)] = takers
            size, cases = size + 1, cases + len(takers)
    place = sum(len(engine.itemset(element)[0]) >= length for element in engine.live())
    batch.status[0] = size, cases, length, place
    return size


@examples(60)
@given(seeds, st.sampled_from(["total", "data"]), st.integers(2, 4), st.integers(0, 12))
def test_no_bound_is_above_its_price(seed, objective, length, patterns):
    rows = [*planted(seed, 9, 80, 5, 8), list(range(9))]
    labels, engine = engine_for("rows", rows, objective)
    pairs = list(combinations(range(len(labels)), 2))
    for number in np.random.default_rng(seed).permutation(len(pairs))[:patterns]:
        items = np.array(pairs[number], np.int32)
        engine.insert(items, engine.support(items), pruning=False)
    size = fill_batch(engine, list(combinations(range(len(labels)), length)))
    found = []
    for tolerance in (-inf, inf):
        price_trials(engine.state, engine.trial, tolerance)
        found.append(engine.trial.batch.trials["price"][:size].copy())
    bounds, prices = found
    assert (bounds <= prices + 1e-6).all()
    assert size <= FEW_TRIALS or (bounds < prices).any()


@pytest.mark.parametrize("takers", [63, 64, 65, 130])
def test_a_small_trial_in_a_large_table_meets_the_pattern_of_each_row(takers):
    """Only one row has each pattern's last item, so it has to be found through that row."""
    rows = [["x", "y", f"own{i}"] for i in range(takers)]
    rows += [[f"a{i}", f"b{i}"] for i in range(2000)]
    labels, engine = engine_for("rows", rows, "total")
    rank = {label: number for number, label in enumerate(labels)}
    for row in [*rows, ["x", "y"]]:
        items = np.array(sorted(rank[label] for label in row[-2:]), np.int32)
        engine.insert(items, engine.support(items), pruning=False)
    usages = {frozenset(labels[item] for item in e.items): e.usage for e in engine.table()}
    assert usages[frozenset("xy")] == takers
    assert [usages[frozenset(row[1:])] for row in rows[:takers]] == [0] * takers
