"""Which gaps of a table are filled, and what goes into them.

A category gets its likeliest value, and a binned number its expected one. A number with few
values, such as a rating, must be one of them, so it gets the median of their chances.
"""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.answers.binned import BinnedColumn, plain_number
from krimp.answers.filling.gaps import Model, item_supports, likeliest, value_chances, with_items
from krimp.answers.listing.rules import column_name
from krimp.base.arrays import (
    NONE,
    Bools,
    Floats,
    Int64s,
    as_sets,
    blocks,
    row_of_each,
    starts_of,
    take_rows,
)
from krimp.base.errors import KrimpError
from krimp.base.settings import check_limits
from krimp.base.threads import mapped
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.ruletable import RuleTable
from krimp.reading.deciding.signs import names_ids
from krimp.rules.applying import OpenCells
from krimp.rules.search.layout import in_coding_order
from krimp.rules.search.table import search_rules
from krimp.search.run import Run
from krimp.search.select import prepare

LEAST_FILLED = 0.25
# Rules that do not quite pay for themselves still predict, so they are charged this share.
COST_FACTOR = 0.7
# Rules from little data depend much on the order of the columns, so more orders are averaged.
# Each order comes with its reverse, and there is a pair for each time the data fits into this.
ITEMS_FOR_ORDERS, MOST_PAIRS = 150_000, 3
# How often chance alone may seem to explain some gaps of a table.
ERROR_RATE = 0.01
_KNOWN, _UNSEEN, _BLANK = range(3)


class Filling(NamedTuple):
    """One column's gaps, and for each an item's label or, in a binned column, a number."""

    column: str
    rows: Int64s
    values: list[str | float]


Skipped = dict[str, dict[str, int]]
"""By an answer and a column, how many rows leave the column blank because of that answer."""


