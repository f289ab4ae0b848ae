"""Fill a table's gaps with the values that give its rows the shortest code.

A row's code depends on all its cells, and trying every combination of values would take time
exponential in its gaps. So the patterns first vote on all gaps at once. Then each gap takes the
value of its shortlist that makes the row shortest, with the vote's winners in the other gaps.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np

from krimp.arrays import Bools, Int32s, Int64s, as_sets, row_of_each, starts_of, take_rows
from krimp.database import Database
from krimp.engine.votes import SHORTLIST, Gaps, Tally, Voters, vote
from krimp.errors import KrimpError
from krimp.plaintable import PlainTable, Table
from krimp.scoring import score
from krimp.settings import check_effort, check_max_seconds

# The rows that are tried hold about this many items at a time.
_TRIED_ITEMS = 1 << 21
_NO_TABLE = "filling in needs the patterns of a table with columns of categories or numbers"


class Filling(NamedTuple):
    """One column's gaps, and the items for them as indices into `labels`."""

    column: str
    rows: Int64s
    choices: Int64s
    labels: list[str]


class _Vote(NamedTuple):
    labels: tuple[str, ...]
    """The tables' items, then the database's other ones, then one that stands for no value."""
    gaps: Gaps
    shortlists: Int32s
    guesses: Int32s
    """Each gap's winner, or no value where the column is more likely empty."""


def fit_tables(
    database: Database,
    compress: Callable[..., Table],
    effort: float = 1.0,
    max_seconds: float | None = None,
) -> list[Table]:
    """A table under each code. Gaps tear patterns apart, so a first pair of tables mends them."""

    def both(rows: Database, effort: float, share: float) -> list[Table]:
        limits: dict[str, Any] = {
            "effort": effort,
            "max_seconds": max_seconds and max_seconds * share,
        }
        return [compress(rows, objective=code, **limits) for code in ("evidence", "total")]

    check_effort(effort)
    check_max_seconds(max_seconds)
    if database.column_of is None:
        raise KrimpError(_NO_TABLE)
    in_cells = database.column_of >= 0
    cells = len(database) * len(np.unique(database.column_of[in_cells & (database.supports > 0)]))
    if database.supports[in_cells].sum() == cells:
        return both(database, effort, 1 / 2)
    voted = Filler(both(database, 0, 1 / 4)).vote(database)
    return both(_with_items(database, voted, voted.guesses), effort, 1 / 4)


