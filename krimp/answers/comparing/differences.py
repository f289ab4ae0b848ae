"""The patterns, items and blanks whose shares differ between groups, strongest first."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, reduce
from itertools import chain
from math import log10
from typing import NamedTuple

import numpy as np

from krimp.answers.comparing.groups import Groups
from krimp.answers.significance import fisher, holm
from krimp.base.arrays import Bools, Floats, Int64s, counts_of
from krimp.model.covers import holders
from krimp.model.plaintable import PlainTable

# Stricter than the usual 0.05, since people compare by one column after another.
LEVEL = 0.01
# Only so many of the strongest blanks may explain others, since each pair takes a count.
_MOST_BLANKS = 20
_CELLS_AT_ONCE = 2**24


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


class Comparison:
    """The tests are valid if the table was found without knowing which row is in which group.

    Attributes:
        itemsets, kinds: what is tested: the patterns, the items, and each column's blanks.
        families: each difference that no other explains, followed by those that it explains.
    """

    def __init__(self, table: PlainTable, groups: Groups) -> None:
        self.table, self.groups = table, groups
        self._count()
        held, answered, itemsets = self._held, self._answered, self.itemsets
        supports, rows = held.sum(axis=1, keepdims=True), answered.sum(axis=1, keepdims=True)
        # Of two groups, each against the other is one test.
        tests = 1 if held.shape[1] == 2 else held.shape[1]
        log_p = fisher(held[:, :tests], answered[:, :tests], supports, rows)
        with np.errstate(invalid="ignore"):
            shares, elsewhere = held / answered, (supports - held) / (rows - answered)
            others = np.dstack([elsewhere, held / supports, (answered - held) / (rows - supports)])
        group = shares.argmax(axis=1) if tests == 1 else log_p.argmin(axis=1)
        # Rounded, so that the last digits of a logarithm never decide between equals.
        corrected, strength = holm(log_p).min(axis=1), log_p.min(axis=1).round(6)
        found = self._without_mirrors(np.flatnonzero(corrected <= log10(LEVEL)).tolist())
        found.sort(key=lambda at: (strength[at], -len(itemsets[at]), itemsets[at]))
        explainer = self._explainers(found, group, log10(LEVEL / log_p.size))
        families = defaultdict[int, list[Difference]](list)
        for at, g in zip(found, group[found].tolist(), strict=True):
            figures = shares[at].tolist(), g, corrected[at], *others[at, g]
            family = families[explainer.get(at, at)]
            place = len(family) if at in explainer else 0
            family.insert(place, Difference(itemsets[at], self.kinds[at], *figures))
        self.families = list(families.values())

    def _count(self) -> None:
        """At [itemset, group], the rows that hold it, and those that answered all its columns."""
        groups, labels, blanks = self.groups, self.groups.database.labels, self.groups.blanks
        patterns = [pattern.items for pattern in self.table.patterns]
        occurring = np.flatnonzero(groups.database.supports)
        parts = np.split(groups.database.items, groups.item_starts[1:-1])
        of_items = np.array([counts_of(items, len(labels)) for items in parts]).T[occurring]
        held = map(groups.count, self._rows_with(patterns))
        self._held = np.array([*held, *of_items, *map(groups.count, blanks.rows.values())])

        @cache
        def answering(columns: frozenset[str]) -> Int64s:
            gaps = [blanks.rows[name] for name in columns]
            return groups.sizes - (groups.count(reduce(np.logical_or, gaps)) if gaps else 0)

        itemsets = [*patterns, *((labels[item],) for item in occurring)]
        column_of = cache(blanks.column_of)
        gappy = (frozenset(blanks.rows.keys() & set(map(column_of, items))) for items in itemsets)
        self._answered = np.array([*map(answering, gappy), *(groups.sizes for _ in blanks.rows)])
        self._blanks = dict(enumerate(blanks.rows.values(), len(itemsets)))
        self.itemsets = itemsets + [(f"{name}=(blank)",) for name in blanks.rows]
        self.kinds = ["pattern"] * len(patterns) + ["item"] * len(occurring)
        self.kinds += ["blank"] * len(blanks.rows)

    def _rows_with(self, itemsets: list[tuple[str, ...]]) -> Iterator[Bools]:
        step = max(1, _CELLS_AT_ONCE // len(self.groups.database))
        for first in range(0, len(itemsets), step):
            yield from holders(self.table, self.groups.database, itemsets[first : first + step]).T

    def _without_mirrors(self, found: list[int]) -> list[int]:
        """A mirror says only the reverse of a rarer itemset, as `sex=male` does of `sex=female`."""
        held, answered = self._held, self._answered
        rank = {at: (held[at].sum(), held[at].tolist()) for at in found if at not in self._blanks}
        with_counts = defaultdict[tuple[bytes, bytes], list[int]](list)
        for at in rank:
            with_counts[held[at].tobytes(), answered[at].tobytes()].append(at)
        pairs = [
            (at, other)
            for at in rank
            for other in with_counts[(answered[at] - held[at]).tobytes(), answered[at].tobytes()]
            if rank[at] > rank[other]
        ]
        # Counts may add up by chance, so the rows decide.
        suspects = {at: self.itemsets[at] for at in chain(*pairs)}
        bitmaps = map(np.packbits, self._rows_with(list(suspects.values())))
        rows = dict(zip(suspects, bitmaps, strict=True))
        mirrors = {at for at, other in pairs if not (rows[at] & rows[other]).any()}
        return [at for at in found if at not in mirrors]

    def _overlaps(self, found: list[int]) -> Iterator[tuple[int, int, Int64s]]:
        """A difference, one that may explain it, and the rows of each group that hold both."""
        containing, rank = defaultdict[str, set[int]](set), {at: n for n, at in enumerate(found)}
        for at in found:
            for item in self.itemsets[at]:
                containing[item].add(at)
        for part in sorted(found, key=lambda at: -len(self.itemsets[at])):
            wholes = set.intersection(*map(containing.__getitem__, self.itemsets[part])) - {part}
            yield from ((part, at, self._held[at]) for at in sorted(wholes, key=rank.__getitem__))
        # Those who skip one question often skip many.
        blanks = [at for at in found if at in self._blanks]
        for stronger, part in enumerate(blanks):
            for whole in blanks[: min(stronger, _MOST_BLANKS)]:
                yield part, whole, self.groups.count(self._blanks[part] & self._blanks[whole])

    def _explainers(self, found: list[int], group: Int64s, log_level: float) -> dict[int, int]:
        """For each difference that another explains, the strongest such other.

        That one makes up at least half of the difference, and the rows without it no longer differ
        significantly in that direction.
        """
        if not (overlaps := list(self._overlaps(found))):
            return {}
        parts, wholes, both = map(np.array, zip(*overlaps, strict=True))
        held, answered, own_group = self._held, self._answered, (range(len(parts)), group[parts])

        def crosstab(some: Int64s, of: Int64s) -> tuple[Int64s, Int64s, Int64s, Int64s]:
            return some[own_group], of[own_group], some.sum(axis=1), of.sum(axis=1)

        def excess(count: Int64s, size: Int64s, support: Int64s, rows: Int64s) -> Floats:
            return np.asarray(count - size * support / rows.clip(1))

        own = excess(*crosstab(held[parts], answered[parts]))
        left = crosstab(held[parts] - both, answered[parts] - held[wholes])
        remains = (fisher(*left) <= log_level) & (excess(*left) * own > 0)
        explains = (excess(*crosstab(both, answered[wholes])) / own >= 0.5) & ~remains
        explainer: dict[int, int] = {}
        for part, whole in zip(parts[explains].tolist(), wholes[explains].tolist(), strict=True):
            if whole not in explainer:
                explainer.setdefault(part, whole)
        return explainer
