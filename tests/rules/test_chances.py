"""The kernels that apply rules, against the slow reference."""

from collections import Counter
from dataclasses import replace
from random import Random
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import krimp
from helpers import rule_reference as reference
from helpers.databases import examples, seeds
from helpers.random_rules import possible_rows, random_rules
from krimp.base.arrays import starts_of
from krimp.model.ruletable import RuleColumns
from krimp.rules import chances
from krimp.rules.applying import OpenCells


def random_rows(table, seed, count=12):
    """With unseen items, and with several items of a column."""
    random, labels = Random(seed), [*(i for c in table.columns for i in c.items), "new", "newer"]
    return [random.sample(labels, random.randint(0, len(table.columns))) for _ in range(count)]


def read(rows, table):
    return krimp.read(rows, like=table.reading)


@examples(40)
@given(seeds, st.sampled_from([1, 30, 1000]))
def test_scores_are_those_of_the_reference(seed, room):
    table = random_rules(seed, 9)
    rows = random_rows(table, seed)
    with patch.object(chances, "EMPTY_COSTS", room):
        assert table.score(rows).tolist() == pytest.approx(
            [reference.score(table, r) for r in rows]
        )


@examples(20)
@given(seeds)
def test_the_chances_of_all_possible_rows_add_up_to_one_less_the_escape(seed):
    table = random_rules(seed)
    assert (2 ** -table.score(possible_rows(table))).sum() == pytest.approx(1 - table.escape)


def test_scores_keep_the_index_and_are_the_same_in_blocks(monkeypatch):
    table = random_rules(3, 9)
    rows = pd.Series(random_rows(table, 3, 40), index=range(80, 0, -2))
    whole = table.score(rows)
    assert whole.index.equals(rows.index)
    monkeypatch.setattr("krimp.base.arrays.BLOCK", 7)
    pd.testing.assert_series_equal(table.score(rows), whole)


@examples(40)
@given(seeds)
def test_a_changed_cell_changes_the_bits_as_in_the_reference(seed):
    table, random = random_rules(seed, 9), Random(seed)
    rows = random_rows(table, seed)
    cells = [random.choice(table.columns).items for _ in rows]
    rows = [sorted(set(row) - set(items)) for row, items in zip(rows, cells, strict=True)]
    known = read([*rows, *cells], table)[: len(rows)]
    values = np.array([known.labels.index(item) for items in cells for item in items], np.int32)
    starts = starts_of(list(map(len, cells)))
    gaps = OpenCells(np.arange(len(rows) + 1), starts, values, np.full(len(values), 0.25))
    found = np.split(chances.value_bits(table, known, gaps), starts[1:-1])
    for row, items, bits in zip(rows, cells, found, strict=True):
        expected = np.array([reference.score(table, [*row, item]) for item in items])
        assert bits - bits[0] == pytest.approx(expected - expected[0], abs=1e-8)


@examples(60)
@given(seeds, st.sampled_from([1, 4]), st.sampled_from([1, 30, 1000]))
def test_the_chance_of_a_further_item_is_that_of_the_reference(seed, top, room):
    table = random_rules(seed, 9)
    rows, labels = random_rows(table, seed), table.columns.labels
    with patch.object(chances, "EMPTY_COSTS", room):
        best = chances.likeliest_additions(table, read(rows, table), top)
    for row, symbols, found in zip(rows, best.symbols, best.chances, strict=True):
        expected = {}
        for items in (c.items for c in table.columns if set(row).isdisjoint(c.items)):
            odds = [2 ** -reference.score(table, [*row, *more]) for more in (*zip(items), ())]
            expected |= dict(zip(items, np.divide(odds[:-1], sum(odds)), strict=True))
        assert found[symbols >= 0] == pytest.approx(sorted(expected.values(), reverse=True)[:top])
        assert found[symbols >= 0] == pytest.approx(
            [expected[labels[s]] for s in symbols if s >= 0]
        )


@pytest.mark.parametrize("seed", range(6))
def test_rows_are_drawn_by_their_chances(seed, monkeypatch):
    table = random_rules(seed, 4)
    rare = [column._replace(supports=(1,) * column.none) for column in table.columns]
    table = replace(table, columns=RuleColumns.of(rare, table.rows))
    monkeypatch.setattr(chances, "BLOCK", 10_000)
    drawn, rows = Counter(chances.sample(table, 20_000, [seed])), possible_rows(table)
    seen = np.array([drawn[row] for row in rows])
    expected = 20_000 * 2.0 ** -np.array([reference.data_bits(table, [row]) for row in rows])
    groups = np.where(expected < 10, expected.argmax(), np.arange(len(rows)))
    seen, expected = (np.bincount(groups, each)[np.unique(groups)] for each in (seen, expected))
    assert chisquare(seen, expected).pvalue > 0.001
