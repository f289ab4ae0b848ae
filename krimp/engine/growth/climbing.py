"""Long patterns of common items, whose pairs are too weak to pay and so are never joined.

Such a pair still meets more often than chance would have it. Within its rows the next item stands
out more, and so on. Only what the patterns leave uncovered is looked at.
"""

from collections.abc import Iterator
from math import e, isqrt, log2, sqrt

import numpy as np

from krimp.base.arrays import Floats, Int32s, Int64s
from krimp.engine.bits.engine import BitEngine

# An item is added if it is this many standard deviations more common than elsewhere.
DEVIATIONS = 3
# A pattern needs this many rows times the square root of all rows. Any few long rows share enough
# items to pay, and that says little.
LEAST_USAGE = 0.25
MOST_ITEMS = 512
MOST_CLIMBS = 200
# The most bitmap words that are compared to find the starting pairs, and again in all climbs.
MOST_WORDS = 30_000_000


class Climber:
    """The commonest single items of a table's cover, as they were when it was made."""

    def __init__(self, engine: BitEngine) -> None:
        state = engine.ledger
        self._weights, self._words = state.weights, 0
        self._rows = int(engine.rows.weights.sum())
        singles = state.elements[: len(state.holds)]
        most = min(MOST_ITEMS, isqrt(MOST_WORDS // len(self._weights)))
        commonest = np.argsort(-singles["usage"], kind="stable")[:most]
        # Rarer items than these that meet a few times have a lift that makes their pairs pay.
        self._items = commonest[singles["usage"][commonest] ** 2 >= self._rows]
        self._uses, self._columns = state.uses[self._items], singles["column"][self._items]
        columns, self._column_of = np.unique(self._columns, return_inverse=True)
        self._open = np.full((len(columns), len(self._weights)), -1)
        """By column, the rows in which no pattern fills it."""
        filled = np.zeros(len(columns), np.int64)
        for item in np.flatnonzero(np.isin(singles["column"], columns)).tolist():
            at = np.searchsorted(columns, singles["column"][item])
            self._open[at] &= ~state.holds[item] | state.uses[item]
            filled[at] += singles["support"][item] - singles["usage"][item]
        self._chances = singles["usage"][self._items] / (self._rows - filled)[self._column_of]

    def itemsets(self) -> Iterator[Int32s]:
        """Those that promise a gain, from the pairs that stand out most."""
        count = len(self._items)
        excess = np.array([self._excess(rows)[0] for rows in self._uses]).reshape(count, count)
        excess[self._columns[:, None] <= self._columns] = 0
        self._words = 0
        for _ in range(MOST_CLIMBS):
            if self._words > MOST_WORDS or excess.max(initial=0) < DEVIATIONS:
                return
            path, length = self._climb(*divmod(int(excess.argmax()), count))
            excess[np.ix_(*[path[: max(length, 2)]] * 2)] = 0
            if length:
                yield np.sort(self._items[path[:length]]).astype(np.int32)

    def _climb(self, first: int, second: int) -> tuple[list[int], int]:
        """The items in the order in which they stand out, and how many of them gain the most."""
        path, rows = [first, second], self._uses[first] & self._uses[second]
        best, length, log_lift = log2(self._rows), 0, 0.0
        while True:
            excess, counts, expected = self._excess(rows)
            excess[np.isin(self._columns, self._columns[path])] = 0
            item = int(excess.argmax())
            if excess[item] < DEVIATIONS or counts[item] < LEAST_USAGE * sqrt(self._rows):
                return path, length
            path.append(item)
            rows &= self._uses[item]
            log_lift += log2(counts[item] / expected[item])
            # A new symbol takes its chance from the others: about log2(e) bits for each use.
            if (gain := round(counts[item] * (log_lift - log2(e)), 3)) > best:
                best, length = gain, len(path)

    def _excess(self, rows: Int64s) -> tuple[Floats, Int64s, Floats]:
        """For each item: how far its count in these rows is above the expected one, and both."""
        counts = self._count(self._uses, rows)
        expected = self._count(self._open, rows)[self._column_of] * self._chances
        excess = (counts - expected) / np.sqrt(expected * (1 - self._chances) + 1)
        return excess.round(6), counts, expected

    def _count(self, bitmaps: Int64s, rows: Int64s) -> Int64s:
        self._words += len(self._uses) * len(rows) // 2
        return np.asarray(np.bitwise_count((bitmaps & rows).view(np.uint64)) @ self._weights)
