"""Rules as plain data: the columns that they are about, their weights, and what they cost.

A row is written column by column. A column's *symbols* are its items and, after them, *none*.
A symbol's chance is in proportion to exp(its base + the weights of the rules that hold and whose
outcome has it). docs/rules.md defines the code in full.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, lgamma, log, log2
from typing import NamedTuple

from krimp.data.reading import Reading
from krimp.model.deriving import Deriving

MOST_CONDITIONS = 4
# A column may take a slope once this many earlier columns can be empty.
COLUMNS_BEFORE_SLOPE = 10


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

    def can_be_empty(self, rows: int) -> bool:
        return sum(self.supports) < rows

    def sets(self, rows: int) -> list[tuple[int, int]]:
        """The first and last symbol of each set that a rule may name."""
        count, can_be_empty = len(self.items), self.can_be_empty(rows)
        if count == 1:
            return [(0, 0)] if can_be_empty else []
        singles = [(symbol, symbol) for symbol in range(count + can_be_empty)]
        inner = range(1, self.ordered - 1)
        return [*singles, *((0, at) for at in inner), *((at, self.ordered - 1) for at in inner)]

    def outcomes(self, rows: int) -> list[tuple[int, int]]:
        """Of two symbols, one says all: a rule for the other is the same with the opposite sign."""
        sets = self.sets(rows)
        return sets[:1] if len(sets) == 2 else sets


class SymbolSet(NamedTuple):
    """The symbols from `first` to `last`, both included, of the column with this number."""

    column: int
    first: int
    last: int


class Crosstab(NamedTuple):
    """A rule's counts, over the rows that answered each question whose answer it names."""

    rows: int
    conditions: int
    """Those of the rows that meet all conditions."""
    outcome: int
    both: int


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


class RuleCosts(NamedTuple):
    """What it takes to write rules and slopes down, in bits."""

    rows: int
    columns: int
    sets: int
    simple_rules: int
    """How many rules of one condition are possible."""

    @classmethod
    def of(cls, columns: Sequence[RuleColumn], rows: int, has_target: bool) -> "RuleCosts":
        """With a target, only the last column may have rules."""
        sets = simple_rules = 0
        for column in columns:
            if not has_target or column is columns[-1]:
                simple_rules += sets * len(column.outcomes(rows))
            sets += len(column.sets(rows))
        return cls(rows, len(columns), sets, simple_rules)

    def rule(self, conditions: int) -> float:
        further = (conditions - 1) * log2(max(self.sets, 1)) - log2_factorial(conditions)
        return log2(self.rows) / 2 + log2(max(self.simple_rules, 1)) + further

    def slope(self) -> float:
        return log2(self.rows) / 2 + log2(max(self.columns, 1))


@dataclass(frozen=True, repr=False)
class RuleTable(Deriving):
    """What answers, listings and the model file are made from. `RuleSet` adds the methods."""

    columns: tuple[RuleColumn, ...]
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
        costs = RuleCosts.of(self.columns, self.rows, self.target is not None)
        slopes = sum(column.slope > 0 for column in self.columns)
        listed = fsum(costs.rule(len(rule.conditions)) for rule in self.rules)
        return listed + slopes * costs.slope() - log2_factorial(len(self.rules))

    @property
    def total_bits(self) -> float:
        return self.table_bits + self.data_bits

    @cached_property
    def standard_bits(self) -> float:
        """The same rows as independent columns."""
        counts = (n for c in self.columns for n in (*c.supports, self.rows - sum(c.supports)))
        return fsum(count * log2(self.rows / count) for count in counts if count)

    @property
    def escape(self) -> float:
        """The chance of announcing an item that no symbol can write, before a row begins anew."""
        return 1 / (self.rows + 2)


def log2_factorial(count: int) -> float:
    return lgamma(count + 1) / log(2)
