"""What every code has: the table's elements, and the sizes that follow from their usages."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import fsum, inf, log2
from typing import NamedTuple

Columns = tuple[tuple[str, ...], ...]


class Element(NamedTuple):
    """An itemset of a code table, with its items in item order."""

    items: tuple[str, ...]
    usage: int
    support: int


class Lengths(NamedTuple):
    """What each symbol of a row costs, in bits."""

    elements: Sequence[float]
    none: Sequence[float] = ()
    """By column: that the row has no item of it. The talk's code has no columns."""
    escape: float = inf
    """An item that no symbol can write."""


class Code(ABC):
    """The sizes of a table. `rows` are all rows, and `kept` those that the usages count."""

    def __init__(self, elements: Sequence[Element], columns: Columns, rows: int, kept: int) -> None:
        self.elements, self.columns, self.rows, self.kept = elements, columns, rows, kept
        self.supports = {e.items[0]: e.support for e in elements if len(e.items) == 1}

    @cached_property
    def standard_code(self) -> dict[str, float]:
        return dict(zip(self.supports, optimal_lengths(self.supports.values()), strict=True))

    def standard_length(self, items: Iterable[str]) -> float:
        return fsum(map(self.standard_code.__getitem__, items))

    @cached_property
    def covered(self) -> dict[str, int]:
        """Each item's support in the kept rows."""
        covered = dict.fromkeys(self.supports, 0)
        for items, usage, _ in self.elements:
            for item in items:
                covered[item] += usage
        return covered

    def without_patterns(self) -> "Code":
        """The table of singletons, on the same rows."""
        singletons = [Element((i,), self.covered[i], s) for i, s in self.supports.items()]
        return type(self)(singletons, self.columns, self.rows, self.kept)

    def on_supports(self) -> "Code":
        """The table of singletons, on all rows."""
        singletons = [Element((item,), s, s) for item, s in self.supports.items()]
        return type(self)(singletons, self.columns, self.rows, self.rows)

    def saves(self, element: Element, bits: float) -> float:
        """What a used element's code of `bits` gains on spelling it out, less its table entry."""
        spelled_out = self.own_length(element.items)
        return element.usage * (spelled_out - bits) - (bits + spelled_out)

    @abstractmethod
    def own_length(self, items: Iterable[str]) -> float:
        """What these items cost in a row where there are no patterns."""

    @abstractmethod
    def lengths(self) -> Lengths:
        """The optimal lengths for the table's own rows; infinite for an unused element."""

    @abstractmethod
    def smoothed(self) -> Lengths:
        """Lengths that give any row a finite size."""

    @abstractmethod
    def data_bits(self) -> float: ...

    @abstractmethod
    def table_bits(self) -> float: ...


def optimal_lengths(usages: Iterable[int]) -> list[float]:
    """The optimal code length in bits for each usage; infinite where it is 0."""
    usages = list(usages)
    total = sum(usages)
    return [log2(total / usage) if usage else inf for usage in usages]
