"""The bit engine as the searches see it."""

from functools import cached_property

import numpy as np

from krimp.base.arrays import Bools, Int32s, Int64s, Records
from krimp.engine.bits import commit, pairs
from krimp.engine.bits.state import BitScratch, BitState, new_scratch, new_state, planes
from krimp.engine.distinct import DistinctRows
from krimp.engine.estimates import Offers
from krimp.engine.interface import Engine, extended
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import Pricing
from krimp.engine.pair_counts import Uses, new_uses

# A pair in a listed cover takes about as long to count as this many pairs of words.
WORDS_PER_PAIR = 24
# The work in Python around a round and an insertion, which on small data is most of it.
ROUND_WORK, INSERTION_WORK = 3_000, 700


class BitEngine(Engine):
    counts_changed_pairs = True

    def __init__(self, rows: DistinctRows, pricing: Pricing, run: Lanes) -> None:
        super().__init__(rows, pricing, run)
        lengths = np.diff(rows.starts)
        self._lengths = np.concatenate([lengths[plane] for plane in planes(rows.weights)])
        self._state = new_state(rows, pricing, run.signals)
        self._scratch = new_scratch(self._state, int(lengths.max()))
        self._free_slots = list[int]()
        # The steps of counting by lists, for each pair of uses and for each use.
        uses = max(float(self._state.totals[0]["usage"]), 1)
        self._pairs = float((self._lengths**2).sum()) / uses**2
        self._listing = 6 * float(self._lengths.sum()) / uses

    @property
    def ledger(self) -> BitState:
        return self._state

    @property
    def trial(self) -> BitScratch:
        return self._scratch

    def estimate_pairs(self, offers: Offers, changed: Bools) -> None:
        state, scratch, words = self._state, self._scratch, len(self._state.weights)
        scratch.work[0] += ROUND_WORK
        used = np.empty(len(changed), np.int32)
        firsts, count, first_uses, uses = pairs.may_gain(state, changed, used)
        used, listed = used[:count], (self._pairs * first_uses + self._listing) * uses
        if firsts * count * (words + 8) < WORDS_PER_PAIR * listed:
            room = np.empty((words + 3, len(used)), np.int64)
            pairs.estimate_by_words(state, scratch, offers, used, firsts, room)
        else:
            lists = self._uses._replace(ends=np.empty(len(state.elements), np.int64))
            ends = np.zeros(64 * words, np.int64)
            pairs.estimate_by_lists(state, scratch, offers, used, changed, lists, ends)

    def price_pairs(self, rejected: Int64s, offered: Records, wanted: int, max_work: float) -> int:
        return pairs.price_pairs(self._state, self._scratch, rejected, offered, wanted, max_work)

    def support(self, items: Int32s) -> int:
        holders = np.bitwise_and.reduce(self._state.holds[items])
        return int(np.bitwise_count(holders.view(np.uint64)) @ self._state.weights)

    @cached_property
    def _uses(self) -> Uses:
        return new_uses(int(self._lengths.sum()), len(self._lengths), 0)

    def _insert(self, items: Int32s, support: int) -> int:
        self._scratch.work[0] += INSERTION_WORK
        larger = self._more_room(len(items))
        if "element_items" in larger:
            larger["links"] = extended(self._state.links, len(larger["element_items"]))
        if "elements" in larger:
            larger["seats"] = extended(self._state.seats, len(larger["elements"]))
            larger["order"] = extended(self._state.order, len(larger["elements"]))
        if not self._free_slots:
            larger |= self._find_free_slots()
        if larger:
            self._state = self._state._replace(**larger)
            scratch = new_scratch(self._state, len(self._scratch.itemset) - 1)
            self._scratch = scratch._replace(work=self._scratch.work)
        return commit.insert(self._state, self._scratch, items, support, self._free_slots.pop())

    def _find_free_slots(self) -> dict[str, Int64s]:
        """Removed patterns leave their bitmaps empty. Returns more bitmaps if those are few."""
        uses, taken = self._state.uses, self._state.seats["slot"][self.live()]
        room = max(len(uses), self._items + 3 * len(taken) // 2 + 1)
        self._free_slots = sorted({*range(self._items, room)} - {*taken.tolist()}, reverse=True)
        return {"uses": extended(uses, room)} if room > len(uses) else {}

    def _prune_suspects(self, count: int, tolerance: float) -> None:
        commit.prune(self._state, self._scratch, count, tolerance)
