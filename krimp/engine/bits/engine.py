"""The bit engine as the searches see it."""

import numpy as np

from krimp.base.arrays import Int32s, Int64s
from krimp.engine.bits import commit, pairs
from krimp.engine.bits.state import BitScratch, BitState, new_scratch, new_state
from krimp.engine.distinct import DistinctRows, longest_row
from krimp.engine.estimates import Growth
from krimp.engine.interface import Engine, extended
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import Pricing

# The work in Python around each rebuild, which on tiny data is most of it.
RESTORING_WORK = 250


class BitEngine(Engine):
    def __init__(self, rows: DistinctRows, pricing: Pricing, run: Lanes) -> None:
        super().__init__(rows, pricing, run)
        self._state = new_state(rows, pricing, run.signals)
        self._scratch = new_scratch(self._state, longest_row(rows))

    @property
    def ledger(self) -> BitState:
        return self._state

    @property
    def trial(self) -> BitScratch:
        return self._scratch

    def next_union(self, growth: Growth, pruning: bool) -> int:
        return pairs.insert_unions(self._state, self._scratch, growth, pruning)

    def support(self, items: Int32s) -> int:
        holders = np.bitwise_and.reduce(self._state.holds[items])
        return int(np.bitwise_count(holders.view(np.uint64)) @ self._state.weights)

    def restore(self, patterns: Int64s) -> Int64s:
        """Go back to patterns that the table once had together, and return their new numbers."""
        self._make_room(int(self._state.elements["length"][patterns].sum()), len(patterns))
        self._scratch.work[0] += RESTORING_WORK
        numbers = patterns.copy()
        commit.restore(self._state, self._scratch, numbers)
        return numbers

    def _insert(self, items: Int32s, support: int) -> int:
        self._make_room(len(items), 1)
        return commit.insert(self._state, self._scratch, items, support)

    def _make_room(self, items: int, elements: int) -> None:
        larger = self._more_room(items, elements)
        if "element_items" in larger:
            larger["links"] = extended(self._state.links, len(larger["element_items"]))
        if "elements" in larger:
            larger["seats"] = extended(self._state.seats, len(larger["elements"]))
            larger["order"] = extended(self._state.order, len(larger["elements"]))
        uses, slots = self._state.uses, self._state.free_slots
        if self._state.patterns[0] == len(slots):
            larger["uses"] = extended(uses, len(uses) + len(slots) // 2 + 1)
            larger["free_slots"] = np.arange(self._items, len(larger["uses"]), dtype=np.int32)
        if larger:
            self._state = self._state._replace(**larger)
            scratch = new_scratch(self._state, len(self._scratch.itemset) - 1)
            self._scratch = scratch._replace(work=self._scratch.work)

    def _prune_suspects(self, count: int, tolerance: float) -> None:
        commit.prune(self._state, self._scratch, count, tolerance)
