"""The patterns, items and blanks whose shares differ between groups, strongest first."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from math import log10
from typing import NamedTuple

import numpy as np

from krimp.answers.comparing.groups import Groups, Pool
from krimp.answers.comparing.tally import BLANK, Tally, by_group, mirrors, tally_of
from krimp.answers.significance import fisher, holm
from krimp.base.arrays import Floats, Int64s
from krimp.model.plaintable import PlainTable

# Stricter than the usual 0.05, since people compare by one column after another.
LEVEL = 0.01
# Only so many of the strongest blanks may explain others, since each pair takes a count.
_MOST_BLANKS = 20


class Difference(NamedTuple):
    items: tuple[str, ...]
    kind: str
    """One of pattern, item and blank."""
    shares: list[float]
    """In each group, among the rows that answered; NaN if none did."""
    group: int
    """The group that stands out most from the other rows; of two, the one with the larger share."""
    log_p: float
    """Corrected for the number of tests."""
    elsewhere: float
    """The share among the other groups' rows."""
    rate: float
    rate_without: float
    """Of the rows with these items, and of those without, the share that is in that group."""

    @property
    def difference(self) -> float:
        return self.shares[self.group] - self.elsewhere


class Comparison(NamedTuple):
    table: PlainTable
    groups: Groups
    tested: Counter[str]
    """How many of each kind."""
    families: list[list[Difference]]
    lengths: list[float]
    """For each group, the mean number of items in a row. Longer rows have more of everything."""


def differences(table: PlainTable, pool: Pool) -> Comparison:
    """The tests are valid if the table was found without knowing which row is in which group."""
    itemsets, held, answered = counts = tally_of(table, pool)
    supports, rows = held.sum(axis=1, keepdims=True), answered.sum(axis=1, keepdims=True)
    # Of two groups, each against the other is one test.
    tests = 1 if held.shape[1] == 2 else held.shape[1]
    log_p = fisher(held[:, :tests], answered[:, :tests], supports, rows)
    with np.errstate(invalid="ignore"):
        shares, elsewhere = held / answered, (supports - held) / (rows - answered)
        others = np.stack([elsewhere, held / supports, (answered - held) / (rows - supports)], -1)
    group = shares.argmax(axis=1) if tests == 1 else log_p.argmin(axis=1)
    corrected = holm(log_p).min(axis=1)
    # Rounded, so that the last digits of a logarithm never decide between equals.
    strength = log_p.min(axis=1).round(6)
    kinds = ["pattern" if len(items) > 1 else "item" for items in itemsets]
    kinds[len(kinds) - len(pool.blanks.rows) :] = ["blank"] * len(pool.blanks.rows)
    found = np.flatnonzero(corrected <= log10(LEVEL)).tolist()
    needless = mirrors(table, pool, counts, [at for at in found if kinds[at] != "blank"])
    found = sorted(
        set(found) - needless, key=lambda at: (strength[at], -len(itemsets[at]), itemsets[at])
    )
    listed = [
        Difference(itemsets[at], kinds[at], shares[at].tolist(), g, corrected[at], *others[at, g])
        for at, g in zip(found, group[found].tolist(), strict=True)
    ]
    counts = Tally([itemsets[at] for at in found], held[found], answered[found])
    overlaps = [*_within_patterns(counts), *_among_blanks(listed, pool)]
    explainer = _explainers(overlaps, counts, group[found], log10(LEVEL / log_p.size))
    groups = pool.groups
    lengths = (np.bincount(groups.of_row, np.diff(pool.database.starts)) / groups.sizes).tolist()
    return Comparison(table, groups, Counter(kinds), _families(listed, explainer), lengths)


class Overlap(NamedTuple):
    """Two differences, of which `whole` may explain `part`."""

    part: int
    whole: int
    both: Int64s
    """The rows of each group that hold both."""


def _within_patterns(counts: Tally) -> Iterator[Overlap]:
    """Each itemset with each longer one that contains it; the longest first."""
    containing = defaultdict[str, set[int]](set)
    for at, items in enumerate(counts.itemsets):
        for item in items:
            containing[item].add(at)
    for part, items in sorted(enumerate(counts.itemsets), key=lambda each: -len(each[1])):
        for whole in sorted(set.intersection(*map(containing.__getitem__, items)) - {part}):
            yield Overlap(part, whole, counts.held[whole])


def _among_blanks(listed: list[Difference], pool: Pool) -> Iterator[Overlap]:
    """Each blank with each stronger one. Those who skip one question often skip many."""
    blanks = [
        (at, pool.blanks.rows[difference.items[0].removesuffix(BLANK)])
        for at, difference in enumerate(listed)
        if difference.kind == "blank"
    ]
    for rank, (part, rows) in enumerate(blanks):
        for whole, others in blanks[: min(rank, _MOST_BLANKS)]:
            yield Overlap(part, whole, by_group(pool, rows & others))


def _explainers(
    overlaps: list[Overlap], counts: Tally, groups: Int64s, log_level: float
) -> dict[int, int]:
    """For each difference that another explains, the strongest such other.

    That one makes up at least half of the difference, and the rows without it no longer differ
    significantly in that direction.
    """
    if not overlaps:
        return {}
    parts, wholes, both = map(np.array, zip(*overlaps, strict=True))
    _, held, answered = counts

    def in_group_and_all(each: Int64s) -> tuple[Int64s, Int64s]:
        return each[np.arange(len(parts)), groups[parts]], each.sum(axis=1)

    def excess(some: Int64s, of: Int64s) -> Floats:
        (count, support), (size, rows) = in_group_and_all(some), in_group_and_all(of)
        return np.asarray(count - size * support / rows.clip(1))

    left, left_of = held[parts] - both, answered[parts] - held[wholes]
    (count, support), (size, rows) = in_group_and_all(left), in_group_and_all(left_of)
    own = excess(held[parts], answered[parts])
    remains = (fisher(count, size, support, rows) <= log_level) & (excess(left, left_of) * own > 0)
    explains = (excess(both, answered[wholes]) / own >= 0.5) & ~remains
    explainer: dict[int, int] = {}
    for part, whole in zip(parts[explains].tolist(), wholes[explains].tolist(), strict=True):
        if whole not in explainer:
            explainer.setdefault(part, whole)
    return explainer


def _families(listed: list[Difference], explainer: dict[int, int]) -> list[list[Difference]]:
    """A pattern and what it explains stand together, at the place of their strongest."""
    families: dict[int, list[Difference]] = {}
    for at, difference in enumerate(listed):
        whole = explainer.get(at, at)
        families.setdefault(whole, [listed[whole]])
        if whole != at:
            families[whole].append(difference)
    return list(families.values())