def fit_rules(
    database: Database,
    effort: float = 0.0,
    max_seconds: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> list[RuleTable]:
    """Rules in several orders of the columns, so that each column is predicted by all others."""
    check_limits(effort, max_seconds, threads)
    data, run = prepare(database, "frequent"), Run(max_seconds, threads, progress)
    columns = in_coding_order(data)
    rising = list(range(len(columns)))
    pairs = min(MOST_PAIRS, ITEMS_FOR_ORDERS // len(database.items))
    orders = [rising, *(Random(seed).sample(rising, len(rising)) for seed in range(1, pairs))]
    orders += [order[::-1] for order in orders]
    search = partial(search_rules, data, run, 1.0 + effort, cost_factor=COST_FACTOR)
    return run.watch(lambda: [search(columns.take(order)) for order in orders])


class Filler:
    """Fills in by one or more tables of the same data."""

    def __init__(self, tables: Sequence[Model]) -> None:
        self._tables, self.reading, self.finished = tables, tables[0].reading, tables[-1].finished
        supports, values = item_supports(tables[0]), defaultdict(list)
        for label in sorted(supports, key=lambda label: (-supports[label], label)):
            if cell := self.reading.cell_of(label):
                values[cell[0]].append(label)
        if self.reading.layout != "table" or not values:
            raise KrimpError("filling in needs a table with columns of categories or numbers")
        self._names = [name for name in self.reading.columns if name in values]
        self._is_ranked = np.array([_rank(values[n], n, self.reading) for n in self._names])
        self._index = {label: item for item, label in enumerate(supports)}
        self._values = np.array([self._index[label] for n in self._names for label in values[n]])
        self._value_starts = starts_of([len(values[name]) for name in self._names])
        self._supports = np.array(list(supports.values()), float)
        # A tick box's blanks say no, and those of a nearly empty column that it does not apply.
        least = np.where(np.diff(self._value_starts) > 1, LEAST_FILLED, 1) * tables[0].rows
        answered = np.add.reduceat(self._supports[self._values], self._value_starts[:-1])
        self.fillable = set(compress(self._names, answered >= least))
        self.single_valued = [name for name in self._names if len(values[name]) == 1]
        self.binned = {name: BinnedColumn(self.reading, name) for name in self.reading.edges}
        means = {label: n for bins in self.binned.values() for label, n in bins.means.items()}
        self._means = np.array([means.get(label, np.nan) for label in supports])
        self._skips: dict[str, set[str]] = defaultdict(set)
        for table in tables:
            if isinstance(table, RuleTable):
                for answer, name in _clear_skips(table):
                    self._skips[answer].add(name)

    def fillings(
        self, database: Database, every_column: bool = False, not_skipped: Container[str] = ()
    ) -> tuple[list[Filling], Skipped]:
        """What to write into each column that has gaps, and which gaps an answer explains.

        Those stay, but for the columns in `not_skipped`: who never flies has no view on flights.
        """
        (known, cells), skipped = self._known(database), defaultdict[str, dict[str, int]](dict)
        if not every_column:
            cells[:, [name not in self.fillable for name in self._names]] = _KNOWN
            for answer, names in self._skips.items():
                places = np.flatnonzero(known.items == self._index.get(answer, NONE))
                holders = np.searchsorted(known.starts, places, "right") - 1
                for at, name in enumerate(self._names):
                    is_skipped = name in names and name not in not_skipped
                    if is_skipped and len(rows := holders[cells[holders, at] == _BLANK]):
                        skipped[answer][name], cells[rows, at] = len(rows), _KNOWN
        return list(self._fillings(known, cells)), skipped

    def text(self, column: str, value: str | float) -> str:
        """What a cell holds for one of the values of a `Filling`."""
        if isinstance(value, str):
            return self.reading.typical(value) or ""
        return self.binned[column].text(value)

    def _fillings(self, known: Database, cells: NDArray[np.int8]) -> Iterator[Filling]:
        # Rows with one gap need one pass only, so they are put together.
        rows = np.flatnonzero((cells == _BLANK).any(axis=1))
        rows = rows[np.argsort(np.count_nonzero(cells[rows], axis=1), kind="stable")]
        is_gap = cells[rows] != _KNOWN
        sizes = np.einsum("rc,c->r", is_gap, np.diff(self._value_starts))

        def choose(part: tuple[int, int]) -> tuple[Int64s, Floats]:
            return self._choose(known.take(rows[slice(*part)]), is_gap[slice(*part)])

        chosen = mapped(choose, blocks(starts_of(sizes)), int(sizes.sum()) * len(self._names))
        if not chosen:
            return
        items, numbers = map(np.concatenate, zip(*chosen, strict=True))
        places, columns = is_gap.nonzero()
        columns[cells[rows[places], columns] != _BLANK] = len(self._names)
        by_column = np.split(np.argsort(columns), np.bincount(columns).cumsum())
        labels = np.array(known.labels, object)
        for name, own in zip(self._names, by_column, strict=False):
            rounded = self.binned[name].rounded(numbers[own]) if name in self.binned else np.nan
            if values := np.where(np.isnan(rounded), labels[items[own]], rounded).tolist():
                yield Filling(name, rows[places[own]], values)

    def filled(self, database: Database, fillings: list[Filling]) -> Database:
        """The database with an item for each gap."""
        index, items = {label: item for item, label in enumerate(database.labels)}, []
        for name, _, values in fillings:
            labels = (v if isinstance(v, str) else self.binned[name].label_of(v) for v in values)
            items += [index.setdefault(label, len(index)) for label in labels]
        rows = np.concatenate([np.empty(0, int), *(filling.rows for filling in fillings)])
        starts, every = as_sets(*with_items(database, rows, np.array(items, int)))
        return replace(database, labels=tuple(index), starts=starts, items=every)

    def _known(self, database: Database) -> tuple[Database, NDArray[np.int8]]:
        """The rows' known items, and what each cell holds. An unseen value is a gap that stays."""
        numbers = [self._index.get(label, NONE) for label in database.labels]
        items = np.array(numbers, np.int32)[database.items]
        places = {name: at for at, name in enumerate(self._names)}
        found = (self.reading.cell_of(label) or ("", "") for label in database.labels)
        columns = np.array([places.get(name, NONE) for name, _ in found], int)[database.items]
        cells = np.full((len(database), len(places) + 1), _BLANK, np.int8)
        # A column that the reader was told to leave out has cells, though no items.
        cells[:, [places.get(name, NONE) for name in database.reading.exclude]] = _UNSEEN
        cells[row_of_each(database.starts), columns] = np.where(items == NONE, _UNSEEN, _KNOWN)
        starts = starts_of(items != NONE)[database.starts]
        return Database(tuple(self._index), starts, items[items != NONE]), cells[:, :-1]

    def _choose(self, known: Database, is_gap: Bools) -> tuple[Int64s, Floats]:
        """Each gap's item, and its expected number. That is NaN unless a bin is likelier."""
        columns = is_gap.nonzero()[1]
        starts, items = take_rows(self._value_starts, self._values, columns)
        values = items.astype(int)
        gaps = OpenCells(starts_of(is_gap.sum(axis=1)), starts, values, self._supports[values])
        chances, is_bin = value_chances(self._tables, known, gaps), ~np.isnan(self._means[values])
        in_bins = np.add.reduceat(chances * is_bin, starts[:-1])
        expected = np.add.reduceat(chances * np.nan_to_num(self._means[values]), starts[:-1])
        # The chances of each earlier gap add up to 1.
        is_past_half = (chances.cumsum() - row_of_each(starts)).round(6) >= 0.5
        is_ranked = self._is_ranked[columns].repeat(np.diff(starts))
        best = likeliest(np.where(is_ranked, is_past_half, chances * ~is_bin), starts)
        return values[best], expected / np.where(in_bins >= 0.5, in_bins, np.nan)


def _clear_skips(table: RuleTable) -> Iterator[tuple[str, str]]:
    """The answers that leave a column blank in more rows than chance would in any such pair."""
    pairs = len(table.columns) * len(item_supports(table))
    for answer, rows, columns in table.skips:
        for column in columns:
            blank_share = 1 - sum(table.columns[column].supports) / table.rows
            if pairs * blank_share**rows < ERROR_RATE:
                yield answer, column_name(table, column)


def _rank(labels: list[str], name: str, reading: Reading) -> bool:
    """Sort a column's items if all are numbers that say how much, and tell whether they are."""
    if reading.roles[name] != "number" or name in reading.edges or names_ids(name):
        return False
    numbers = {label: plain_number(reading.typical(label) or "", reading) for label in labels}
    if are_numbers := not any(isinstance(number, str) for number in numbers.values()):
        labels.sort(key=lambda label: float(numbers[label]))
    return are_numbers


def example_rows(database: Database, reading: Reading) -> dict[str, dict[str, int]]:
    """By column and item, the first row that has it: a cell to copy its value from."""
    rows, examples = np.full(len(database.labels), len(database)), defaultdict[str, Any](dict)
    np.minimum.at(rows, database.items, row_of_each(database.starts))
    for label, row in zip(database.labels, rows.tolist(), strict=True):
        if row < len(database) and (cell := reading.cell_of(label)):
            examples[cell[0]][label] = row
    return examples
