"""The two codes: how the usages of a table's elements become lengths and sizes in bits."""

from math import inf, log2
from typing import Any, NamedTuple

import numpy as np

from krimp.base.arrays import Floats
from krimp.model.elements import Element as Element  # Pickles of 0.3.0 name it here.
from krimp.model.elements import ElementArrays

# How many rows' worth of weight the supports have beside the usages, for new rows.
PRIOR_ROWS = 2


class Lengths(NamedTuple):
    """What each symbol of a row costs, in bits."""

    elements: Floats
    none: Floats = np.zeros(0)
    """By column: that the row has no item of it. The talk's code has no columns."""
    escape: float = inf
    """An item that no symbol can write."""


class Code:
    """The talk's code: one distribution over all elements.

    `rows` are all rows, and `kept` those that the usages count.
    """

    def __init__(self, arrays: ElementArrays, rows: int, kept: int) -> None:
        self.arrays, self.rows, self.kept = arrays, rows, kept
        self.standard_code = optimal_lengths(arrays.item_supports, arrays.item_supports.sum())
        # What each item costs in a row where there are no patterns.
        self.own_lengths = self.standard_code
        # The optimal lengths for the table's own rows. That of an unused symbol means nothing.
        self.lengths = Lengths(optimal_lengths(arrays.usages, arrays.usages.sum()))

    def saves(self) -> Floats:
        """What each used element gains on being spelled out, less its table entry."""
        bits, spelled_out = self.lengths.elements, self.arrays.over_items(self.own_lengths)
        return np.asarray(self.arrays.usages * (spelled_out - bits) - (bits + spelled_out))

    def data_bits(self) -> float:
        return float((self.arrays.usages * self.lengths.elements).sum())

    def table_bits(self) -> float:
        entries = self.lengths.elements + self.arrays.over_items(self.standard_code)
        return float(entries[self.arrays.usages > 0].sum())

    def smoothed(self) -> Lengths:
        """Finite for any row: 1 more for each usage, and 1 for the escape of an unseen item."""
        usages = self.arrays.usages + 1
        total, items = int(usages.sum()) + 1, len(self.arrays.labels)
        return Lengths(optimal_lengths(usages, total), escape=log2(total * (items + 1)))


class EvidenceCode(Code):
    """A distribution for each column, so that singletons are independent columns.

    A row is written column by column. One that an earlier element has filled is skipped. Any other
    gets one symbol: the element of the cover that belongs to it, or *none*.
    """

    def __init__(self, arrays: ElementArrays, rows: int, kept: int) -> None:
        super().__init__(arrays, rows, kept)
        # An element belongs to the first of its items' columns.
        self._belongs_to = arrays.over_items(arrays.column_of, np.minimum)
        # For each column, the rows that have no item of it, and those in which it gets a symbol.
        self._absent = kept - np.bincount(arrays.column_of, arrays.covered())
        self._written = self._absent + np.bincount(self._belongs_to, arrays.usages)
        # A column that is never absent needs no code for that.
        none = optimal_lengths(self._absent, self._written) * (self._absent > 0)
        elements = optimal_lengths(arrays.usages, self._written[self._belongs_to])
        self.lengths = Lengths(elements, none)
        self.own_lengths = optimal_lengths(arrays.item_supports, rows)

    def data_bits(self) -> float:
        return super().data_bits() + float((self._absent * self.lengths.none).sum())

    def table_bits(self) -> float:
        """Singletons are free: their usages follow from the supports, which every table needs."""
        entries = log2(max(self.rows, 1)) + self.arrays.over_items(self.standard_code)
        return float(entries[(self.arrays.usages > 0) & (self.arrays.sizes > 1)].sum())

    def smoothed(self, less: int = 0) -> Lengths:
        """Singletons and *none* fall back on their supports; an unused pattern is never taken.

        The escape is one more symbol of the first column, which every row writes. It names an
        unseen item or a second one of some column, and then the row begins anew.
        `less` takes so many rows from each symbol, though a used pattern stays used.
        """
        arrays, rows = self.arrays, self.rows - less
        escape, symbols = 1 / (rows + 2), np.bincount(arrays.column_of) + 1
        supports = (arrays.supports - less).clip(0)
        usages = np.maximum(arrays.usages - less, (arrays.usages > 0) & (arrays.sizes > 1))
        lacking = rows - np.bincount(arrays.column_of, supports[len(arrays.itemsets) :])

        def lengths(column: Any, usage: Any, support: Any) -> Floats:
            prior = support / (rows + symbols[column] / 2)
            written = (self._written[column] - less).clip(0)
            chance = (usage + PRIOR_ROWS * prior) / (written + PRIOR_ROWS)
            with np.errstate(divide="ignore"):
                return np.asarray(-np.log2(chance * np.where(column, 1, 1 - escape)))

        return Lengths(
            lengths(self._belongs_to, usages, (supports + 0.5) * (arrays.sizes == 1)),
            lengths(np.arange(len(symbols)), (self._absent - less).clip(0), lacking + 0.5),
            log2((len(arrays.labels) + 1) / escape),
        )


def optimal_lengths(counts: Any, totals: Any) -> Floats:
    """The bits of symbols that occur so often among so many. It stays finite where a count is 0."""
    return np.asarray(np.log2(np.maximum(totals, 1) / np.maximum(counts, 1)))
