"""The row engine: each row keeps its cover, and a change covers again the rows that it bears on."""

from math import inf

import numpy as np

from krimp.base.arrays import Floats, Int32s, Int64s
from krimp.engine.distinct import DistinctRows
from krimp.engine.estimates import Growth
from krimp.engine.interface import Engine
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import Pricing
from krimp.engine.rows import pairs
from krimp.engine.rows.arena import FINISHED, list_element, repack
from krimp.engine.rows.commit import insert
from krimp.engine.rows.prune import price_removals, prune
from krimp.engine.rows.state import RUN, Scratch, State, new_scratch, new_state
from krimp.engine.rows.support import count_supports
from krimp.engine.signals import NEXT_TASK

HEAVY_ROWS = 2_000


class RowEngine(Engine):
    def __init__(self, rows: DistinctRows, pricing: Pricing, run: Lanes, lanes: int = 1) -> None:
        super().__init__(rows, pricing, run)
        self.state = new_state(rows, pricing, run.signals)
        self.scratches = [new_scratch(self.state) for _ in range(lanes)]
        # A support or usage from which other threads are worth waking.
        self._heavy = HEAVY_ROWS * rows.weights.sum() // max(len(rows.weights), 1)
        if lanes > 1:
            self._price_removals(np.empty(0, np.int64))  # Compiled with the rest, not much later.

    @property
    def ledger(self) -> State:
        return self.state

    @property
    def trial(self) -> Scratch:
        return self.scratches[0]

    def next_union(self, growth: Growth, pruning: bool) -> int:
        return pairs.find_union(self.state, self.trial, growth)

    def support(self, items: Int32s) -> int:
        supports = np.zeros(1, np.int64)
        count_supports(self.state, self.trial, np.array([0, len(items)]), items, supports)
        return int(supports[0])

    def _insert(self, items: Int32s, support: int) -> int:
        if larger := self._more_room(len(items)):
            self.state = self.state._replace(**larger)
        if "elements" in larger:
            self.scratches = [
                new_scratch(self.state)._replace(work=old.work) for old in self.scratches
            ]
        lanes = len(self.scratches) if support >= self._heavy else 1

        done = [0] * lanes

        def list_on_lane(lane: int) -> int:
            if done[lane] == FINISHED:
                return FINISHED
            scratch = self.scratches[lane]
            return list_element(self.state, scratch, items, support, lane, lanes, done[lane])

        while max(done := self._run.on_lanes(list_on_lane, lanes)) != FINISHED:
            self._grow_arena()
        return insert(self.state, self.trial, items, support)

    def _prune_suspects(self, count: int, tolerance: float) -> None:
        """Much used suspects nearly always stay, so all threads price them side by side."""
        state, scratch = self.state, self.scratches[0]
        max_usage = self._heavy // 4 if len(self.scratches) > 1 else len(state.log2)
        while count := prune(state, scratch, count, tolerance, max_usage):
            suspects = scratch.suspects[:count]
            suspects = suspects[np.argsort(-state.elements["usage"][suspects])]
            usages = state.elements["usage"][suspects]
            if count == 1 or usages.sum() < self._heavy:
                max_usage = len(state.log2)
            elif (removable := self._price_removals(suspects) <= tolerance).any():
                # Those that come before the first removal were priced as they would have been.
                max_usage = usages[removable].min()
                count = int(np.count_nonzero(usages >= max_usage))
                scratch.suspects[:count] = suspects[:count]
            else:
                return

    def _price_removals(self, elements: Int64s) -> Floats:
        prices = np.full(len(elements), inf)
        self.state.signals[NEXT_TASK] = 0
        self._run.on_lanes(
            lambda lane: price_removals(self.state, self.scratches[lane], elements, prices),
            len(self.scratches),
        )
        return prices

    def _grow_arena(self) -> None:
        blocks = self.state.blocks
        strides = blocks["words"].astype(np.int64) + 1
        live = (blocks["list_start"] - blocks["start"] + blocks["room"] * strides).sum()
        # Enough for every block to grow once, by half and a few entries.
        arena = np.empty(5 * live // 2 + 16 * strides.sum() + RUN, np.uint32)
        repack(self.state, arena)
        self.state = self.state._replace(arena=arena)
