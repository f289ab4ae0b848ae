"""What every source becomes: cells of text, before any role gives them a meaning."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Bools, Floats, Int64s, counts_of, looked_up, starts_of, take_rows
from krimp.data.labels import clean, label
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.head import Head
from krimp.reading.numbers import value
from krimp.reading.thresholds import A_FEW, MANY_ROWS

EMPTY = -1
SAMPLE_ROWS = 1000
SAMPLE_CELLS = 10_000
# So few texts are quicker to look for one by one than by a count of all.
FEW_TEXTS = 5

Codes = NDArray[np.signedinteger[Any]]
"""Indices into a list of distinct texts, or EMPTY, in the narrowest type that holds them."""
Chosen = slice | Int64s


def narrowest(texts: int) -> type[np.signedinteger[Any]]:
    return np.int8 if texts < 2**7 else np.int16 if texts < 2**15 else np.int32


def merge(texts: Iterable[str], codes: NDArray[Any]) -> tuple[list[str], Codes]:
    """The same cells with one code for equal texts, and EMPTY for the empty text."""
    merged: dict[str, int] = {}
    renumbered = [merged.setdefault(text, len(merged)) if text else EMPTY for text in texts]
    kind = narrowest(len(merged))
    if len(merged) == len(renumbered):
        return list(merged), codes.astype(kind, copy=False)
    return list(merged), looked_up(np.array([*renumbered, EMPTY], kind), codes)


def cleaned(texts: list[str], codes: NDArray[Any]) -> tuple[list[str], Codes]:
    """As `merge`, for distinct texts as they were typed, of which there may be millions."""
    tidy = list(map(clean, texts))
    if tidy != texts:
        return merge(tidy, codes)
    codes = codes.astype(narrowest(len(texts)), copy=False)
    return _without(texts, codes, [texts.index("")] if "" in texts else [])


def used(texts: list[str], codes: Codes) -> tuple[list[str], Codes]:
    """The same cells without the texts that none of them has."""
    if len(codes) == 1:
        return ([], codes) if codes[0] == EMPTY else ([texts[codes[0]]], codes * 0)
    if len(codes) < A_FEW * len(texts):  # As in one column of a wide grid.
        present, codes = np.unique(codes, return_inverse=True)
        return merge(("" if code == EMPTY else texts[code] for code in present.tolist()), codes)
    absent = np.flatnonzero(counts_of(codes[:SAMPLE_CELLS], len(texts)) == 0)
    if len(absent) <= FEW_TEXTS:  # As below a header.
        return _without(texts, codes, [at for at in absent.tolist() if not (codes == at).any()])
    if len(present := np.flatnonzero(counts_of(codes, len(texts)))) == len(texts):
        return texts, codes
    renumbered = np.full(len(texts) + 1, EMPTY, narrowest(len(present)))
    renumbered[present] = np.arange(len(present))
    return list(map(texts.__getitem__, present.tolist())), looked_up(renumbered, codes)


def _without(texts: list[str], codes: Codes, gone: list[int]) -> tuple[list[str], Codes]:
    """The same cells without a few texts. Any cell that has one of them becomes empty."""
    for at in reversed(gone):  # Arithmetic on narrow codes is far quicker than a lookup.
        codes = (codes + 1) * (codes != at) - (codes > at) - 1
        texts = texts[:at] + texts[at + 1 :]
    return texts, codes


@dataclass(frozen=True)
class Column:
    """A cell for each row."""

    texts: list[str]
    codes: Codes
    numbers: Floats | None = None
    """Where there are too many numbers to spell out, their values; NaN for the other cells."""
    categorical: bool = False
    """Declared to hold categories, so never binned."""

    @classmethod
    def of(cls, cells: Iterable[str]) -> "Column":
        seen: dict[str, int] = defaultdict(count().__next__, {"": EMPTY})
        codes = np.array([seen[cell] for cell in cells], np.int32)
        return cls(list(seen)[1:], codes)

    def cells(self, rows: Chosen = slice(None)) -> list[str]:
        cells = ["" if code == EMPTY else self.texts[code] for code in self.codes[rows].tolist()]
        if self.numbers is None:
            return cells
        numbers = self.numbers[rows].tolist()
        return [cell or label(number) for cell, number in zip(cells, numbers, strict=True)]

    def take(self, rows: Chosen) -> "Column":
        numbers = None if self.numbers is None else self.numbers[rows]
        return Column(*used(self.texts, self.codes[rows]), numbers, self.categorical)

    def relabelled(self, label_of: Callable[[str], str]) -> "Column":
        """The column with other texts. Cells whose text becomes empty are empty."""
        return Column(*merge(map(label_of, self.texts), self.codes), self.numbers)

    def as_numbers(self, decimal_comma: bool) -> Floats:
        """Each cell's number, or NaN."""
        if self.numbers is not None and not self.texts:
            return self.numbers
        typed = np.array([*(value(text, decimal_comma) for text in self.texts), np.nan])[self.codes]
        return typed if self.numbers is None else np.where(self.codes < 0, self.numbers, typed)

    def spelled(self) -> "Column":
        """The column with its numbers as texts."""
        if self.numbers is None:
            return self
        values, codes = np.unique(self.numbers, return_inverse=True)
        codes = np.where(self.codes == EMPTY, codes + len(self.texts), self.codes)
        return Column(*merge([*self.texts, *map(label, values.tolist())], codes))

    @cached_property
    def counts(self) -> Int64s:
        """How many rows have each text."""
        return counts_of(self.codes, len(self.texts))

    @cached_property
    def values(self) -> list[str]:
        """The distinct cells. If there are many, only those of rows spread over the column."""
        if self.numbers is None and len(self.texts) <= SAMPLE_ROWS:
            return self.texts
        sample = self.cells(slice(None, None, len(self.codes) // SAMPLE_ROWS + 1))
        return list(dict.fromkeys(filter(None, sample))) or self.texts[:SAMPLE_ROWS]

    def share(self, holds: Callable[[str], object]) -> float:
        """The share of `values` for which something holds."""
        return sum(bool(holds(value)) for value in self.values) / max(1, len(self.values))


NamedColumns = dict[str, Column]


class Grid(NamedTuple):
    """Rows of any length: row `r` is `codes[starts[r]:starts[r + 1]]`."""

    texts: list[str]
    starts: Int64s
    codes: Codes

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "Grid":
        """The grid of these rows, in one pass that keeps no text twice."""
        seen: dict[str, int] = defaultdict(count().__next__)
        codes, starts, checked = array("i"), array("q", [0]), 0
        for row in rows:
            codes.extend(map(seen.__getitem__, row))
            starts.append(len(codes))
            if len(codes) > checked:
                checked += SAMPLE_CELLS
                limits.check("different values", len(seen))
                limits.check_size(len(starts) - 1, len(codes))
        limits.check("different values", len(seen))
        limits.check_size(len(starts) - 1, len(codes))
        texts, merged = cleaned(list(seen), np.frombuffer(codes, np.int32))
        return cls(texts, np.frombuffer(starts, np.int64), merged)

    def column(self, position: int) -> Column:
        places = self.starts[:-1] + position
        codes = self.codes.take(places, mode="clip") if len(self.codes) else places
        return Column(*used(self.texts, np.where(places < self.starts[1:], codes, EMPTY)))

    def take(self, rows: Chosen) -> "Grid":
        if isinstance(rows, slice):
            kept = self.starts[rows.start :]
            return Grid(self.texts, kept - kept[0], self.codes[kept[0] :])
        return Grid(self.texts, *take_rows(self.starts, self.codes, rows))


@dataclass(frozen=True)
class Cells:
    """A source's cells, kept by row or by column, and all that it says about them."""

    store: Grid | list[Column]
    origin: Reading = field(default_factory=Reading)
    """The source's kind, encoding and separator."""
    names: list[str] | None = None
    """The header, once it is known that there is one."""
    lines: Int64s | None = None
    custom: str | None = None
    """The layout that is the custom of this kind of source, which counts as evidence."""
    spacers: Sequence[int] = ()
    """The lines of separators only. They are set aside until it is known if they are rows."""
    _columns: dict[int, Column] = field(default_factory=dict, init=False, compare=False)

    def __len__(self) -> int:
        if isinstance(self.store, Grid):
            return len(self.store.starts) - 1
        return len(self.store[0].codes) if self.store else 0

    @cached_property
    def widths(self) -> Int64s:
        """The number of cells in each row."""
        if isinstance(self.store, Grid):
            return np.diff(self.store.starts)
        return np.broadcast_to(np.int64(len(self.store)), len(self))

    @cached_property
    def filled_widths(self) -> Int64s:
        """The number of cells in each row, without the empty ones at its end."""
        if isinstance(self.store, Grid):
            _, starts, codes = self.store
            ends, rows = starts[1:].copy(), np.arange(len(self))
            while len(rows := rows[ends[rows] > starts[rows]]):
                rows = rows[codes[ends[rows] - 1] == EMPTY]
                ends[rows] -= 1
            return ends - starts[:-1]
        widths = np.zeros(len(self), np.int64)
        for position, column in reversed(list(enumerate(self.store, 1))):
            widths[(widths == 0) & filled(column)] = position
            if widths.all():
                break
        return widths

    def fits(self, width: int) -> Bools:
        """Whether each row has this many cells, not counting empty ones at its end."""
        fitting: Bools = self.widths == width
        return fitting if fitting.all() else (self.widths >= width) & (self.filled_widths <= width)

    @property
    def grid(self) -> Grid:
        assert isinstance(self.store, Grid)
        return self.store

    def relabelled(self, label_of: Callable[[str], str]) -> "Cells":
        """Baskets whose items have other texts."""
        texts, codes = merge(map(label_of, self.grid.texts), self.grid.codes)
        return replace(self, store=Grid(texts, self.grid.starts, codes), custom="baskets")

    def column(self, position: int) -> Column:
        if isinstance(self.store, Grid):
            if position not in self._columns:
                self._columns[position] = self.store.column(position)
            return self._columns[position]
        is_there = position < len(self.store)
        return self.store[position] if is_there else Column([], np.full(len(self), EMPTY, np.int8))

    def rows(self, rows: Int64s) -> list[list[str]]:
        """These rows, without the empty cells at their ends."""
        if isinstance(self.store, Grid):
            texts, starts, codes = self.store
            own = map(slice, starts[rows].tolist(), starts[rows + 1].tolist())
            found = [["" if c == EMPTY else texts[c] for c in codes[at].tolist()] for at in own]
        else:
            found = list(map(list, zip(*(c.cells(rows) for c in self.store), strict=True)))
        return list(map(trimmed, found))

    def row(self, row: int) -> list[str]:
        return self.rows(np.array([row]))[0]

    @cached_property
    def head(self) -> Head:
        """The first rows: enough to tell the layout, and quick to look at."""
        sizes = starts_of(self.widths[:SAMPLE_ROWS])
        enough = max(MANY_ROWS, int(np.searchsorted(sizes[:-1], SAMPLE_CELLS)))
        return Head(self.rows(np.arange(min(len(self), enough))))

    def take(self, rows: Chosen) -> "Cells":
        """The rows with these indices, or those from one on."""
        old = self.store
        store = old.take(rows) if isinstance(old, Grid) else [column.take(rows) for column in old]
        return replace(self, store=store, lines=None if self.lines is None else self.lines[rows])

    def line(self, row: int) -> int:
        """A row's line: in its file, or in a CSV file of the same cells."""
        return row + 1 + (self.names is not None) if self.lines is None else int(self.lines[row])

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"row {row} (counted from 0)" if self.lines is None else f"line {self.lines[row]}"

    def quoted(self, row: int) -> str:
        """A row's place and first cells, for a message."""
        return f"{self.place(row)} ({first_few(filter(None, self.row(row)), 4)})"


def trimmed(row: list[str]) -> list[str]:
    while row and not row[-1]:
        row.pop()
    return row


def filled(column: Column) -> Bools:
    has_text: Bools = column.codes != EMPTY
    return has_text if column.numbers is None else has_text | ~np.isnan(column.numbers)


def column_names(header: Sequence[str] | None, width: int = 0) -> list[str]:
    """A name for each column: its position if it has none, and as pandas does if it is taken."""
    copies: dict[str, int] = {}
    for position, given in enumerate([*(header or ()), *[""] * (width - len(header or ()))]):
        name = given = given or str(position)
        while name in copies:
            copies[given] += 1
            name = f"{given}.{copies[given]}"
        copies[name] = 0
    return list(copies)


def grouped_by(key: Sequence[Column], fill_down: bool = False) -> tuple[Int64s, Int64s]:
    """Each line's group or EMPTY, numbered in the order of their first lines, and those lines."""
    lines = len(key[0].codes)
    codes = np.zeros(lines, np.int64)
    for at, column in enumerate(key):
        own = column.codes.astype(np.int64)
        if column.numbers is not None:
            among = np.unique(column.numbers, return_inverse=True)[1] + len(column.texts)
            own = np.where(np.isnan(column.numbers), own, among)
        if fill_down:
            own = own[np.maximum.accumulate(np.where(own == EMPTY, 0, np.arange(lines)))]
        blank = (codes == EMPTY) | (own == EMPTY)
        codes = np.unique(codes * (own.max() + 1) + own, return_inverse=True)[1] if at else own
        codes[blank] = EMPTY
    firsts = np.full(codes.max() + 2, lines)
    firsts[codes[::-1]] = np.arange(lines)[::-1]
    firsts[EMPTY] = lines
    order = np.argsort(firsts)[: np.count_nonzero(firsts < lines)]
    ranks = np.full(len(firsts), EMPTY)
    ranks[order] = np.arange(len(order))
    return ranks[codes], firsts[order]


def cells_of_lines(numbered: Iterable[tuple[int, Sequence[str]]], origin: Reading) -> Cells:
    """The cells of a file's rows, each with its line, without the blank ones."""
    lines, spacers = array("q"), array("q")

    def rows() -> Iterable[Sequence[str]]:
        for line, row in numbered:
            if row and (row[0][:1].isalnum() or clean("".join(row))):
                lines.append(line)
                yield row
            elif len(row) > 1:
                spacers.append(line)

    return Cells(Grid.of(rows()), origin, lines=np.frombuffer(lines, np.int64), spacers=spacers)
