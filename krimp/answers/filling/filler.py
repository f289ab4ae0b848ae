"""Fill a table's gaps with the values that give its rows the shortest code.

A row's code depends on all its cells, and trying every combination of values would take time
exponential in its gaps. So the patterns first vote on all gaps at once. Then each gap takes the
value of its shortlist that makes the row shortest, with the vote's winners in the other gaps.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from krimp.base.arrays import Bools, Int32s, Int64s, as_sets, row_of_each, starts_of, take_rows
from krimp.base.errors import KrimpError
from krimp.base.settings import check_effort, check_max_seconds
from krimp.data.database import Database
from krimp.engine.votes import SHORTLIST, Gaps, Tally, Voters, vote
from krimp.model.plaintable import PlainTable, Table
from krimp.model.scoring import score

LEAST_FILLED = 0.25
# The tables that mend come from a sample, which grows with what there is to mend.
MENDING_ROWS = 10_000
GAPS_PER_MENDING_ROW = 10
# The rows that are tried hold about this many items at a time.
_TRIED_ITEMS = 1 << 21
_KNOWN, _UNKNOWN, _BLANK = range(3)
_NO_TABLE = "filling in needs the patterns of a table with columns of categories or numbers"


class Filling(NamedTuple):
    """One column's gaps, and the items for them as indices into `labels`."""

    column: str
    rows: Int64s
    choices: Int64s
    labels: list[str]


class _Vote(NamedTuple):
    gaps: Gaps
    is_blank: Bools
    """A value that the tables do not know fits no pattern. So it counts as a gap, but stays."""
    shortlists: Int32s
    guesses: Int32s
    """Each gap's winner; -1 where the column is more likely empty."""


