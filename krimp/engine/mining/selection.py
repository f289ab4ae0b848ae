"""Run the selection loop on all threads, or on one while the machine is busy."""

import time
from functools import partial

import numpy as np

from krimp.base.arrays import Records
from krimp.engine.distinct import DistinctRows
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import PADDING, Pricing
from krimp.engine.mining import loop
from krimp.engine.mining.cubes import Cubes, Parts, listed_cubes
from krimp.engine.mining.kept import new_kept_rows
from krimp.engine.mining.replica import Replica
from krimp.engine.mining.scan import POSITION
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import ARRIVALS, FRONTS

# Each lane keeps covers of all rows. Beyond two lanes, all of those may have this many items.
MOST_ITEMS = 1 << 23
GAINS_PER_ROUND = 128
# Lanes wait for each other at each gain, which takes long if other programs hold the cores. If in a
# brief round they get fewer cores than this in all, one goes on alone for several times as long.
FEWEST_CORES, BRIEF_SECONDS, TIMES_ALONE = 1.3, 2.0, 8


class Selection:
    """A table that goes through the windows of candidates in turn."""

    def __init__(self, rows: DistinctRows, pricing: Pricing, pruning: bool, run: Lanes) -> None:
        count = min(run.threads, max(2, MOST_ITEMS // max(len(rows.items), 1)))
        first = RowEngine(rows, pricing, run)
        self._replicas = run.on_lanes(lambda i: Replica(first.copy() if i else first, i), count)
        self._pruning, self._run, self._longest = pruning, run, len(first.trial.itemset)
        self._lanes, self._alone_until = count, 0.0

    def engines(self) -> list[RowEngine]:
        """One for each lane. The first is always up to date."""
        return [replica.engine for replica in self._replicas]

    def tried(self) -> int:
        """How many candidates were priced."""
        return sum(int(replica.findings.status["tried"][0]) for replica in self._replicas)

    def history(self) -> Records:
        """By element, the table's totals after it was inserted."""
        return self._replicas[0].history

    def go_through(self, window: Cubes | Parts) -> None:
        """Accept each candidate that shortens the table as it is by then."""
        if isinstance(window, Cubes):
            self._select(window, accept=True, shortest=2)
        else:
            self._go_through_parts(window)

    def _go_through_parts(self, parts: Parts) -> None:
        """The next gain is the first among those that the parts would each have next."""
        length, after = self._longest, False
        while True:
            best: list[int] = []
            for cubes in filter(lambda cubes: len(cubes.records), parts()):
                supports = cubes.records["support"][:1].astype(np.int64)
                end, shortest = len(cubes.records), max(len(best), 2)
                self._select(cubes, False, end=end, length=length, after=after, shortest=shortest)
                # The lanes have met once.
                for gain in self._gains[1].tolist():
                    items = gain[loop.ITEMS :][: -gain[loop.NEGATIVE_LENGTH]]
                    best = min(best, items, key=lambda items: (-len(items), items))
                del cubes  # Make room for the next part.
            if not best or self._run.stopped():
                return
            length, after = len(best), True
            starts = np.array([0, length])
            self.go_through(listed_cubes(starts, np.array(best, np.int32), supports, None))

    def _select(self, cubes: Cubes, accept: bool, **start: int) -> None:
        """Scan from a position, whose other fields are 0. Without `accept`, only to a gain."""
        for replica in self._replicas:
            replica.position[0] = tuple(start.get(name, 0) for name in POSITION.names or ())
        kept_rows, engine = new_kept_rows(cubes), self._replicas[0].engine
        spent = np.empty((len(self._replicas), len(cubes.records)), bool)

        def work(most: int, lane: int) -> tuple[bool, float]:
            replica, before = self._replicas[lane], time.thread_time()
            done = replica.accept_gains(
                cubes, kept_rows, spent[lane], self._gains, self._pruning, most
            )
            return done, time.thread_time() - before

        while True:
            self._prepare_round()
            # The run is told of its first gain at once, as it then has something to lose.
            most = (GAINS_PER_ROUND if engine.inserted() else 1) if accept else 0
            started = time.monotonic()
            done, busy = zip(*self._run.on_lanes(partial(work, most), self._lanes), strict=True)
            if any(done):
                return
            engine.note_insertion()
            seconds = time.monotonic() - started
            is_held_up = seconds < BRIEF_SECONDS and sum(busy) < FEWEST_CORES * seconds
            if is_held_up and self._lanes > 1 and most == GAINS_PER_ROUND:
                self._alone_until = time.monotonic() + TIMES_ALONE * seconds

    def _prepare_round(self) -> None:
        leader, *_ = replicas = self._replicas
        lanes = 1 if time.monotonic() < self._alone_until else len(replicas)
        if lanes > self._lanes:
            self._run.on_lanes(lambda i: replicas[i].catch_up(leader) if i else None, lanes)
        self._lanes = lanes
        self._gains = np.zeros((2, lanes, loop.ITEMS + self._longest + PADDING), np.int32)
        self._run.signals[ARRIVALS], self._run.signals[FRONTS:] = 0, loop.NO_FRONT
