"""The code table, and every size that follows from its usages."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum, log2
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

from krimp.reading.options import Reading
from krimp.settings import Settings

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

    from krimp.reading.request import ReadingOptions


class Element(NamedTuple):
    """An itemset of a code table, with its items in item order."""

    items: tuple[str, ...]
    usage: int
    support: int


class Step(NamedTuple):
    """The table after every candidate of at least this support was tried."""

    support: int
    itemsets: int
    singletons: int
    table_bits: float
    data_bits: float


def code_lengths(usages: Iterable[int]) -> list[float]:
    """The optimal code length in bits for each usage; infinite where it is 0."""
    usages = list(usages)
    total = sum(usages)
    return [log2(total / usage) if usage else float("inf") for usage in usages]


@dataclass(frozen=True, repr=False)
class CodeTable:
    """The itemsets that compress a database, as `krimp.compress` and `krimp.load` return them."""

    elements: tuple[Element, ...]
    """Itemsets of two or more items in cover order, then every singleton in item order."""
    rows: int
    """All rows of the database, noise included."""
    candidates: int
    """How many candidates there were; for Slim or an unfinished run, how many were tried."""
    settings: Settings
    finished: bool = True
    noise_rows: tuple[int, ...] = ()
    """The rows that Sanitize set aside, as indices from 0."""
    history: tuple[Step, ...] = ()
    """For Krimp, a step for each support at which the table changed, before Sanitize."""
    reading: Reading = field(default_factory=Reading)

    @cached_property
    def supports(self) -> dict[str, int]:
        """Each item's support in the whole database, in item order."""
        return {e.items[0]: e.support for e in self.elements if len(e.items) == 1}

    @cached_property
    def standard_code(self) -> dict[str, float]:
        """Each item's length in bits under the standard code."""
        return dict(zip(self.supports, code_lengths(self.supports.values()), strict=True))

    @cached_property
    def code_lengths(self) -> list[float]:
        """Each element's code length in bits."""
        return code_lengths(e.usage for e in self.elements)

    @property
    def patterns(self) -> list[Element]:
        """The used elements of two or more items, in cover order."""
        return [e for e in self.elements if e.usage and len(e.items) > 1]

    @property
    def items(self) -> int:
        return len(self.supports)

    @property
    def itemsets(self) -> int:
        return len(self.patterns)

    @property
    def singletons(self) -> int:
        return sum(1 for e in self.elements if e.usage and len(e.items) == 1)

    @cached_property
    def data_bits(self) -> float:
        return fsum(e.usage * bits for e, bits in self._used())

    @cached_property
    def table_bits(self) -> float:
        return fsum(bits + self.standard_length(e.items) for e, bits in self._used())

    @property
    def total_bits(self) -> float:
        return self.table_bits + self.data_bits

    @cached_property
    def standard_bits(self) -> float:
        """The total of the singleton-only table, on the same rows as the other sizes."""
        usages = Counter[str]()
        for element, _ in self._used():
            for item in element.items:
                usages[item] += element.usage
        return fsum(
            (usage + 1) * bits + self.standard_code[item]
            for (item, usage), bits in zip(
                usages.items(), code_lengths(usages.values()), strict=True
            )
        )

    def standard_length(self, items: Iterable[str]) -> float:
        """What these items cost in bits under the standard code."""
        return fsum(self.standard_code[item] for item in items)

    # The modules behind these methods import this one, and some import slow libraries.

    def cover(self, row: Any) -> list[tuple[str, ...]]:
        """The elements that encode a row: its items, or its cells as `score` reads them.

        They come in cover order, followed by each item that the table has never seen.
        """
        from krimp.scoring import cover

        return cover(self, row)

    def score(
        self, data: Any, *, cover: bool = False, **reading: "Unpack[ReadingOptions]"
    ) -> "DataFrame":
        """Each row's `bits`, `standard_bits`, `noise` flag and number of `unseen` items.

        `data` is read as the training data was, unless options of `krimp.read` say otherwise.
        A file adds the column `line`, and `cover=True` the column `cover`.
        For pairs, the index holds the transactions.
        """
        from krimp.show.frames import scores_frame

        return scores_frame(self, data, cover=cover, **reading)

    def to_frame(self, *, singletons: bool = False) -> "DataFrame":
        """Each `pattern` with its `length`, `usage`, `support`, code `bits` and what it `saves`.

        The largest saving comes first. `singletons=True` appends the used single items.
        """
        from krimp.show.frames import patterns_frame

        return patterns_frame(self, singletons=singletons)

    def plot(self, top: int = 15) -> "Figure":
        """A matplotlib figure of the patterns that save the most."""
        from krimp.show.plot import plot

        return plot(self, top=top)

    def save(self, path: str | PathLike[str]) -> None:
        """Write the table as a JSON model, which `krimp.load` reads."""
        from krimp.modelfile import save

        save(self, path)

    def __repr__(self) -> str:
        from krimp.show.summary import one_line

        return f"<CodeTable of {one_line(self)}>"

    def __str__(self) -> str:
        from krimp.show.text import report

        return report(self)

    def _repr_html_(self) -> str:
        from krimp.show.html import to_html

        return to_html(self)

    def _used(self) -> Iterable[tuple[Element, float]]:
        pairs = zip(self.elements, self.code_lengths, strict=True)
        return ((element, bits) for element, bits in pairs if element.usage)
