"""Rules as plain data: the columns that they are about, their weights, and what they cost.

A row is written column by column. A column's *symbols* are its items and, after them, *none*.
A symbol's chance is in proportion to exp(its base + the weights of the rules that hold and whose
outcome has it). docs/rules.md defines the code in full.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from math import lgamma, log, log2, sqrt
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Bools, Floats, Int64s, starts_of, take_rows
from krimp.data.reading import Reading
from krimp.model.code import optimal_lengths
from krimp.model.deriving import Deriving

MOST_CONDITIONS = 4
# A column that is never empty counts as empty in this many rows, so that a new row may be.
UNSEEN = 0.1


class RuleColumn(NamedTuple):
    """Items of which no row has two. Symbol `s` is `items[s]`, and `len(items)` is *none*."""

    items: tuple[str, ...]
    supports: tuple[int, ...]
    ordered: int = 0
    """How many of the first items are bins or numbers, in rising order."""
    has_blanks: bool = False
    """Whether *none* means that a question got no answer, as opposed to a no."""
    bases: tuple[float, ...] = ()
    """For each symbol, its weight where no rule holds. Like all weights, a natural logarithm."""
    slope: float = 0.0
    """Times log(1 + the row's items in earlier columns that can be empty), added to each item."""

    @property
    def none(self) -> int:
        return len(self.items)


class SymbolSet(NamedTuple):
    """The symbols from `first` to `last`, both included, of the column with this number."""

    column: int
    first: int
    last: int


class RuleColumns(Sequence[RuleColumn]):
    """The columns of so many rows. There may be a million, so each field is one array for all.

    `labels` and `supports` are by item, `bases` by symbol, and the other arrays by column.
    """

    def __init__(
        self,
        rows: int,
        sizes: Int64s,
        labels: NDArray[np.object_],
        supports: Int64s,
        ordered: Int64s,
        has_blanks: Bools,
    ) -> None:
        self.rows, self.sizes, self.labels, self.supports = rows, sizes, labels, supports
        self.ordered, self.has_blanks = ordered, has_blanks
        self.item_starts, self.symbol_starts = starts_of(sizes), starts_of(sizes + 1)
        self.empty_rows = rows - np.diff(starts_of(supports)[self.item_starts])
        self.can_be_empty = self.empty_rows > 0
        # The sets that a rule may name: each symbol, and each run from either end of the bins.
        runs = 2 * (ordered - 2).clip(0)
        self.set_counts = np.where(sizes == 1, 0, sizes + runs) + self.can_be_empty
        # Of two symbols, one says all: a rule for the other is the same with the opposite sign.
        self.outcome_counts = np.where(self.set_counts == 2, 1, self.set_counts)
        # Until they are `weighted`, the columns are independent.
        self.counts = np.insert(supports, self.item_starts[1:], self.empty_rows)
        totals = (rows + UNSEEN * ~self.can_be_empty).repeat(sizes + 1)
        self.bases = np.log(np.maximum(self.counts, UNSEEN) / totals)
        self.slopes = np.zeros(len(sizes))
        self._listed: dict[int, RuleColumn] = {}

    @classmethod
    def of(cls, columns: Sequence[RuleColumn], rows: int) -> "RuleColumns":
        made = cls(
            rows,
            np.array([column.none for column in columns], int),
            np.array([item for column in columns for item in column.items], object),
            np.array([support for column in columns for support in column.supports], int),
            np.array([column.ordered for column in columns], int),
            np.array([column.has_blanks for column in columns], bool),
        )
        bases = np.array([base for column in columns for base in column.bases], float)
        return made.weighted(bases, np.array([column.slope for column in columns], float))

    def weighted(self, bases: Floats, slopes: Floats) -> "RuleColumns":
        fitted = copy(self)
        fitted.bases, fitted.slopes, fitted._listed = bases, slopes, {}
        return fitted

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, at: int) -> RuleColumn:  # type: ignore[override]
        if at not in self._listed:
            number = range(len(self))[at]
            first, end = self.item_starts[number : number + 2].tolist()
            self._listed[at] = RuleColumn(
                tuple(self.labels[first:end]),
                tuple(self.supports[first:end].tolist()),
                self.ordered.item(at),
                self.has_blanks.item(at),
                tuple(self.bases[first + number : end + number + 1].tolist()),
                self.slopes.item(at),
            )
        return self._listed[at]

    def __eq__(self, other: Any) -> bool:
        return list(self) == list(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def take(self, order: Any) -> "RuleColumns":
        """The columns with these numbers, without their weights."""
        _, items = take_rows(self.item_starts, np.arange(len(self.labels), dtype=np.int32), order)
        by_item = self.labels[items], self.supports[items]
        by_column = self.ordered[order], self.has_blanks[order]
        return RuleColumns(self.rows, self.sizes[order], *by_item, *by_column)

    def is_blank(self, symbols: SymbolSet) -> bool:
        """Whether the set says that a question got no answer."""
        column = self[symbols.column]
        return column.has_blanks and symbols.first == column.none

    @cached_property
    def bits(self) -> Floats:
        """What each column takes when it is written on its own."""
        bits = self.counts * optimal_lengths(self.counts, self.rows)
        return np.asarray(np.add.reduceat(bits, self.symbol_starts[:-1]))

    def simple_rules(self, has_target: bool) -> int:
        """How many rules of one condition there can be. A target is the only outcome."""
        by_column = starts_of(self.set_counts)[:-1] * self.outcome_counts
        return max(int(by_column[-1 if has_target else 0 :].sum()), 1)

    def costs(self, has_target: bool) -> Floats:
        """The bits that write down a rule with so many conditions; in the first place, a slope."""
        first, further = log2(self.simple_rules(has_target)), log2(max(self.set_counts.sum(), 1))
        rules = (first + c * further - log2_factorial(c + 1) for c in range(MOST_CONDITIONS))
        return np.array([log2(self.rows) / 2 + bits for bits in (log2(max(len(self), 1)), *rules)])


class Crosstab(NamedTuple):
    """A rule's counts, over the rows that answered each question whose answer it names."""

    rows: int
    conditions: int
    """Those of the rows that meet all conditions."""
    outcome: int
    both: int

    def excess(self) -> float:
        """By how many standard deviations the conditions make the outcome likelier."""
        rows, conditions, outcome, both = self
        spread = conditions * outcome * (rows - conditions) * (rows - outcome)
        return (both * rows - conditions * outcome) * sqrt(rows / spread) if spread else 0.0


class Rule(NamedTuple):
    conditions: tuple[SymbolSet, ...]
    """Of columns before the outcome's, in coding order."""
    outcome: SymbolSet
    weight: float
    saves: float
    """About how many bits the total would grow without the rule."""
    counts: Crosstab
    by_length: bool = False
    """Whether it only stands in for a slope: among equally long rows it does not hold."""


class Skip(NamedTuple):
    """An answer, the rows that give it, and the columns that nearly all of them leave blank."""

    answer: str
    rows: int
    columns: tuple[int, ...]


@dataclass(frozen=True, repr=False)
class RuleTable(Deriving):
    """What answers, listings and the model file are made from. `RuleSet` adds the methods."""

    columns: RuleColumns
    """In coding order. Every item occurs in some row."""
    rules: tuple[Rule, ...]
    """By the column of their outcome."""
    rows: int
    data_bits: float
    finished: bool = True
    target: str | None = None
    """The column or item that was asked about. Its column is the last."""
    reading: Reading = field(default_factory=Reading)
    skips: tuple[Skip, ...] = ()
    singly: tuple[Rule, ...] = ()
    """With a target: links that pay on their own, though the code needs no rule for them.

    Their weight is only a sign."""

    def __len__(self) -> int:
        return len(self.rules)

    @cached_property
    def table_bits(self) -> float:
        """Rules come in no order, which spares log2(k!) bits for k of them."""
        costs = self.columns.costs(self.target is not None)
        listed = costs[[len(rule.conditions) for rule in self.rules]].sum()
        slopes = np.count_nonzero(self.columns.slopes > 0) * costs[0]
        return float(listed + slopes - log2_factorial(len(self.rules)))

    @property
    def total_bits(self) -> float:
        return self.table_bits + self.data_bits

    @property
    def standard_bits(self) -> float:
        """The same rows as independent columns."""
        return float(self.columns.bits.sum())

    @property
    def escape(self) -> float:
        """The chance of announcing an item that no symbol can write, before a row begins anew."""
        return 1 / (self.rows + 2)


def log2_factorial(count: int) -> float:
    return lgamma(count + 1) / log(2)