class Filler:
    """Fills in by the sum of the lengths under tables of the same data."""

    def __init__(self, tables: Sequence[PlainTable]) -> None:
        self._tables, self.reading = tables, tables[0].reading
        self._labels = tuple(tables[0].supports)
        self._index = {label: item for item, label in enumerate(self._labels)}
        cells = map(self.reading.cell_of, filter(tables[0].supports.get, self._labels))
        self.columns = tuple(dict.fromkeys(cell[0] for cell in cells if cell))
        """Those that can be filled: the categories and numbers of which a value is known."""
        if self.reading.layout != "table" or not self.columns:
            raise KrimpError(_NO_TABLE)
        self._numbers = {name: number for number, name in enumerate(self.columns)}
        self._voters = self._as_voters()

    def fillings(self, database: Database) -> list[Filling]:
        """What to write into each column that has gaps."""
        voted = self.vote(database)
        items, rows = self._shortest(voted), row_of_each(voted.gaps.starts)
        order = np.argsort(voted.gaps.columns, kind="stable")
        bounds = starts_of(np.bincount(voted.gaps.columns, minlength=len(self.columns)))
        fillings = []
        for name, (start, end) in zip(self.columns, pairwise(bounds.tolist()), strict=True):
            if end > start:
                chosen, choices = np.unique(items[order[start:end]], return_inverse=True)
                labels = [self._labels[item] for item in chosen.tolist()]
                fillings.append(Filling(name, rows[order[start:end]], choices, labels))
        return fillings

    def filled(self, database: Database) -> Database:
        """The database with an item for each gap."""
        voted = self.vote(database)
        return _with_items(database, voted, self._shortest(voted))

    def vote(self, database: Database) -> _Vote:
        unseen = [label for label in database.labels if label not in self._index]
        labels = (*self._labels, *unseen, "")
        further = {label: item for item, label in enumerate(unseen, len(self._labels))}
        numbers = [self._index.get(label, further.get(label)) for label in database.labels]
        items = np.array(numbers, np.int32)[database.items]
        column_of = np.concatenate([self._voters.column_of, self._column_numbers(unseen)])
        is_gap = np.ones((len(database), len(self.columns) + 1), bool)
        is_gap[row_of_each(database.starts), column_of[items]] = False
        # A column that the reader was told to leave out has cells, though no items.
        left_out = set(database.reading.exclude)
        is_gap = is_gap[:, :-1] & [name not in left_out for name in self.columns]
        columns = is_gap.nonzero()[1].astype(np.int32)
        gaps = Gaps(database.starts, items, starts_of(is_gap.sum(axis=1)), columns)
        shortlists = np.full((len(columns), SHORTLIST), -1, np.int32)
        likely: Bools = np.empty(len(columns), bool)
        flags = np.zeros(len(labels), bool), np.zeros(len(self.columns) + 1, bool)
        vote(self._voters, gaps, Tally(*flags, np.zeros(len(labels))), shortlists.ravel(), likely)
        return _Vote(labels, gaps, shortlists, np.where(likely, shortlists[:, 0], len(labels) - 1))

    def _shortest(self, voted: _Vote) -> Int32s:
        """For each gap, the best item of its shortlist; on a tie, the one with more votes."""
        starts, items, places = _extended(voted.gaps, voted.guesses)
        rows = row_of_each(voted.gaps.starts)
        bits = np.where(voted.shortlists < 0, np.inf, 0.0)
        gaps, seats = np.nonzero((voted.shortlists >= 0) & (voted.shortlists[:, 1:2] >= 0))
        step = max(1, _TRIED_ITEMS // int(np.diff(starts).max(initial=1)))
        for first in range(0, len(gaps), step):
            gap, seat = gaps[first : first + step], seats[first : first + step]
            tried = Database(voted.labels, *take_rows(starts, items, rows[gap]))
            tried.items[tried.starts[:-1] + places[gap]] = voted.shortlists[gap, seat]
            bits[gap, seat] = sum(score(table, tried) for table in self._tables)
        return np.take_along_axis(voted.shortlists, bits.round(9).argmin(axis=1)[:, None], 1)[:, 0]

    def _column_numbers(self, labels: Sequence[str]) -> Int32s:
        cells = (self.reading.cell_of(label) or ("", "") for label in labels)
        return np.array([self._numbers.get(c, len(self.columns)) for c, _ in cells], np.int32)

    def _as_voters(self) -> Voters:
        rows, column_of = self._tables[0].rows, self._column_numbers(self._labels)
        supports = np.array(list(self._tables[0].supports.values()))
        patterns = [pattern for table in self._tables for pattern in table.patterns]
        labels = chain.from_iterable(pattern.items for pattern in patterns)
        items = np.array([self._index[label] for label in labels], np.int32)
        alone = supports / rows
        for table in self._tables:
            for (label,), usage, _ in table.elements[-table.items :]:
                alone[self._index[label]] += usage
        known = np.bincount(column_of, supports, len(self.columns) + 1)
        empty = len(self._tables) * (rows - known).clip(0)
        known[-1] = rows
        values = _contenders(column_of, supports, items, len(self.columns))
        with np.errstate(divide="ignore"):
            return Voters(
                starts=starts_of([len(pattern.items) for pattern in patterns]),
                items=items,
                votes=np.log2([pattern.usage for pattern in patterns]),
                own_bits=np.log2(known[column_of] / supports.clip(1)),
                column_of=column_of,
                value_starts=np.searchsorted(column_of[values], np.arange(len(self.columns) + 1)),
                values=values,
                single_votes=np.log2(alone),
                empty_votes=np.log2(empty),
            )


def first_rows(database: Database) -> dict[str, int]:
    """For each item that occurs, the first row that has it: a cell to copy its value from."""
    rows = np.full(len(database.labels), len(database))
    np.minimum.at(rows, database.items, row_of_each(database.starts))
    pairs = zip(database.labels, rows.tolist(), strict=True)
    return {label: row for label, row in pairs if row < len(database)}


def _contenders(column_of: Int32s, supports: Int64s, in_patterns: Int32s, columns: int) -> Int32s:
    """By column. Of its values that are in no pattern, only the commonest can be the shortest."""
    order = np.lexsort((-supports, column_of))
    order = order[(supports[order] > 0) & (column_of[order] < columns)]
    can_win = np.isin(order, in_patterns)
    others = np.flatnonzero(~can_win)
    can_win[others[np.unique(column_of[order[others]], return_index=True)[1]]] = True
    return order[can_win].astype(np.int32)


def _extended(gaps: Gaps, added: Int32s) -> tuple[Int64s, Int32s, Int64s]:
    """The rows with an item for each gap at their ends, and each gap's place in its row."""
    rows = row_of_each(gaps.starts)
    ends = gaps.row_starts[rows + 1]
    places = ends - gaps.row_starts[rows] + np.arange(len(rows)) - gaps.starts[rows]
    return gaps.row_starts + gaps.starts, np.insert(gaps.items, ends, added), places


def _with_items(database: Database, voted: _Vote, added: Int32s) -> Database:
    starts, items, _ = _extended(voted.gaps, np.where(added == len(voted.labels) - 1, -1, added))
    starts, items = as_sets(starts, items)
    return replace(database, labels=voted.labels[:-1], starts=starts, items=items)
