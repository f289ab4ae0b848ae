"""A code table as plain data: its elements, how they were found, and their sizes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from krimp.base.settings import Settings
from krimp.data.reading import Reading
from krimp.model.code import Code, Columns, Element
from krimp.model.deriving import Deriving
from krimp.model.evidence import EvidenceCode
from krimp.model.ruletable import RuleTable
from krimp.model.talk import TalkCode

Table = TypeVar("Table", bound="PlainTable")


class Step(NamedTuple):
    """The table after every candidate of at least this support was tried."""

    support: int
    itemsets: int
    singletons: int
    table_bits: float
    data_bits: float


class Norm(NamedTuple):
    """The mean and the standard deviation of the bits of training baskets of about one length."""

    length: float
    bits: float
    spread: float


@dataclass(frozen=True, repr=False)
class PlainTable(Deriving):
    """What scores, listings and the model file are made from. `CodeTable` adds the methods."""

    elements: tuple[Element, ...]
    """Itemsets of two or more items in cover order, then every singleton in item order."""
    rows: int
    """All rows of the database, noise included."""
    candidates: int
    """How many candidates there were; for growth or an unfinished run, how many were tried."""
    settings: Settings
    finished: bool = True
    noise_rows: tuple[int, ...] = ()
    """The rows that Sanitize set aside, as indices from 0."""
    history: tuple[Step, ...] = ()
    """For Krimp, a step for each support at which the table changed, before Sanitize."""
    reading: Reading = field(default_factory=Reading)
    columns: Columns = ()
    """Groups of items of which no row has two, in coding order. Version 1 models have none."""
    percentiles: tuple[tuple[float, float], ...] = ()
    """Values of `oddness`, ascending, each with its percentile among the training rows."""
    rule_table: RuleTable | None = None
    """The rules of the same data, if the default search looked for them."""
    norms: tuple[Norm, ...] = ()
    """By rising length. Without any, as in tables and older models, rows are ranked by bits."""

    @cached_property
    def code(self) -> Code:
        return self._code(EvidenceCode if self.settings.objective == "evidence" else TalkCode)

    @property
    def supports(self) -> dict[str, int]:
        """Each item's support in the whole database, in item order."""
        return self.code.supports

    @property
    def standard_code(self) -> dict[str, float]:
        """Each item's length in bits under the standard code."""
        return self.code.standard_code

    @cached_property
    def code_lengths(self) -> list[float]:
        """Each element's code length in bits."""
        return list(self.code.lengths().elements)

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
        return self.code.data_bits()

    @cached_property
    def table_bits(self) -> float:
        return self.code.table_bits()

    @property
    def total_bits(self) -> float:
        return self.table_bits + self.data_bits

    @cached_property
    def standard_bits(self) -> float:
        """The total of the singleton-only table, on the same rows as the other sizes."""
        code = self.code.without_patterns()
        return code.table_bits() + code.data_bits()

    @cached_property
    def independent_bits(self) -> float | None:
        """The same rows with each column written on its own; None if the columns are unknown."""
        return self._code(EvidenceCode).without_patterns().data_bits() if self.columns else None

    def standard_length(self, items: Iterable[str]) -> float:
        """What these items cost in bits under the standard code."""
        return self.code.standard_length(items)

    def _code(self, kind: type[Code]) -> Code:
        return kind(self.elements, self.columns, self.rows, self.rows - len(self.noise_rows))
