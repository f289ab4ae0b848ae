"""Seeded data whose truth is known: no pattern at all, or exactly the planted ones."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from krimp import CodeTable, Database
from krimp.base.arrays import Int64s

Itemsets = set[frozenset[str]]


class Planting(NamedTuple):
    """Baskets of independent items, to which patterns are added."""

    rows: int
    items: int
    per_row: int
    """How many of the independent items a row has, on average."""
    patterns: int
    dropped: float = 0.0
    """The chance that a row lacks an item of a pattern that was added to it."""


PLANTINGS = {
    "small": Planting(2_000, 100, 4, 20),
    "medium": Planting(10_000, 200, 6, 30),
    "wide": Planting(20_000, 1_000, 8, 50),
    "large": Planting(50_000, 500, 8, 100),
    "damaged": Planting(10_000, 200, 6, 30, dropped=0.05),
}


def planted(case: Planting, seed: int) -> tuple[Database, Itemsets]:
    """The baskets, and the patterns in them.

    Item `k` occurs in proportion to `k ** -0.7`. A pattern has two to six random items, and is
    added to 0.5 to 3% of the rows.
    """
    rng = np.random.default_rng(seed)
    weights = np.arange(1, case.items + 1) ** -0.7
    supports = rng.binomial(case.rows, np.minimum(case.per_row * weights / weights.sum(), 1))
    holders = [[rng.choice(case.rows, support, replace=False)] for support in supports]
    labels = _numbers(case.items)
    truth = set()
    for _ in range(case.patterns):
        items = rng.choice(case.items, rng.integers(2, 7), replace=False)
        rows = rng.choice(case.rows, round(case.rows * rng.uniform(0.005, 0.03)), replace=False)
        for item in items:
            holders[item].append(rows[rng.random(len(rows)) >= case.dropped])
        truth.add(frozenset(labels[item] for item in items))
    return _database(labels, case.rows, map(np.concatenate, holders)), truth


def coin_flips(rows: int, items: int, seed: int, chance: float = 0.5) -> Database:
    """Each row holds each item with the same chance."""
    rng = np.random.default_rng(seed)
    holders = (np.flatnonzero(rng.random(rows) < chance) for _ in range(items))
    return _database(_numbers(items), rows, holders)


def shuffled(database: Database, seed: int, columns: Iterable[Iterable[str]] = ()) -> Database:
    """The same supports, with each column dealt out to the rows on its own.

    `columns` are groups of items of which no row has two. Any other item is a column by itself.
    """
    rng = np.random.default_rng(seed)
    index = {label: item for item, label in enumerate(database.labels)}
    groups = [sorted(index[label] for label in column) for column in columns]
    groups += [[item] for item in set(index.values()).difference(*groups)]
    holders: dict[int, Int64s] = {}
    for group in sorted(groups):
        ends = np.cumsum(database.supports[group])
        rows = rng.choice(len(database), ends[-1], replace=False)
        holders.update(zip(group, np.split(rows, ends[:-1]), strict=True))
    return _database(database.labels, len(database), (holders[item] for item in sorted(holders)))


def recovery(table: CodeTable, truth: Itemsets) -> dict[str, float]:
    """How many patterns were planted, reported and matched exactly, and the F1 score of that."""
    reported = {frozenset(pattern.items) for pattern in table.patterns}
    matched = len(reported & truth)
    f1 = 2 * matched / (len(reported) + len(truth))
    return {"planted": len(truth), "reported": len(reported), "matched": matched, "f1": f1}


def _numbers(items: int) -> tuple[str, ...]:
    return tuple(str(item) for item in range(1, items + 1))


def _database(labels: tuple[str, ...], rows: int, holders: Iterable[Int64s]) -> Database:
    """From the rows that hold each item."""
    cells = np.sort(np.concatenate([r * len(labels) + item for item, r in enumerate(holders)]))
    cells = cells[np.diff(cells, prepend=-1) > 0]  # np.unique hashes, which is far slower.
    starts = np.searchsorted(cells, np.arange(rows + 1) * len(labels))
    return Database(labels, starts, (cells % len(labels)).astype(np.int32))
