"""Fill a table's gaps by the bits that each possible value gives its row.

The bits give each value a chance. A category gets its likeliest value, and a binned number its
expected one. Trying all combinations of a row's gaps would take exponential time, so each gap is
tried alone, while the others hold their values by the chances that the last pass gave them.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from krimp.answers.binned import BinnedColumn
from krimp.answers.listing.symbol_names import column_name
from krimp.base.arrays import (
    NONE,
    Bools,
    Floats,
    Int32s,
    Int64s,
    as_sets,
    blocks,
    row_of_each,
    starts_of,
    take_rows,
)
from krimp.base.errors import KrimpError
from krimp.base.settings import check_effort, check_max_seconds, check_threads
from krimp.base.threads import mapped
from krimp.data.database import Database
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import RuleTable
from krimp.model.scoring import score
from krimp.rules.applying import OpenCells
from krimp.rules.chances import sample, value_bits
from krimp.rules.search.table import Plan, columns_of, search_rules
from krimp.search.run import Run
from krimp.search.select import prepare

LEAST_FILLED = 0.25
# Rules that do not quite pay for themselves still predict, so they are charged this share.
COST_FACTOR = 0.7
PASSES = 2
EXAMPLES, _EXAMPLE_CELLS = 500, 1 << 26
_KNOWN, _UNSEEN, _BLANK = range(3)


class Filling(NamedTuple):
    """One column's gaps, and what goes into them, as indices into `values`."""

    column: str
    rows: Int64s
    choices: Int64s
    values: list[str | float]
    """An item's label or, in a binned column, a number."""


class Skipped(NamedTuple):
    """Rows that leave a column blank because of an answer that they have."""

    column: str
    answer: str
    rows: Int64s


