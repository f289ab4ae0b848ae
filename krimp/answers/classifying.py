"""What a row costs in each class, and how those lengths become probabilities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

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


class Coders:
    """A coder for each class under three codes: the talk's, the evidence code, and independence."""

    def __init__(self, talk: Sequence[PlainTable], evidence: Sequence[PlainTable]) -> None:
        self.talk, self.evidence = _alike(talk), _alike(evidence)
        self._codes = self.talk, self.evidence, _alike(list(map(singleton_table, evidence)))

    def bits(self, database: Database, codes: int = 3) -> Floats:
        """At [code, row, class], the row's length under each of the first so many codes."""
        bits = np.zeros((codes, len(self.talk), len(database)))
        for code, coders in enumerate(self._codes[:codes]):
            for number, coder in enumerate(coders):
                bits[code, number] = coder.bits(database)
        return bits.transpose(0, 2, 1)

    def own_bits(self, database: Database, class_of: Int64s) -> Floats:
        """Those of the training rows, each as if its own class had not counted it."""
        bits = self.bits(database)
        for number, coders in enumerate(zip(*self._codes, strict=True)):
            rows = database.take(members := np.flatnonzero(class_of == number))
            own = (_coder(coder.table, _lengths(coder.table, 1)) for coder in coders)
            bits[:, members, number] = [coder.bits(rows) for coder in own]
        return bits

    def signs(self, bits: Floats) -> Floats:
        """At [sign, row, class], the log-chance of the class: with the row under the first two
        codes, with the row as independent columns, and alone."""
        sizes = np.array([coder.table.rows for coder in self.talk])
        signs = np.stack([bits[0] + bits[1], bits[2], np.zeros_like(bits[2])])
        return np.asarray(np.log(sizes / sizes.sum()) - log(2) * signs)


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
    return np.asarray(log_softmax((weights[:, None, None] * signs).sum(axis=0), axis=1))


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
