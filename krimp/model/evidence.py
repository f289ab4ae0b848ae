"""The evidence code: a distribution for each column, so that singletons are independent columns.

A row is written column by column. One that an earlier element has filled is skipped. Any other
gets one symbol: the element of the cover that belongs to it, or *none*.
"""

from collections.abc import Iterable
from functools import cached_property
from math import fsum, inf, log2

from krimp.model.code import Code, Lengths

# How many rows' worth of weight the supports have beside the usages, for new rows.
PRIOR_ROWS = 2


class EvidenceCode(Code):
    @cached_property
    def belongs_to(self) -> list[int]:
        """For each element, the first of its items' columns."""
        column_of = {item: index for index, items in enumerate(self.columns) for item in items}
        return [min(map(column_of.__getitem__, element.items)) for element in self.elements]

    @cached_property
    def absent(self) -> list[int]:
        """For each column, the rows that have no item of it."""
        return [self.kept - sum(map(self.covered.__getitem__, items)) for items in self.columns]

    @cached_property
    def written(self) -> list[int]:
        """For each column, the rows in which it gets a symbol."""
        written = list(self.absent)
        for element, column in zip(self.elements, self.belongs_to, strict=True):
            written[column] += element.usage
        return written

    def lengths(self) -> Lengths:
        usages = zip(self.elements, self.belongs_to, strict=True)
        return Lengths(
            [log2(self.written[c] / e.usage) if e.usage else inf for e, c in usages],
            # A column that is never absent needs no code for that.
            [log2(r / a) if a else 0.0 for r, a in zip(self.written, self.absent, strict=True)],
        )

    def data_bits(self) -> float:
        lengths = self.lengths()
        counts = [*(element.usage for element in self.elements), *self.absent]
        symbols = zip(counts, [*lengths.elements, *lengths.none], strict=True)
        return fsum(count * bits for count, bits in symbols if count)

    def table_bits(self) -> float:
        """Singletons are free: their usages follow from the supports, which every table needs."""
        patterns = (e.items for e in self.elements if e.usage and len(e.items) > 1)
        return fsum(log2(self.rows) + self.standard_length(items) for items in patterns)

    def own_length(self, items: Iterable[str]) -> float:
        return fsum(log2(self.rows / self.supports[item]) for item in items)

    def smoothed(self) -> Lengths:
        """Singletons and *none* fall back on their supports; an unused pattern is never taken.

        The escape is one more symbol of the first column, which every row writes. It names an
        unseen item or a second one of some column, and then the row begins anew.
        """
        escape = 1 / (self.rows + 2)

        def length(column: int, usage: int, support: float) -> float:
            prior = support / (self.rows + (len(self.columns[column]) + 1) / 2)
            chance = (usage + PRIOR_ROWS * prior) / (self.written[column] + PRIOR_ROWS)
            return -log2(chance * (1 if column else 1 - escape)) if chance else inf

        elements = [
            length(column, usage, support + 0.5 if len(items) == 1 else 0)
            for (items, usage, support), column in zip(self.elements, self.belongs_to, strict=True)
        ]
        none = [
            length(column, absent, self.rows - sum(map(self.supports.__getitem__, items)) + 0.5)
            for column, (items, absent) in enumerate(zip(self.columns, self.absent, strict=True))
        ]
        return Lengths(elements, none, log2((len(self.supports) + 1) / escape))