def fit_rules(
    database: Database,
    effort: float = 0.0,
    max_seconds: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> list[RuleTable]:
    """Rules in both orders of the columns, so that each column is predicted by every other."""
    check_effort(effort)
    check_max_seconds(max_seconds)
    check_threads(threads)
    data, run = prepare(database, "frequent"), Run(max_seconds, threads, progress)
    rising, plan = columns_of(data), Plan(1.0 + effort, COST_FACTOR)
    return run.watch(lambda: [search_rules(data, c, plan, run) for c in (rising, rising[::-1])])


class Filler:
    """Fills in by the mean of the bits under several tables of the same data."""

    def __init__(self, tables: Sequence[RuleTable | PlainTable]) -> None:
        self._tables, first, self.finished = tables, tables[0], tables[-1].finished
        self.reading, supports = first.reading, _supports(first)
        values = defaultdict(list)
        for label in sorted(supports, key=lambda label: (-supports[label], label)):
            if cell := self.reading.cell_of(label):
                values[cell[0]].append(label)
        if self.reading.layout != "table" or not values:
            raise KrimpError("filling in needs a table with columns of categories or numbers")
        self._names = [name for name in self.reading.columns if name in values]
        in_cells = [label for name in self._names for label in values[name]]
        self._labels = tuple(dict.fromkeys([*in_cells, *supports]))
        self._value_starts = starts_of([len(values[name]) for name in self._names])
        self._supports = np.array([supports[label] for label in in_cells], float)
        # A tick box's blanks say no, and those of a nearly empty column that it does not apply.
        least = np.where(np.diff(self._value_starts) > 1, LEAST_FILLED, 1) * first.rows
        answered = np.add.reduceat(self._supports, self._value_starts[:-1])
        self.fillable = set(compress(self._names, answered >= least))
        self.binned = {name: BinnedColumn(self.reading, name) for name in self.reading.edges}
        means = {label: n for bins in self.binned.values() for label, n in bins.means.items()}
        self._means = np.array([means.get(label, np.nan) for label in in_cells])
        self._skips: dict[str, set[str]] = defaultdict(set)
        for table in tables:
            if isinstance(table, RuleTable):
                for answer, _, columns in table.skips:
                    self._skips[answer] |= {column_name(table, c) for c in columns} & self.fillable

    def skipped(self, database: Database) -> list[Skipped]:
        """The gaps that an answer explains: those who never fly were not asked about flights."""
        if not self._skips:
            return []
        (known, cells), found = self._known(database), []
        for answer, names in self._skips.items():
            places = np.flatnonzero(known.items == self._labels.index(answer))
            holders = np.searchsorted(known.starts, places, "right") - 1
            for at, name in enumerate(self._names):
                if name in names and len(rows := holders[cells[holders, at] == _BLANK]):
                    found.append(Skipped(name, answer, rows))
                    cells[rows, at] = _KNOWN
        return found

    def fillings(
        self, database: Database, kept: Iterable[Skipped] = (), every_column: bool = False
    ) -> list[Filling]:
        """What to write into each column that has gaps, but for those that are kept."""
        known, cells = self._known(database)
        if not every_column:
            cells[:, [name not in self.fillable for name in self._names]] = _KNOWN
        for name, _, rows in kept:
            cells[rows, self._names.index(name)] = _KNOWN
        # Rows with one gap need one pass only, so they are put together.
        rows = np.flatnonzero((cells == _BLANK).any(axis=1))
        rows = rows[np.argsort(np.count_nonzero(cells[rows], axis=1), kind="stable")]
        is_gap = cells[rows] != _KNOWN
        sizes = np.einsum("rc,c->r", is_gap, np.diff(self._value_starts))

        def choose(part: tuple[int, int]) -> tuple[Int64s, Floats]:
            return self._choose(known.take(rows[slice(*part)]), is_gap[slice(*part)])

        chosen = mapped(choose, blocks(starts_of(sizes)), int(sizes.sum()) * len(self._names))
        if not chosen:
            return []
        items, numbers = map(np.concatenate, zip(*chosen, strict=True))
        places, columns = is_gap.nonzero()
        columns[cells[rows[places], columns] != _BLANK] = len(self._names)
        by_column = np.split(np.argsort(columns), np.bincount(columns).cumsum())
        return [
            self._filling(name, rows[places[own]], items[own], numbers[own])
            for name, own in zip(self._names, by_column, strict=False)
            if len(own)
        ]

    def filled(self, database: Database, fillings: list[Filling]) -> Database:
        """The database with an item for each gap."""
        index = {
            label: at for at, label in enumerate(dict.fromkeys(database.labels + self._labels))
        }
        rows, items = [np.empty(0, int)], [np.empty(0, int)]
        for name, own, choices, values in fillings:
            labels = (v if isinstance(v, str) else self.binned[name].label_of(v) for v in values)
            rows.append(own)
            items.append(np.array([index.setdefault(one, len(index)) for one in labels])[choices])
        starts, every = as_sets(*_extended(database, np.concatenate(rows), np.concatenate(items)))
        return replace(database, labels=tuple(index), starts=starts, items=every)

    def _known(self, database: Database) -> tuple[Database, Int32s]:
        """The rows' known items, and what each cell holds. An unseen value is a gap that stays."""
        index = {label: item for item, label in enumerate(self._labels)}
        items = np.array([index.get(label, NONE) for label in database.labels])[database.items]
        places = {name: at for at, name in enumerate(self._names)}
        found = (self.reading.cell_of(label) or ("", "") for label in database.labels)
        columns = np.array([places.get(name, NONE) for name, _ in found], int)[database.items]
        cells = np.full((len(database), len(places) + 1), _BLANK, np.int8)
        # A column that the reader was told to leave out has cells, though no items.
        cells[:, [places.get(name, NONE) for name in database.reading.exclude]] = _UNSEEN
        cells[row_of_each(database.starts), columns] = np.where(items == NONE, _UNSEEN, _KNOWN)
        starts = starts_of(items != NONE)[database.starts]
        return Database(self._labels, starts, items[items != NONE].astype(np.int32)), cells[:, :-1]

    def _choose(self, known: Database, is_gap: Bools) -> tuple[Int64s, Floats]:
        """Each gap's likeliest item, and its expected number: NaN if a word is likelier."""
        rows, columns = is_gap.nonzero()
        every = np.arange(len(self._supports))
        starts, values = take_rows(self._value_starts, every, columns)
        gaps = OpenCells(starts_of(is_gap.sum(axis=1)), starts, values, self._supports[values])
        chances = self._first_guess(known, gaps)
        for _ in range(PASSES if len(rows) > len(known) else 1):
            gaps = gaps._replace(shares=chances)
            bits = np.mean([_bits(table, known, gaps) for table in self._tables], axis=0)
            bits -= np.minimum.reduceat(bits, starts[:-1]).repeat(np.diff(starts))
            chances = _normalised(np.exp2(-bits.round(9)), starts)
        means = self._means[values]
        is_number = ~np.isnan(means)
        in_bins = np.add.reduceat(chances * is_number, starts[:-1])
        expected = np.add.reduceat(np.where(is_number, chances * means, 0), starts[:-1])
        expected /= np.where(in_bins >= 0.5, in_bins, np.nan)
        return values[_likeliest(np.where(is_number, 0, chances), starts)], expected

    def _first_guess(self, known: Database, gaps: OpenCells) -> Floats:
        """In a row with several gaps, the values of the examples that are most like the row.

        Otherwise linked gaps would start at their commonest values, and keep each other there.
        """
        counts = _normalised(gaps.shares, gaps.value_starts)
        for row in np.flatnonzero(np.diff(gaps.starts) > 1).tolist():
            matches = self._examples[known.items[known.starts[row] : known.starts[row + 1]]].sum(0)
            own = slice(*gaps.value_starts[gaps.starts[row : row + 2]])
            counts[own] += self._examples[gaps.values[own]][
                :, matches == matches.max(initial=0)
            ].sum(1)
        return _normalised(counts, gaps.value_starts)

    @cached_property
    def _examples(self) -> Bools:
        """At [item, example], whether a typical row has the item: a drawn row, or a pattern."""
        table, count = self._tables[0], min(EXAMPLES, _EXAMPLE_CELLS // len(self._labels))
        if isinstance(table, RuleTable):
            examples = list(sample(table, count, [0]))
        else:
            examples = [e.items for e in sorted(table.patterns, key=lambda e: -e.usage)[:count]]
        index = {label: item for item, label in enumerate(self._labels)}
        has = np.zeros((len(index), len(examples)), bool)
        for example, labels in enumerate(examples):
            has[[index[label] for label in labels], example] = True
        return has

    def _filling(self, name: str, rows: Int64s, items: Int64s, numbers: Floats) -> Filling:
        is_number = ~np.isnan(numbers)
        numbers = self.binned[name].rounded(numbers) if name in self.binned else numbers
        choices = np.empty(len(rows), int)
        words, choices[~is_number] = np.unique(items[~is_number], return_inverse=True)
        numbers, choices[is_number] = np.unique(numbers[is_number], return_inverse=True)
        choices[is_number] += len(words)
        return Filling(name, rows, choices, [self._labels[at] for at in words] + numbers.tolist())


def _bits(table: RuleTable | PlainTable, known: Database, gaps: OpenCells) -> Floats:
    """A code table can only price whole rows, so the other gaps take their likeliest values."""
    if isinstance(table, RuleTable):
        return value_bits(table, known, gaps)
    rows, gap_of = row_of_each(gaps.starts), row_of_each(gaps.value_starts)
    starts, items = _extended(known, rows, gaps.values[_likeliest(gaps.shares, gaps.value_starts)])
    from_end, bits = gaps.starts[rows + 1] - np.arange(len(rows)), []
    for first, end in blocks(starts_of(np.diff(starts)[rows[gap_of]])):
        tried = Database(known.labels, *take_rows(starts, items, rows[gap_of[first:end]]))
        tried.items[tried.starts[1:] - from_end[gap_of[first:end]]] = gaps.values[first:end]
        bits.append(score(table, tried))
    return np.concatenate(bits)


def _supports(table: RuleTable | PlainTable) -> dict[str, int]:
    if isinstance(table, RuleTable):
        return {i: n for c in table.columns for i, n in zip(c.items, c.supports, strict=True)}
    return {label: support for label, support in table.supports.items() if support}


def _normalised(weights: Floats, starts: Int64s) -> Floats:
    return weights / np.add.reduceat(weights, starts[:-1]).repeat(np.diff(starts))


def _likeliest(chances: Floats, starts: Int64s) -> Int64s:
    """Where each gap's greatest chance is. A tie goes to the first value, which is the commoner."""
    best = np.flatnonzero(
        chances == np.maximum.reduceat(chances, starts[:-1]).repeat(np.diff(starts))
    )
    return best[np.searchsorted(best, starts[:-1])]


def _extended(database: Database, rows: Int64s, added: Int64s) -> tuple[Int64s, Int32s]:
    """The rows as a ragged array, with each added item at the end of its row."""
    order = np.argsort(rows, kind="stable")
    starts = database.starts + starts_of(np.bincount(rows, minlength=len(database)))
    return starts, np.insert(database.items, database.starts[rows[order] + 1], added[order])


def first_rows(database: Database) -> dict[str, int]:
    """For each item that occurs, the first row that has it: a cell to copy its value from."""
    rows = np.full(len(database.labels), len(database))
    np.minimum.at(rows, database.items, row_of_each(database.starts))
    pairs = zip(database.labels, rows.tolist(), strict=True)
    return {label: row for label, row in pairs if row < len(database)}
