"""Choose a few of a table's patterns to tear down, so that growth can do better in their place."""

from random import Random

import numpy as np

from krimp.base.arrays import Bools, Int64s, starts_of
from krimp.engine.interface import Engine

MOST_TORN_DOWN = 12
SHARE_BY_ITEM, SHARE_BY_LIKENESS = 0.2, 0.4


def below(count: int, random: Random) -> int:
    """Of Random's methods, only `random` promises the same numbers in every Python version."""
    return int(random.random() * count)


class Ruins:
    def __init__(self, engine: Engine, patterns: Int64s) -> None:
        records = engine.ledger.elements[patterns]
        self._lengths, self._starts = records["length"], starts_of(records["length"])
        places = np.repeat(records["start"] - self._starts[:-1], self._lengths)
        self._items = engine.ledger.element_items[places + np.arange(len(places))]
        self._marks = np.zeros(len(engine.rows.holder_starts), np.int64)

    def staying(self, random: Random) -> Bools:
        """All patterns but a few: any, those most like a random one, or all with a random item."""
        count, kind = len(self._lengths), random.random()
        if kind < SHARE_BY_ITEM:
            has_item = self._items == self._items[below(len(self._items), random)]
            return np.asarray(np.add.reduceat(has_item, self._starts[:-1]) == 0)
        torn = [below(count, random) for _ in range(1 + below(MOST_TORN_DOWN, random))]
        if kind < SHARE_BY_ITEM + SHARE_BY_LIKENESS:
            torn = self._most_like(torn[0], random.random())[: len(torn)].tolist()
        staying = np.ones(count, bool)
        staying[torn] = False
        return staying

    def _most_like(self, pattern: int, salt: float) -> Int64s:
        """The patterns by their shared items over those of both. The salt shuffles equals."""
        items = self._items[self._starts[pattern] : self._starts[pattern + 1]]
        self._marks[items] = 1
        shared = np.add.reduceat(self._marks[self._items], self._starts[:-1])
        self._marks[items] = 0
        likeness = shared / (self._lengths + len(items) - shared)
        return np.argsort(self._starts[1:] * salt % 1 / 100 - likeness, kind="stable")
