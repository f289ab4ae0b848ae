"""What both engines keep alike: the table's elements, their order, and a trial's tally."""

from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Floats, Int32s, Int64s
from krimp.engine.distinct import DistinctRows, supports_of
from krimp.jit.kernels import inline

# Singletons come first, at their rank. A removed element keeps its number.
# `vetted` is the highest usage since it was last a suspect.
ELEMENT = np.dtype(
    [
        ("usage", "i8"),
        ("standard", "f8"),
        ("support", "i8"),
        ("start", "i4"),
        ("vetted", "i4"),
        ("length", "i4"),
        ("column", "i4"),
    ]
)
# The two sizes are running sums. A change is judged by its own price, whole tables by these.
TOTALS = np.dtype(
    [
        ("usage", "i8"),
        ("used", "i8"),
        ("singletons", "i8"),
        ("elements", "i8"),
        ("element_items", "i8"),
        ("table_bits", "f8"),
        ("data_bits", "f8"),
        ("table_weight", "f8"),
        ("ties_listed", "i8"),
        ("trust", "f8"),
        ("least_standard", "f8"),
    ]
)
FIRST_ELEMENTS = 1024
# Unused entries behind a small array keep other threads off its cache line.
PADDING = 16


class Pricing(NamedTuple):
    """What things cost, and how equals are ordered."""

    objective: str = "total"
    column_of: Int32s = np.empty(0, np.int32)
    """By item, its column in coding order. Only the evidence code has columns."""
    ties_listed: bool = False
    """Whether an element goes behind its equals, instead of lexicographically among them."""
    trust: float = 0.0
    """A pattern is no suspect until it has lost this share of its usage. Pruning is exact at 0."""


class Ledger(Protocol):
    """The part of an engine's state that is the table."""

    @property
    def elements(self) -> NDArray[Any]: ...
    @property
    def keys(self) -> Int64s:
        """By element: its `order_key`, or 0 if it is not in the table."""

    @property
    def element_items(self) -> Int32s: ...
    @property
    def totals(self) -> NDArray[Any]: ...
    @property
    def written(self) -> Int64s:
        """By column, the rows in which it gets a symbol. Empty for the talk's code."""

    @property
    def log2(self) -> Floats:
        """The logarithm of every possible usage, and 0 at 0."""

    @property
    def signals(self) -> Int64s: ...


class Trial(Protocol):
    """The part of a thread's scratch space that says what a change does to the table."""

    @property
    def itemset(self) -> Int32s: ...
    @property
    def tally(self) -> Int64s:
        """By element: 0 if untouched, else twice the change in usage, plus 1."""

    @property
    def touched(self) -> Int32s: ...
    @property
    def written(self) -> Int64s:
        """By column, the change in `Ledger.written`; all 0 between uses."""

    @property
    def suspects(self) -> Int64s: ...
    @property
    def work(self) -> Int64s:
        """One number: effort as no clock affects it, in units of one row covered."""


def new_ledger(rows: DistinctRows, pricing: Pricing, signals: Int64s) -> dict[str, Any]:
    """The fields of the singleton-only table."""
    supports = supports_of(rows)
    count, log2 = len(supports), np.log2(np.arange(rows.weights.sum() + 1).clip(1))
    elements, totals = np.zeros(count + FIRST_ELEMENTS, ELEMENT), np.zeros(1, TOTALS)
    singletons = elements[:count]
    singletons["usage"] = singletons["support"] = supports
    singletons["standard"] = (np.log2(max(supports.sum(), 1)) - log2[supports]) * (supports > 0)
    singletons["start"], singletons["length"] = np.arange(count), 1
    totals["usage"] = supports.sum()
    totals["used"] = totals["singletons"] = np.count_nonzero(supports)
    totals["elements"] = totals["element_items"] = count
    totals["table_weight"], totals["ties_listed"] = pricing.objective != "data", pricing.ties_listed
    totals["trust"] = pricing.trust
    totals["least_standard"] = singletons["standard"][supports.argmax()]
    written = np.empty(0, np.int64)
    if pricing.objective == "evidence":
        singletons["column"] = pricing.column_of
        written = np.full(pricing.column_of.max() + 1, len(log2) - 1)
        absent = written - np.bincount(pricing.column_of, supports).astype(np.int64)
        counts = np.concatenate([absent, supports])
        totals["data_bits"] = (written * log2[written]).sum() - (counts * log2[counts]).sum()
    else:
        totals["table_bits"] = 2 * elements["standard"].sum()
        totals["data_bits"] = (elements["standard"] * elements["usage"]).sum()
    return {
        "elements": elements,
        "keys": elements["length"].astype(np.int64) << 32 | elements["support"],
        "element_items": np.arange(count, dtype=np.int32),
        "totals": totals,
        "written": written,
        "log2": log2,
        "signals": signals,
    }


