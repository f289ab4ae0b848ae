"""What a row costs in each class, and how those lengths become probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from krimp.base.arrays import Floats, Int32s, Int64s
from krimp.data.database import Database
from krimp.model.code import PRIOR_ROWS, EvidenceCode, Lengths
from krimp.model.covers import Prices, prices, row_bits, singleton_table
from krimp.model.plaintable import PlainTable
from krimp.search.columns import find_columns
from krimp.search.select import distinct_rows

# However little the codes tell in training, they still decide between equally large classes.
_LEAST_WEIGHT = 1e-3


class Coder(NamedTuple):
    """One class's table under one code."""

    table: PlainTable
    lengths: Lengths
    prices: Prices

    def bits(self, database: Database) -> Floats:
        return row_bits(self.table, database, self.prices)[0]


class Coders(NamedTuple):
    """For each code, a coder for each class."""

    talk: list[Coder]
    evidence: list[Coder]
    independent: list[Coder]

    @classmethod
    def of(cls, talk: Sequence[PlainTable], evidence: Sequence[PlainTable]) -> "Coders":
        return cls(*map(_alike, (talk, evidence, list(map(singleton_table, evidence)))))

    def lengths(self, database: Database) -> Floats:
        """At [row, class], the bits under both codes."""
        return self._bits([self.talk, self.evidence], database)

    def signs(self, database: Database, lengths: Floats | None = None) -> Floats:
        """At [sign, row, class], the log-odds for the class by each of the three `_signs`."""
        lengths = self.lengths(database) if lengths is None else lengths
        return self._signs(lengths, self._bits([self.independent], database))

    def own_signs(self, database: Database, class_of: Int64s) -> Floats:
        """The signs of the training rows, each as if its own class had not counted it."""
        both, independent = self.lengths(database), self._bits([self.independent], database)
        for number, coders in enumerate(zip(*self, strict=True)):
            members = np.flatnonzero(class_of == number)
            rows = database.take(members)
            talk, evidence, alone = (
                _coder(c.table, _lengths(c.table, 1)).bits(rows) for c in coders
            )
            both[members, number], independent[members, number] = talk + evidence, alone
        return self._signs(both, independent)

    def _signs(self, both: Floats, independent: Floats) -> Floats:
        """The log-chance of the class with the row under both codes, with the row as independent
        columns, and of the class alone."""
        sizes = np.array([coder.table.rows for coder in self.talk])
        prior = np.log(sizes / sizes.sum())
        return np.asarray(prior - log(2) * np.stack([both, independent, np.zeros_like(both)]))

    def _bits(self, codes: list[list[Coder]], database: Database) -> Floats:
        bits = np.zeros((len(self.talk), len(database)))
        for coders in codes:
            for number, coder in enumerate(coders):
                bits[number] += coder.bits(database)
        return bits.T


@dataclass(frozen=True, eq=False, repr=False)
class _ClassRows(Database):
    column_of: Int32s | None = None


def classes_of(database: Database, class_of: Int64s) -> Iterator[Database]:
    """Each class's rows, with the items and the columns of all rows, so that lengths compare."""
    occurs = database.supports > 0
    labels = tuple(label for label, kept in zip(database.labels, occurs, strict=True) if kept)
    items = (occurs.cumsum(dtype=np.int32) - 1)[database.items]
    whole = Database(labels, database.starts, items, reading=database.reading)
    ranked, distinct = distinct_rows(whole, "frequent")
    columns = find_columns(whole, ranked, distinct)[np.argsort(ranked)]
    for number in range(class_of.max() + 1):
        rows = whole.take(np.flatnonzero(class_of == number))
        yield _ClassRows(labels, rows.starts, rows.items, reading=rows.reading, column_of=columns)


def log_chances(signs: Floats, weights: Floats) -> Floats:
    """At [row, class], the logarithm of the class's probability."""
    odds = (weights[:, None, None] * signs).sum(axis=0)
    odds -= odds.max(axis=1, keepdims=True)
    return np.asarray(odds - np.log(np.exp(odds).sum(axis=1, keepdims=True)))


def calibrate(signs: Floats, class_of: Int64s) -> Floats:
    """The weights, from 0 to 1, under which the true classes are likeliest.

    As in Platt's scaling, the targets stop short of certainty by one row for each class.
    """
    _, rows, classes = signs.shape
    signs = signs - signs.max(axis=2, keepdims=True)
    targets = (1 + rows * (class_of[:, None] == np.arange(classes))) / (rows + classes)

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = log_chances(signs, weights)
        slope = np.einsum("src,rc->s", signs, np.exp(chances) - targets)
        return -(targets * chances).sum() / rows, slope / rows

    bounds = [(_LEAST_WEIGHT, 1), (0, 1), (0, 1)]
    found = minimize(loss, [0.1, 0, 0], jac=True, bounds=bounds, tol=1e-12)
    return np.asarray(found.x)


def _alike(tables: Sequence[PlainTable]) -> list[Coder]:
    """Coders that charge alike for what no class has seen, or the smallest class would win."""
    each = [_lengths(table) for table in tables]
    escape = max((lengths.escape for lengths in each), default=0.0)
    dearest: dict[frozenset[str], float] = {}
    lacked = set()
    for table, lengths in zip(tables, each, strict=True):
        for column, bits in zip(map(frozenset, table.columns), lengths.none, strict=False):
            dearest[column] = max(bits, dearest.get(column, 0.0))
            if sum(map(table.supports.__getitem__, column)) < table.rows:
                lacked.add(column)
    coders = []
    for table, lengths in zip(tables, each, strict=True):
        own = zip(map(frozenset, table.columns), lengths.none, strict=False)
        none = [bits if column in lacked else dearest[column] for column, bits in own]
        coders.append(_coder(table, Lengths(lengths.elements, np.array(none), escape)))
    return coders


def _coder(table: PlainTable, lengths: Lengths) -> Coder:
    return Coder(table, lengths, prices(table, lengths))


def _lengths(table: PlainTable, less: int = 0) -> Lengths:
    """Smoothed lengths, as if `less` fewer rows took each symbol. A used pattern stays used."""
    code, arrays = table.code, table.arrays
    if isinstance(code, EvidenceCode):
        return code.smoothed(less)
    # The talk's code adds 1 to every usage, so that an item which a class only has in a pattern
    # is as dear there as one that it never had. Here singletons fall back on their supports.
    supports = ((arrays.supports - less).clip(0) + 0.5) * (arrays.sizes == 1)
    prior = np.where(arrays.sizes == 1, PRIOR_ROWS * supports / supports.sum(), 1)
    total = arrays.usages.sum() * (1 - less / code.rows) + prior.sum()
    usages = (arrays.usages - less).clip(0)
    return Lengths(np.log2(total / (usages + prior)), escape=code.smoothed().escape)
