"""The frequent or closed itemsets as cubes, in windows of support."""

import warnings
from collections.abc import Iterator
from decimal import Decimal

import numpy as np

from krimp.base.arrays import Int64s, as_sets
from krimp.engine.distinct import DistinctRows, index_rows
from krimp.engine.mining.cubes import CUBE, Cubes, digit_bits, in_order, set_bounds
from krimp.engine.mining.mine import DONE, STACK_FULL, TOO_MUCH, Window, mine, new_miner
from krimp.engine.signals import NEXT_TASK, SUPPORT
from krimp.search.run import Run

# A window's share of memory: 100 MB of cubes and 256 MB of their items.
MAX_CUBES = 1 << 22
ITEMS_PER_CUBE = 16
# A window's share of time, a second or two at first, so that a run soon has a table to keep.
FIRST_STEPS = 600_000_000
UNLIMITED = 1 << 62
FIRST_STACK = 1 << 20
STACK_PER_OCCURRENCE = 8


class FrequentSets:
    """The itemsets of a database that have at least the min-support."""

    def __init__(self, rows: DistinctRows, min_support: int, closed: bool, run: Run) -> None:
        self.complete = False
        self._min_support, self._closed, self._run = min_support, closed, run
        weights = np.repeat(rows.weights, np.diff(rows.starts))
        supports = np.bincount(rows.items, weights, len(rows.holder_starts) - 1)
        self._ranks = np.argsort(-supports, kind="stable").astype(np.int32)
        self._supports = supports[self._ranks]
        self._rows = rows
        self._histograms: list[Int64s] = []
        if (np.diff(supports) > 0).any():
            starts, items = as_sets(rows.starts, np.argsort(self._ranks)[rows.items])
            self._rows = index_rows(starts, items, rows.weights, len(supports))
        self._stack_size = FIRST_STACK + STACK_PER_OCCURRENCE * len(rows.items)

    @property
    def count(self) -> int:
        """How many were mined so far, singletons included."""
        return sum(n << free for h in self._histograms for free, n in enumerate(h.tolist()))

    def count_all(self) -> None:
        """Count them without storing any."""
        kind = "closed" if self._closed else "frequent"
        self._run.status = lambda: f"{Decimal(self.count):,} {kind} itemsets so far"
        self._mine(
            Window(self._min_support, int(self._supports[0]), self._closed, False, UNLIMITED), 0
        )
        self.complete = not self._run.stopped()

    def windows(self) -> Iterator[Cubes]:
        """Cubes by falling support. Ends early if those of a single support do not fit."""
        high = int(self._supports[0])
        low = self._min_support
        max_steps = FIRST_STEPS
        while high >= self._min_support:
            self._run.signals[SUPPORT] = high
            window = Window(low, high, self._closed, True, UNLIMITED if low == high else max_steps)
            cubes, steps = self._mine(window, MAX_CUBES)
            if self._run.stopped():
                return
            if cubes is None and low == high:
                warnings.warn(
                    f"stopped early: the candidates of support {low} alone do not fit in memory; "
                    f"the result is that of min-support {low + 1}",
                    stacklevel=1,
                )
                return
            if cubes is None:
                low = high - (high - low) // 3
                continue
            easy = len(cubes.records) < MAX_CUBES // 8 and steps < max_steps // 2
            width = (high - low + 1) * (2 if easy else 1)
            # Each window mines all those above it again, so it must be allowed to cost more.
            max_steps = max(max_steps, 4 * steps)
            high, low = low - 1, max(low - width, low // 2, self._min_support)
            yield cubes
            del cubes
        self.complete = True

    def _mine(self, window: Window, capacity: int) -> tuple[Cubes | None, int]:
        """The window's cubes, None if they are too many or too slow, and a lane's steps."""
        # One lane for one support, so that where a run must end does not depend on the threads.
        lanes = 1 if window.low == window.high else self._run.threads
        share = capacity // lanes
        records = np.empty((lanes, share), CUBE)
        items = np.empty((lanes, share * ITEMS_PER_CUBE), np.int32)
        branches = np.flatnonzero(self._supports >= window.low)[::-1].astype(np.int32)
        signals, bits = self._run.signals, digit_bits(len(self._ranks))

        def mine_lane(lane: int) -> tuple[int, int, int]:
            miner, cubes = (
                new_miner(self._rows, self._stack_size),
                Cubes(records[lane], items[lane], bits),
            )
            self._histograms.append(miner.histogram)
            outcome, stored, steps = mine(
                self._rows, branches, self._ranks, window, miner, cubes, signals
            )
            signals[NEXT_TASK] = len(branches)  # If this lane gave up, the others need not go on.
            set_bounds(cubes._replace(records=records[lane, :stored]))
            records[lane, :stored]["start"] += lane * items.shape[1]
            return outcome, stored, steps

        signals[NEXT_TASK] = 0
        earlier = len(self._histograms)
        outcomes, stored, steps = zip(*self._run.on_lanes(mine_lane, lanes), strict=True)
        if any(outcome != DONE for outcome in outcomes):
            del self._histograms[earlier:]
        if TOO_MUCH in outcomes:
            return None, max(steps)
        if STACK_FULL in outcomes:
            self._stack_size *= 2
            return self._mine(window, capacity)
        used = np.concatenate([lane * share + np.arange(n) for lane, n in enumerate(stored)])
        return in_order(Cubes(records.reshape(-1), items.reshape(-1), bits), used), max(steps)