def new_trial(ledger: Ledger, longest: int) -> dict[str, Any]:
    capacity = len(ledger.elements) + 1
    return {
        "itemset": np.empty(longest + 1, np.int32),
        "tally": np.zeros(capacity, np.int64),
        "touched": np.empty(capacity, np.int32),
        "written": np.zeros(len(ledger.written), np.int64),
        "suspects": np.empty(capacity, np.int64),
        "work": np.zeros(PADDING, np.int64)[:1],
    }


@inline
def counts_evidence(ledger: Ledger) -> bool:
    """Whether sizes are those of the evidence code, and not of the talk's."""
    return len(ledger.written) > 0


@inline
def can_grow(ledger: Ledger, length: int) -> bool:
    """Whether there is room for an element of this length, and for the trial after it."""
    totals = ledger.totals[0]
    has_record = totals.elements + 2 <= len(ledger.elements)
    return bool(has_record and totals.element_items + length <= len(ledger.element_items))


@inline
def order_key(length: int, support: int) -> int:
    """Larger for what goes earlier in cover order, as far as length and support decide."""
    return length << 32 | support


@inline
def span(ledger: Ledger, element: int) -> slice:
    """Where the element's items are in `element_items`."""
    record = ledger.elements[element]
    return slice(record.start, record.start + record.length)


@inline
def compare_itemsets(a: Int32s, b: Int32s, length: int) -> int:
    """Negative, 0 or positive as `a` is lexicographically before, equal to or after `b`."""
    for i in range(length):
        if a[i] != b[i]:
            return int(a[i] - b[i])
    return 0


@inline
def precedes(ledger: Ledger, element: int, other: int) -> bool:
    """Whether the element goes before the other in cover order."""
    if ledger.keys[element] != ledger.keys[other]:
        return bool(ledger.keys[element] > ledger.keys[other])
    if ledger.totals[0].ties_listed:
        return element < other
    items = ledger.element_items[span(ledger, element)]
    return compare_itemsets(items, ledger.element_items[span(ledger, other)], len(items)) < 0


@inline
def trial_precedes(ledger: Ledger, trial: Trial, length: int, support: int, element: int) -> bool:
    """Whether the itemset under trial goes before the element."""
    key, other = order_key(length, support), ledger.keys[element]
    if key != other or ledger.totals[0].ties_listed:
        return bool(key > other)
    return compare_itemsets(trial.itemset, ledger.element_items[span(ledger, element)], length) < 0


@inline
def place_of_trial(ledger: Ledger, trial: Trial, order: Int32s, length: int, support: int) -> int:
    """How many of the patterns, given in cover order, go before the itemset under trial."""
    low, high = 0, len(order)
    while low < high:
        middle = (low + high) // 2
        if trial_precedes(ledger, trial, length, support, order[middle]):
            high = middle
        else:
            low = middle + 1
    return low


@inline
def tally(trial: Trial, touched: int, element: int, weight: int) -> int:
    """Add to the element's change in usage, and return the new length of `trial.touched`."""
    before = trial.tally[element]
    trial.tally[element] = before + 2 * weight | 1
    trial.touched[touched] = element
    return touched + int(before == 0)


@inline
def least_used(ledger: Ledger, suspects: Int64s) -> int:
    """On equal usage, the earliest in cover order."""
    least = 0
    for i in range(1, len(suspects)):
        usage, lowest = ledger.elements[suspects[i]].usage, ledger.elements[suspects[least]].usage
        if usage < lowest or (usage == lowest and precedes(ledger, suspects[i], suspects[least])):
            least = i
    return least
