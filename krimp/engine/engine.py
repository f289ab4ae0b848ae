"""The cover engine as the searches see it. It owns the memory that the kernels work in."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from krimp.arrays import Floats, Int32s, Int64s, starts_of
from krimp.engine.commit import insert
from krimp.engine.held import hold, repack
from krimp.engine.lanes import Lanes
from krimp.engine.prune import price_removals, prune
from krimp.engine.rows import Rows
from krimp.engine.state import NEXT_TASK, Records, Rules, new_scratch, new_state
from krimp.settings import MARGIN

HEAVY_ROWS = 2_000


class Sizes(NamedTuple):
    itemsets: int
    singletons: int
    table_bits: float
    data_bits: float

    def total(self) -> float:
        return self.table_bits + self.data_bits

    def __str__(self) -> str:
        return f"{self.itemsets:,} patterns, {self.total():,.0f} bits"


class Itemset(NamedTuple):
    items: list[int]
    usage: int
    support: int


class Snapshot(NamedTuple):
    """A copy of the engine's code table."""

    elements: Records
    items: Int32s
    ties_listed: bool

    def itemsets(self) -> list[Itemset]:
        """The itemsets in cover order, then the singletons."""
        items = self.items.tolist()
        fields = self.elements[["start", "length", "usage", "support"]].tolist()
        table = [Itemset(items[start : start + length], *rest) for start, length, *rest in fields]
        count = np.count_nonzero(self.elements["length"] == 1)
        patterns = table[count:] if self.ties_listed else sorted(table[count:])
        return sorted(patterns, key=lambda e: (-len(e.items), -e.support)) + table[:count]


class Engine:
    """A code table and the cover of every row, starting from the singletons."""

    def __init__(self, rows: Rows, rules: Rules, run: Lanes, lanes: int = 1) -> None:
        self.state = new_state(rows, rules, run.signals)
        self.ties_listed = rules.ties_listed
        self.scratches = [new_scratch(self.state) for _ in range(lanes)]
        self._run = run
        # A support or usage from which other threads are worth waking.
        self._heavy = HEAVY_ROWS * rows.weights.sum() // max(len(rows.weights), 1)
        if lanes > 1:
            self._price_removals(np.empty(0, np.int64))  # Compiled with the rest, not much later.

    def insert(self, items: Int32s, support: int, pruning: bool) -> int:
        """Put an itemset at its place in cover order, prune if asked to, and return its number."""
        self._reserve(len(items))
        lanes = len(self.scratches) if support >= self._heavy else 1

        def hold_lane(lane: int) -> bool:
            return hold(self.state, self.scratches[lane], items, lane, lanes)

        while not all(self._run.on_lanes(hold_lane, lanes)):
            self._grow_arena()
        suspects = insert(self.state, self.scratches[0], items, support)
        if pruning and suspects:
            self._prune_suspects(suspects, MARGIN)
        return int(self.state.totals[0]["elements"]) - 1

    def prune(self, elements: Sequence[int], tolerance: float = MARGIN) -> None:
        """Remove those of the elements whose removal costs at most `tolerance` bits."""
        self.scratches[0].suspects[: len(elements)] = elements
        self._prune_suspects(len(elements), tolerance)

    def remove(self, elements: Sequence[int]) -> None:
        self.prune(elements, inf)

    def live(self) -> list[int]:
        """The numbers of the table's itemsets."""
        singletons = len(self.state.bitmap_of)
        numbers: list[int] = (np.flatnonzero(self.state.keys[singletons:]) + singletons).tolist()
        return numbers

    def itemset(self, element: int) -> tuple[Int32s, int]:
        """An element's items and support, even after its removal."""
        start, length, support = self.state.elements[["start", "length", "support"]][element].item()
        return self.state.element_items[start : start + length], support

    def likeness(self, element: int, others: Sequence[int]) -> Floats:
        """For each of the others, the items it shares with the element over those of both."""
        items, _ = self.itemset(element)
        pool = self.state.element_items[: self.state.totals[0]["element_items"]]
        shared_before = starts_of(np.isin(pool, items, kind="table"))
        records = self.state.elements[others]
        starts, lengths = records["start"], records["length"]
        shared = shared_before[starts + lengths] - shared_before[starts]
        likeness: Floats = shared / (lengths + len(items) - shared)
        return likeness

    def objective(self) -> float:
        totals = self.state.totals[0]
        return float(totals["data_bits"] + totals["table_weight"] * totals["table_bits"])

    def sizes(self) -> Sizes:
        totals = self.state.totals[0]
        used, singletons = int(totals["used"]), int(totals["singletons"])
        # A running sum that should be 0 can end just below it.
        bits = (max(0.0, float(totals[name])) for name in ("table_bits", "data_bits"))
        return Sizes(used - singletons, singletons, *bits)

    def table(self) -> Snapshot:
        elements = self.state.elements
        items = self.state.element_items[: self.state.totals[0]["element_items"]]
        return Snapshot(elements[self.state.keys > 0], items, self.ties_listed)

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

    def _reserve(self, items: int) -> None:
        """Make room for one more element, of this many items."""
        state, totals = self.state, self.state.totals[0]
        if (needed := totals["element_items"] + items) > len(state.element_items):
            self.state = state._replace(element_items=np.resize(state.element_items, 2 * needed))
        # A trial counts the usage of its candidate in the first free record.
        if (needed := totals["elements"] + 2) > len(state.elements):
            self.state = self.state._replace(
                elements=np.concatenate([state.elements, np.zeros(needed, state.elements.dtype)]),
                keys=np.concatenate([state.keys, np.zeros(needed, np.int64)]),
            )
            self.scratches = [
                new_scratch(self.state)._replace(work=old.work) for old in self.scratches
            ]

    def _grow_arena(self) -> None:
        blocks = self.state.blocks
        strides = blocks["words"].astype(np.int64) + 1
        live = (blocks["held_start"] - blocks["start"] + blocks["room"] * strides).sum()
        # Enough for every block to grow once, by half and a few entries.
        arena = np.empty(5 * live // 2 + 16 * strides.sum(), np.uint32)
        repack(self.state, arena)
        self.state = self.state._replace(arena=arena)
