"""The cover engine as the searches see it. It owns the memory that the kernels work in."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from krimp.arrays import Floats, Int32s, Int64s, starts_of
from krimp.engine.commit import insert, repack
from krimp.engine.prune import prune
from krimp.engine.rows import Rows
from krimp.engine.state import LOW_HALF, NONE, Records, new_scratch, new_state
from krimp.settings import MARGIN


class Sizes(NamedTuple):
    itemsets: int
    singletons: int
    table_bits: float
    data_bits: float

    def __str__(self) -> str:
        return f"{self.itemsets:,} patterns, {self.table_bits + self.data_bits:,.0f} bits"


class Itemset(NamedTuple):
    items: list[int]
    usage: int
    support: int


class Table(NamedTuple):
    """A copy of the engine's code table."""

    elements: Records
    items: Int32s

    def itemsets(self) -> list[Itemset]:
        """The itemsets in cover order, then the singletons."""
        items = self.items.tolist()
        fields = self.elements[["start", "length", "usage", "support"]].tolist()
        table = [Itemset(items[start : start + length], *rest) for start, length, *rest in fields]
        count = np.count_nonzero(self.elements["length"] == 1)
        patterns = sorted(table[count:], key=lambda e: (-len(e.items), -e.support, e.items))
        return patterns + table[:count]


class Engine:
    """A code table and the cover of every row, starting from the singletons."""

    def __init__(self, rows: Rows, total_objective: bool, signals: Int64s, lanes: int = 1) -> None:
        self.state = new_state(rows, total_objective, signals)
        self.scratches = [new_scratch(self.state) for _ in range(lanes)]

    def insert(self, items: Int32s, support: int, pruning: bool) -> int:
        """Put an itemset at its place in cover order, prune if asked to, and return its number."""
        self._reserve(len(items))
        while (suspects := insert(self.state, self.scratches[0], items, support)) == NONE:
            self._grow_arena()
        if pruning and suspects:
            prune(self.state, self.scratches[0], suspects, MARGIN)
        return int(self.state.totals[0]["elements"]) - 1

    def prune(self, elements: Sequence[int], tolerance: float = MARGIN) -> None:
        """Remove those of the elements whose removal costs at most `tolerance` bits."""
        self.scratches[0].suspects[: len(elements)] = elements
        prune(self.state, self.scratches[0], len(elements), tolerance)

    def remove(self, elements: Sequence[int]) -> None:
        self.prune(elements, inf)

    def live(self) -> list[int]:
        """The numbers of the table's itemsets."""
        singletons = len(self.state.bitmap_of)
        numbers: list[int] = (
            np.flatnonzero(self.state.elements["live"][singletons:]) + singletons
        ).tolist()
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

    def table(self) -> Table:
        elements = self.state.elements
        items = self.state.element_items[: self.state.totals[0]["element_items"]]
        return Table(elements[elements["live"] > 0], items)

    def covers(self) -> tuple[Int64s, Int32s]:
        """Each row's cover in order. Singletons are ranks; itemsets follow, numbered as added."""
        state, blocks = self.state, self.state.blocks
        taken = starts_of(blocks["taken"])
        row = np.repeat(np.arange(len(blocks)), blocks["taken"])
        words = blocks["words"][row]
        headers = blocks["start"][row] + words + (np.arange(len(row)) - taken[row]) * (words + 1)
        left = state.covered_by == 1
        left_before = starts_of(left)[state.rows.starts]
        starts = taken + left_before
        is_itemset = np.zeros(starts[-1], bool)
        is_itemset[np.arange(len(row)) + left_before[row]] = True
        elements = np.empty(starts[-1], np.int32)
        elements[is_itemset] = state.arena[headers] & LOW_HALF
        elements[~is_itemset] = state.rows.items[left]
        return starts, elements

    def _reserve(self, items: int) -> None:
        """Make room for one more element, of this many items."""
        state, totals = self.state, self.state.totals[0]
        if (needed := totals["element_items"] + items) > len(state.element_items):
            self.state = state._replace(element_items=np.resize(state.element_items, 2 * needed))
        # A trial counts the usage of its candidate in the first free record.
        if (needed := totals["elements"] + 2) > len(state.elements):
            grown = np.concatenate([state.elements, np.zeros(needed, state.elements.dtype)])
            self.state = self.state._replace(elements=grown)
            self.scratches = [
                new_scratch(self.state)._replace(work=old.work) for old in self.scratches
            ]

    def _grow_arena(self) -> None:
        blocks = self.state.blocks
        strides = blocks["words"].astype(np.int64) + 1
        live = (blocks["held_start"] - blocks["start"] + blocks["room"] * strides).sum()
        # Enough for every block to grow once, by half and a few entries.
        arena = np.empty(5 * live // 2 + 16 * strides.sum(), np.int64)
        repack(self.state, arena)
        self.state = self.state._replace(arena=arena)
