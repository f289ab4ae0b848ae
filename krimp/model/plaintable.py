"""A code table as plain data: its elements, how they were found, and their sizes."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from krimp.base.settings import Settings
from krimp.data.reading import Reading
from krimp.model.code import Code, EvidenceCode
from krimp.model.deriving import Deriving
from krimp.model.elements import Columns, Element, ElementArrays

if TYPE_CHECKING:  # Krimp starts sooner without it.
    from krimp.model.ruletable import RuleTable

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

    arrays: ElementArrays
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
    percentiles: tuple[tuple[float, float], ...] = ()
    """Values of `oddness`, ascending, each with its percentile among the training rows."""
    rule_table: "RuleTable | None" = None
    """The rules of the same data, if the default search looked for them."""
    norms: tuple[Norm, ...] = ()
    """By rising length. Without any, as in tables and older models, rows are ranked by bits."""

    @property
    def elements(self) -> tuple[Element, ...]:
        """Itemsets of two or more items in cover order, then every singleton in item order."""
        return self.arrays.listed

    @property
    def columns(self) -> Columns:
        """Groups of items of which no row has two, in coding order. Version 1 models have none."""
        return self.arrays.columns

    @cached_property
    def supports(self) -> dict[str, int]:
        """Each item's support in the whole database, in item order."""
        return dict(zip(self.arrays.labels, self.arrays.item_supports.tolist(), strict=True))

    @cached_property
    def standard_code(self) -> dict[str, float]:
        """Each item's length in bits under the standard code; infinite if it is in no row."""
        lengths = np.where(self.arrays.item_supports, self.code.standard_code, np.inf)
        return dict(zip(self.arrays.labels, lengths.tolist(), strict=True))

    @property
    def patterns(self) -> list[Element]:
        """The used elements of two or more items, in cover order."""
        return [element for element in self.arrays.listed_itemsets if element.usage]

    @property
    def items(self) -> int:
        return len(self.arrays.labels)

    @property
    def itemsets(self) -> int:
        return int(np.count_nonzero(self.arrays.usages[self.arrays.sizes > 1]))

    @property
    def singletons(self) -> int:
        return int(np.count_nonzero(self.arrays.usages)) - self.itemsets

    @cached_property
    def code(self) -> Code:
        kind = EvidenceCode if self.settings.objective == "evidence" else Code
        return kind(self.arrays, self.rows, self.rows - len(self.noise_rows))

    @cached_property
    def code_lengths(self) -> list[float]:
        """Each element's code length in bits; infinite if it is unused."""
        return list(np.where(self.arrays.usages, self.code.lengths.elements, np.inf).tolist())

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
        return self._without_patterns(type(self.code))

    @cached_property
    def independent_bits(self) -> float | None:
        """The same rows with each column written on its own; None if the columns are unknown."""
        return self._without_patterns(EvidenceCode) if len(self.arrays.column_of) else None

    def _without_patterns(self, kind: type[Code]) -> float:
        code = kind(self.arrays.only_singletons(self.arrays.covered()), self.rows, self.code.kept)
        return code.table_bits() + code.data_bits()
