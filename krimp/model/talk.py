"""The talk's code: one distribution over all elements."""

from collections.abc import Iterable
from functools import cached_property
from math import fsum, log2

from krimp.model.code import Code, Element, Lengths, optimal_lengths


class TalkCode(Code):
    def lengths(self) -> Lengths:
        return Lengths(optimal_lengths(element.usage for element in self.elements))

    def data_bits(self) -> float:
        return fsum(element.usage * bits for element, bits in self._used)

    def table_bits(self) -> float:
        return fsum(bits + self.standard_length(element.items) for element, bits in self._used)

    def own_length(self, items: Iterable[str]) -> float:
        return self.standard_length(items)

    def smoothed(self) -> Lengths:
        """Add 1 to each usage, and an escape code of usage 1 that announces an unseen item."""
        *elements, escape = optimal_lengths([*(e.usage + 1 for e in self.elements), 1])
        return Lengths(elements, escape=escape + log2(len(self.supports) + 1))

    @cached_property
    def _used(self) -> list[tuple[Element, float]]:
        pairs = zip(self.elements, self.lengths().elements, strict=True)
        return [(element, bits) for element, bits in pairs if element.usage]
