"""The patterns and items whose shares differ between groups, strongest first."""

from collections import defaultdict
from math import log10
from typing import NamedTuple

import numpy as np

from krimp.answers.comparing.groups import Groups
from krimp.answers.comparing.significance import fisher, holm
from krimp.base.arrays import Floats, Int64s, row_of_each, starts_of
from krimp.data.database import Database
from krimp.model.covers import holders
from krimp.model.plaintable import PlainTable

# Stricter than the usual 0.05, since people compare by one column after another.
LEVEL = 0.01
_CELLS_AT_ONCE = 2**24


class Difference(NamedTuple):
    items: tuple[str, ...]
    shares: list[float]
    """In each group."""
    group: int
    """The group that stands out most from the other rows; of two, the one with the larger share."""
    elsewhere: float
    """The share among those other rows."""
    log_p: float
    """Corrected for the number of tests."""
    explained_by: tuple[str, ...] | None = None

    @property
    def difference(self) -> float:
        return self.shares[self.group] - self.elsewhere


class Comparison(NamedTuple):
    table: PlainTable
    groups: Groups
    tested: int
    """How many patterns and items."""
    differences: list[Difference]
    lengths: list[float]
    """For each group, the mean number of items in a row. Longer rows have more of everything."""


def differences(table: PlainTable, database: Database, groups: Groups) -> Comparison:
    """The tests are valid if the table was found without knowing which row is in which group."""
    itemsets, counts = _counts(table, database, groups)
    sizes, supports = groups.sizes, counts.sum(axis=1, keepdims=True)
    # Of two groups, each against the other is one test.
    tests = 1 if len(sizes) == 2 else len(sizes)
    log_p = fisher(counts[:, :tests], sizes[:tests], supports, sizes.sum(keepdims=True))
    shares, elsewhere = counts / sizes, (supports - counts) / (sizes.sum() - sizes)
    group = shares.argmax(axis=1) if tests == 1 else log_p.argmin(axis=1)
    corrected = holm(log_p).min(axis=1)
    # Rounded, so that the last digits of a logarithm never decide between equals.
    strength = log_p.min(axis=1).round(6)
    found = sorted(
        np.flatnonzero(corrected <= log10(LEVEL)).tolist(),
        key=lambda at: (strength[at], -len(itemsets[at]), itemsets[at]),
    )
    listed = [
        Difference(itemsets[at], shares[at].tolist(), g, elsewhere[at, g], corrected[at])
        for at, g in zip(found, group[found].tolist(), strict=True)
    ]
    explainer = _explainers(listed, counts[found], sizes, log10(LEVEL / log_p.size))
    lengths = (np.bincount(groups.of_row, np.diff(database.starts)) / sizes).tolist()
    return Comparison(table, groups, len(itemsets), _explainers_first(listed, explainer), lengths)


def _counts(
    table: PlainTable, database: Database, groups: Groups
) -> tuple[list[tuple[str, ...]], Int64s]:
    """The patterns and the items that occur, and how many rows of each group hold each."""
    patterns, width = [pattern.items for pattern in table.patterns], len(groups.names)
    cells = database.items.astype(np.int64) * width + groups.of_row[row_of_each(database.starts)]
    of_items = np.bincount(cells, minlength=len(database.labels) * width).reshape(-1, width)
    occurring = np.flatnonzero(database.supports)
    in_order, starts = database.take(np.argsort(groups.of_row)), starts_of(groups.sizes)[:-1]
    step = max(1, _CELLS_AT_ONCE // len(database))
    held = (holders(table, in_order, patterns[i : i + step]) for i in range(0, len(patterns), step))
    counts = [np.add.reduceat(part.T, starts, axis=1, dtype=np.int64) for part in held]
    items = [(database.labels[item],) for item in occurring]
    return [*patterns, *items], np.vstack([*counts, of_items[occurring]])


def _explainers(
    listed: list[Difference], counts: Int64s, sizes: Int64s, log_level: float
) -> dict[int, int]:
    """For each difference that a longer pattern explains, the strongest such pattern.

    The pattern makes up at least half of the difference, and the rows without it no longer differ
    significantly in that direction.
    """
    containing = defaultdict[str, set[int]](set)
    for at, difference in enumerate(listed):
        for item in difference.items:
            containing[item].add(at)
    pairs = [
        (part, whole)
        for part, difference in enumerate(listed)
        for whole in set.intersection(*(containing[item] for item in difference.items)) - {part}
    ]
    pairs.sort(key=lambda pair: (-len(listed[pair[0]].items), pair))
    parts, wholes = np.array(pairs, np.int64).reshape(-1, 2).T
    group = np.array([difference.group for difference in listed], np.int64)[parts]

    def in_group_and_all(by_group: Int64s) -> tuple[Int64s, Int64s]:
        return by_group[np.arange(len(group)), group], by_group.sum(axis=1)

    def excess(held: Int64s, of: Int64s) -> Floats:
        (count, support), (size, rows) = in_group_and_all(held), in_group_and_all(of)
        return np.asarray(count - size * support / rows.clip(1))

    every = np.broadcast_to(sizes, (len(pairs), len(sizes)))
    left, left_of = counts[parts] - counts[wholes], every - counts[wholes]
    (count, support), (size, rows) = in_group_and_all(left), in_group_and_all(left_of)
    own = excess(counts[parts], every)
    remains = (fisher(count, size, support, rows) <= log_level) & (excess(left, left_of) * own > 0)
    explains = (excess(counts[wholes], every) / own >= 0.5) & ~remains
    explainer: dict[int, int] = {}
    for part, whole in zip(parts[explains].tolist(), wholes[explains].tolist(), strict=True):
        if whole not in explainer:
            explainer.setdefault(part, whole)
    return explainer


def _explainers_first(listed: list[Difference], explainer: dict[int, int]) -> list[Difference]:
    """A pattern and what it explains stand together, at the place of their strongest."""
    together: dict[int, list[Difference]] = {}
    for at, difference in enumerate(listed):
        whole = explainer.get(at, at)
        together.setdefault(whole, [listed[whole]])
        if whole != at:
            together[whole].append(difference._replace(explained_by=listed[whole].items))
    return [difference for family in together.values() for difference in family]
