"""An engine as the searches see it. It owns the memory that the kernels work in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from math import inf
from typing import Any, NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Record, Records
from krimp.base.settings import MARGIN
from krimp.engine.distinct import DistinctRows
from krimp.engine.estimates import Growth
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import Ledger, Pricing, Trial


class Sizes(NamedTuple):
    itemsets: int
    singletons: int
    table_bits: float
    data_bits: float

    @classmethod
    def of(cls, totals: Record) -> "Sizes":
        used, singletons = int(totals["used"]), int(totals["singletons"])
        # A running sum that should be 0 can end just below it.
        bits = (max(0.0, float(totals[name])) for name in ("table_bits", "data_bits"))
        return cls(used - singletons, singletons, *bits)

    def total(self) -> float:
        return self.table_bits + self.data_bits

    def __str__(self) -> str:
        return f"{self.itemsets:,} patterns, {self.total():,.0f} bits"


class RankedElement(NamedTuple):
    items: list[int]
    usage: int
    support: int


class Snapshot(NamedTuple):
    """The table as it was, cheap to take however many items there are."""

    elements: Records
    items: Int32s
    ties_listed: bool

    def itemsets(self) -> list[RankedElement]:
        """The itemsets in cover order, then the singletons."""
        fields = (self.elements[name].tolist() for name in ("start", "length", "usage", "support"))
        items = self.items.tolist()
        table = [
            RankedElement(items[at : at + n], u, s) for at, n, u, s in zip(*fields, strict=True)
        ]
        count = np.count_nonzero(self.elements["length"] == 1)
        patterns = table[count:] if self.ties_listed else sorted(table[count:])
        return sorted(patterns, key=lambda e: (-len(e.items), -e.support)) + table[:count]


class Engine(ABC):
    """A code table and the cover of every row, starting from the singletons."""

    def __init__(self, rows: DistinctRows, pricing: Pricing, run: Lanes) -> None:
        self.rows, self.ties_listed = rows, pricing.ties_listed
        self.counts_evidence = pricing.objective == "evidence"
        self._run, self._items = run, len(rows.holder_starts) - 1

    @property
    @abstractmethod
    def ledger(self) -> Ledger: ...

    @property
    @abstractmethod
    def trial(self) -> Trial: ...

    @abstractmethod
    def next_union(self, growth: Growth, pruning: bool) -> int:
        """See `shortlist.next_union`. An engine may first insert unions on its own."""

    @abstractmethod
    def support(self, items: Int32s) -> int: ...

    @abstractmethod
    def _insert(self, items: Int32s, support: int) -> int:
        """Add the itemset, and return the number of suspects."""

    @abstractmethod
    def _prune_suspects(self, count: int, tolerance: float) -> None: ...

    def insert(self, items: Int32s, support: int, pruning: bool) -> int:
        """Put an itemset at its place in cover order, prune if asked to, and return its number."""
        suspects = self._insert(items, support)
        if pruning and suspects:
            self._prune_suspects(suspects, MARGIN)
        self.note_insertion()
        return int(self.ledger.totals[0]["elements"]) - 1

    def note_insertion(self) -> None:
        """Tell the run that it has something to lose, and let it look at the clock."""
        self._run.found = True
        self._run.stopped()

    def prune(self, elements: Sequence[int], tolerance: float = MARGIN) -> None:
        """Remove those of the elements whose removal costs at most `tolerance` bits."""
        self.trial.suspects[: len(elements)] = elements
        self._prune_suspects(len(elements), tolerance)

    def remove(self, elements: Sequence[int]) -> None:
        self.prune(elements, inf)

    def stopped(self) -> bool:
        return self._run.stopped()

    def work(self) -> int:
        return int(self.trial.work[0])

    def inserted(self) -> int:
        """How many itemsets have entered the table, those that have left it included."""
        return int(self.ledger.totals[0]["elements"]) - self._items

    def live(self) -> list[int]:
        """The numbers of the table's itemsets."""
        patterns = np.flatnonzero(self.ledger.keys[self._items :])
        numbers: list[int] = (patterns + self._items).tolist()
        return numbers

    def itemset(self, element: int) -> tuple[Int32s, int]:
        """An element's items and support, even after its removal."""
        _, _, support, start, _, length, _ = self.ledger.elements[element].item()
        return self.ledger.element_items[start : start + length], support

    def objective(self) -> float:
        totals = self.ledger.totals[0]
        return float(totals["data_bits"] + totals["table_weight"] * totals["table_bits"])

    def sizes(self) -> Sizes:
        return Sizes.of(self.ledger.totals[0])

    def snapshot(self) -> Snapshot:
        ledger = self.ledger
        return Snapshot(ledger.elements[ledger.keys > 0], ledger.element_items, self.ties_listed)

    def table(self) -> list[RankedElement]:
        return self.snapshot().itemsets()

    def _more_room(self, items: int, count: int = 1) -> dict[str, Any]:
        """Larger arrays for those of the ledger that lack room for so many more elements."""
        ledger, larger = self.ledger, {}
        _, _, _, elements, element_items, *_ = ledger.totals.item(0)
        if (needed := element_items + items) > len(ledger.element_items):
            larger["element_items"] = extended(ledger.element_items, 2 * needed)
        # A trial counts the usage of its candidate in the first free record.
        if (needed := elements + count + 1) > len(ledger.elements):
            larger["elements"] = extended(ledger.elements, 2 * needed)
            larger["keys"] = extended(ledger.keys, 2 * needed)
        return larger


def extended(array: Records, length: int) -> Records:
    """A copy with zeros at the end, which take no memory until they are written to."""
    longer = np.zeros((length, *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
