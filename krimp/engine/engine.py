"""The cover engine as the searches see it. It owns the memory that the kernels work in."""

from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s, Int64s, starts_of
from krimp.engine.commit import repack
from krimp.engine.prune import accept
from krimp.engine.rows import Rows
from krimp.engine.state import LOW_HALF, new_scratch, new_state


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


class Engine:
    """A code table and the cover of every row, starting from the singletons."""

    def __init__(self, rows: Rows, total_objective: bool, signals: Int64s, lanes: int = 1) -> None:
        self.state = new_state(rows, total_objective, signals)
        self.scratches = [new_scratch(self.state) for _ in range(lanes)]

    def accept(self, items: Int32s, support: int, prune: bool) -> None:
        """Insert an itemset at its place in cover order, and prune if asked to."""
        self.reserve(1, len(items))
        while not accept(self.state, self.scratches[0], items, support, prune):
            self.grow_arena()

    def sizes(self) -> Sizes:
        totals = self.state.totals[0]
        used, singletons = int(totals["used"]), int(totals["singletons"])
        return Sizes(
            used - singletons, singletons, float(totals["table_bits"]), float(totals["data_bits"])
        )

    def itemsets(self) -> list[Itemset]:
        """The table: itemsets in cover order, then the singletons."""
        elements = self.state.elements
        live = elements[elements["live"] > 0][["start", "length", "usage", "support"]].tolist()
        items = self.state.element_items[: self.state.totals[0]["element_items"]].tolist()
        table = [Itemset(items[start : start + length], *rest) for start, length, *rest in live]
        count = len(self.state.bitmap_of)
        patterns = sorted(table[count:], key=lambda e: (-len(e.items), -e.support, e.items))
        return patterns + table[:count]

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

    def reserve(self, elements: int, items: int) -> None:
        """Make room for this many more elements, with this many items between them."""
        state, totals = self.state, self.state.totals[0]
        if (needed := totals["element_items"] + items) > len(state.element_items):
            self.state = state._replace(element_items=np.resize(state.element_items, 2 * needed))
        # A trial counts the usage of its candidate in the first free record.
        if (needed := totals["elements"] + elements + 1) > len(state.elements):
            grown = np.concatenate([state.elements, np.zeros(needed, state.elements.dtype)])
            self.state = self.state._replace(elements=grown)
            self.scratches = [new_scratch(self.state) for _ in self.scratches]

    def grow_arena(self) -> None:
        blocks = self.state.blocks
        strides = blocks["words"].astype(np.int64) + 1
        live = (blocks["held_start"] - blocks["start"] + blocks["room"] * strides).sum()
        # Pages that are never written cost nothing, so the spare room is generous.
        arena = np.empty(2 * live + 16 * strides.sum(), np.int64)
        repack(self.state, arena)
        self.state = self.state._replace(arena=arena)
