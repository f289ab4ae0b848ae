"""The frequent or closed itemsets as cubes, in windows of support."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial
from math import log

import numpy as np

from krimp.base.arrays import as_sets
from krimp.engine.distinct import DistinctRows, index_rows, supports_of
from krimp.engine.mining.cubes import Cubes, Parts
from krimp.engine.mining.mine import Window
from krimp.engine.mining.mining import Mining
from krimp.engine.signals import SUPPORT
from krimp.search.run import Run

# A window may take about a second at first, so that a run soon has a table to keep.
FIRST_STEPS = 300_000_000
# With a time limit below this many seconds, it takes that much less.
SHORT_SECONDS = 10
UNLIMITED = 1 << 62
# A window is planned to fill this share of the memory, and to multiply the cubes so far by this.
PLANNED_FILL = 0.85
PLANNED_GROWTH = 5


class FrequentSets:
    """The itemsets of a database that have at least the min-support."""

    def __init__(self, rows: DistinctRows, min_support: int, closed: bool, run: Run) -> None:
        self.count = 0
        """How many were mined so far, singletons included."""
        self.complete = False
        self._min_support, self._closed, self._run = min_support, closed, run
        supports = supports_of(rows)
        self._ranks = np.argsort(-supports, kind="stable").astype(np.int32)
        self._supports = supports[self._ranks]
        self._rows = rows
        if (np.diff(supports) > 0).any():
            starts, items = as_sets(rows.starts, np.argsort(self._ranks)[rows.items])
            self._rows = index_rows(starts, items, rows.weights, len(supports))

    def count_all(self) -> None:
        """Count them without storing any."""
        kind = "closed" if self._closed else "frequent"
        high = int(self._supports[0])
        mining = self._mining(Window(self._min_support, high, self._closed, False, UNLIMITED))
        self._run.status = lambda: f"{Decimal(mining.itemsets()):,} {kind} itemsets so far"
        mining.fill()
        self.count, self.complete = mining.itemsets(), mining.done

    def windows(self) -> Iterator[Cubes | Parts]:
        """Cubes by falling support. A single support that does not fit in memory comes in parts."""
        low, high = self._min_support, int(self._supports[0])
        share = min((self._run.max_seconds or SHORT_SECONDS) / SHORT_SECONDS, 1)
        max_steps, cubes_above = int(share * FIRST_STEPS), 1
        while high >= self._min_support:
            self._run.signals[SUPPORT] = high
            window = Window(low, high, self._closed, True, UNLIMITED if low == high else max_steps)
            mining = self._mining(window)
            mining.fill()
            if self._run.stopped():
                return
            if mining.done:
                yield mining.take_cubes()
                self.count += mining.itemsets()
                cubes = cubes_above + int(mining.histogram().sum())
                room = min(PLANNED_FILL * mining.capacity, PLANNED_GROWTH * cubes)
                low, high = _next_low(low, high, cubes_above, cubes, room), low - 1
                # Each window mines all those above it again, so it must be allowed to cost more.
                max_steps, cubes_above = max(max_steps, 2 * PLANNED_GROWTH * mining.steps()), cubes
            elif low == high:
                del mining
                yield partial(self._parts, window, self.count)
                low = high = low - 1
            else:
                low = high - (high - low) // 2
            low = max(low, self._min_support)
        self.complete = not self._run.stopped()

    def _parts(self, window: Window, counted_above: int) -> Iterator[Cubes]:
        mining = self._mining(window)
        while not (mining.done or self._run.stopped()):
            mining.fill()
            yield mining.take_cubes()
        self.count = counted_above + mining.itemsets()

    def _mining(self, window: Window) -> Mining:
        frequent = int(np.count_nonzero(self._supports >= window.low))
        return Mining(self._rows, frequent, self._ranks, window, self._run)


def _next_low(low: int, high: int, cubes_above: int, cubes: int, room: float) -> int:
    """Where a window should end to have `room` cubes, if their number grows as a power.

    From support `high + 1` down to `low`, the number of cubes grew from `cubes_above` to `cubes`.
    """
    power = max(log(cubes / cubes_above) / log((high + 1) / low), 0.1)
    return min(low - 1, max(low // 4, round(low * (cubes / (cubes + room)) ** (1 / power))))