def fit_tables(
    database: Database,
    search: Callable[..., Table],
    effort: float = 0.0,
    max_seconds: float | None = None,
) -> list[Table]:
    """A table under each code. Gaps tear patterns apart, so a first pair of tables mends them."""

    def both(rows: Database, effort: float, share: float) -> list[Table]:
        limits: dict[str, Any] = {
            "effort": effort,
            "max_seconds": max_seconds and max_seconds * share,
        }
        return [search(rows, objective=code, **limits) for code in ("evidence", "total")]

    check_effort(effort)
    check_max_seconds(max_seconds)
    if database.column_of is None:
        raise KrimpError(_NO_TABLE)
    in_cells = database.column_of >= 0
    cells = len(database) * len(np.unique(database.column_of[in_cells & (database.supports > 0)]))
    if not (gaps := cells - int(database.supports[in_cells].sum())):
        return both(database, effort, 1 / 2)
    sample = _sample(database, max(MENDING_ROWS, gaps // GAPS_PER_MENDING_ROW))
    return both(Filler(both(sample, 0, 1 / 4)).mended(database), effort, 1 / 4)


def _sample(database: Database, rows: int) -> Database:
    """Rows from all over the data, and one for each item, so that every value can be voted for."""
    rows = min(rows, len(database))
    evenly = np.arange(rows) * len(database) // rows
    return database.take(np.union1d(evenly, list(first_rows(database).values())))


class Filler:
    """Fills in by the sum of the lengths under tables of the same data."""

    def __init__(self, tables: Sequence[PlainTable]) -> None:
        self._tables, self.reading = tables, tables[0].reading
        self._labels = tuple(tables[0].supports)
        supports = tables[0].supports
        self._known = {label: item for item, label in enumerate(supports) if supports[label]}
        counts = defaultdict(list)
        for label in self._known:
            if cell := self.reading.cell_of(label):
                counts[cell[0]].append(supports[label])
        if self.reading.layout != "table" or not counts:
            raise KrimpError(_NO_TABLE)
        self.columns = tuple(
            name for name, own in counts.items() if _is_fillable(own, tables[0].rows)
        )
        """Those that are filled."""
        self._numbers = {name: number for number, name in enumerate(self.columns)}
        self._voters = self._as_voters()

    def fillings(self, database: Database) -> list[Filling]:
        """What to write into each column that has gaps."""
        voted = self.vote(database)
        items, rows = self._shortest(voted), row_of_each(voted.gaps.starts)[voted.is_blank]
        columns = voted.gaps.columns[voted.is_blank]
        order = np.argsort(columns, kind="stable")
        bounds = starts_of(np.bincount(columns, minlength=len(self.columns))).tolist()
        fillings = []
        for name, (start, end) in zip(self.columns, pairwise(bounds), strict=True):
            if end > start:
                chosen, choices = np.unique(items[order[start:end]], return_inverse=True)
                labels = [self._labels[item] for item in chosen.tolist()]
                fillings.append(Filling(name, rows[order[start:end]], choices, labels))
        return fillings

    def filled(self, database: Database) -> Database:
        """The database with an item for each gap."""
        voted = self.vote(database)
        return self._with_items(database, voted, self._shortest(voted))

    def mended(self, database: Database) -> Database:
        """The database with the vote's winners, but for the cells that are more likely empty."""
        voted = self.vote(database)
        return self._with_items(database, voted, voted.guesses[voted.is_blank])

    def vote(self, database: Database) -> _Vote:
        numbers = np.array([self._known.get(label, -1) for label in database.labels], np.int32)
        items, rows = numbers[database.items], row_of_each(database.starts)
        cells = np.full((len(database), len(self.columns) + 1), _BLANK, np.int8)
        # A column that the reader was told to leave out has cells, though no items.
        cells[:, [self._numbers.get(name, -1) for name in database.reading.exclude]] = _UNKNOWN
        column_of = self._voters.column_of[numbers]
        column_of[numbers < 0] = self._column_numbers(compress(database.labels, numbers < 0))
        cells[rows, column_of[database.items]] = np.where(items < 0, _UNKNOWN, _KNOWN)
        is_gap = cells[:, :-1] != _KNOWN
        gap_rows, columns = is_gap.nonzero()
        starts = starts_of(np.bincount(gap_rows, minlength=len(database)))
        row_starts = starts_of(items >= 0)[database.starts]
        gaps = Gaps(row_starts, items[items >= 0], starts, columns.astype(np.int32))
        shortlists = np.full((len(columns), SHORTLIST), -1, np.int32)
        likely, size = np.empty(len(columns), bool), len(self._labels)
        tally = Tally(np.zeros(size, bool), np.zeros(len(self.columns) + 1, bool), np.zeros(size))
        vote(self._voters, gaps, tally, shortlists.ravel(), likely)
        guesses = np.where(likely, shortlists[:, 0], -1)
        return _Vote(gaps, cells[gap_rows, columns] == _BLANK, shortlists, guesses)

    def _shortest(self, voted: _Vote) -> Int32s:
        """For each blank, the best item of its shortlist; on a tie, the one with more votes."""
        gaps, labels = voted.gaps, (*self._labels, "")  # The last stands for no value.
        rows, shortlists = row_of_each(gaps.starts), voted.shortlists
        guesses = voted.guesses % len(labels)
        starts, items = _extended(gaps.row_starts, gaps.items, rows, guesses)
        from_end = gaps.starts[rows + 1] - np.arange(len(rows))
        bits = np.where(shortlists < 0, np.inf, 0.0)
        is_open = voted.is_blank & (shortlists[:, 1] >= 0)
        tries = np.argwhere((shortlists >= 0) & is_open[:, None])
        step = max(1, _TRIED_ITEMS // int(np.diff(starts).max(initial=1)))
        for first in range(0, len(tries), step):
            gap, seat = tries[first : first + step].T
            tried = Database(labels, *take_rows(starts, items, rows[gap]))
            tried.items[tried.starts[1:] - from_end[gap]] = shortlists[gap, seat]
            bits[gap, seat] = sum(score(table, tried) for table in self._tables)
        best = bits.round(9).argmin(axis=1)
        return np.take_along_axis(shortlists, best[:, None], 1)[voted.is_blank, 0]

    def _with_items(self, database: Database, voted: _Vote, added: Int32s) -> Database:
        labels = tuple(dict.fromkeys((*database.labels, *self._known)))
        index = {label: item for item, label in enumerate(labels)}
        numbers = np.array([*(index.get(label, -1) for label in self._labels), -1], np.int32)
        rows = row_of_each(voted.gaps.starts)[voted.is_blank]
        starts, items = as_sets(*_extended(database.starts, database.items, rows, numbers[added]))
        return replace(database, labels=labels, starts=starts, items=items)

    def _column_numbers(self, labels: Iterable[str]) -> Int32s:
        cells = (self.reading.cell_of(label) or ("", "") for label in labels)
        return np.array([self._numbers.get(c, len(self.columns)) for c, _ in cells], np.int32)

    def _as_voters(self) -> Voters:
        rows, column_of = self._tables[0].rows, self._column_numbers(self._labels)
        supports = np.array(list(self._tables[0].supports.values()))
        patterns = [pattern for table in self._tables for pattern in table.patterns]
        labels = chain.from_iterable(pattern.items for pattern in patterns)
        items = np.array([self._known[label] for label in labels], np.int32)
        alone = supports / rows
        for table in self._tables:
            for (label,), usage, _ in table.elements[-table.items :]:
                if usage:
                    alone[self._known[label]] += usage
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


def _is_fillable(supports: list[int], rows: int) -> bool:
    """A tick box's blanks say no, and those of a nearly empty column that it does not apply."""
    return sum(supports) >= (LEAST_FILLED * rows if supports[1:] else rows)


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


def _extended(starts: Int64s, items: Int32s, rows: Int64s, added: Int32s) -> tuple[Int64s, Int32s]:
    """The ragged array with each added item at the end of its row."""
    longer = starts + starts_of(np.bincount(rows, minlength=len(starts) - 1))
    return longer, np.insert(items, starts[rows + 1], added)
