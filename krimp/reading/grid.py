"""Rows of cells, before any layout gives them a meaning."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.arrays import Bools, Int32s, Int64s, row_of_each, starts_of, take_rows
from krimp.reading.labels import clean

EMPTY = -1
SAMPLE_ROWS = 1000
SAMPLE_CELLS = 20_000


class Grid(NamedTuple):
    """Row `r` is `codes[starts[r]:starts[r + 1]]`, each an index into `texts` or EMPTY."""

    texts: list[str]
    starts: Int64s
    codes: Int32s
    lines: Int64s | None = None

    @property
    def rows(self) -> int:
        return len(self.starts) - 1

    @property
    def widths(self) -> Int64s:
        """The number of cells in each row."""
        return np.diff(self.starts)

    def filled_widths(self) -> Int64s:
        """The number of cells in each row, without the empty ones at its end."""
        filled = np.flatnonzero(self.codes != EMPTY)
        ends = np.concatenate(([0], filled + 1))[np.searchsorted(filled, self.starts[1:])]
        return np.maximum(ends - self.starts[:-1], 0)

    def fits(self, width: int) -> Bools:
        """Whether each row has this many cells, not counting separators at its end."""
        return (self.widths >= width) & (self.filled_widths() <= width)

    def positions(self) -> Int64s:
        """The column of each cell."""
        return np.arange(len(self.codes)) - self.starts[row_of_each(self.starts)]

    def row(self, row: int) -> list[str]:
        """A row's cells, without the empty ones at its end."""
        codes = self.codes[self.starts[row] : self.starts[row + 1]].tolist()
        while codes and codes[-1] == EMPTY:
            codes.pop()
        return ["" if code == EMPTY else self.texts[code] for code in codes]

    def sample(self) -> list[list[str]]:
        """The first rows: enough to tell the layout, and quick to look at."""
        enough = max(20, int(np.searchsorted(self.starts, SAMPLE_CELLS)))
        return [self.row(row) for row in range(min(self.rows, SAMPLE_ROWS, enough))]

    def take(self, rows: Int64s) -> "Grid":
        lines = None if self.lines is None else self.lines[rows]
        return Grid(self.texts, *take_rows(self.starts, self.codes, rows), lines)

    def without_first_row(self) -> "Grid":
        lines = None if self.lines is None else self.lines[1:]
        cut = self.starts[1]
        return Grid(self.texts, self.starts[1:] - cut, self.codes[cut:], lines)


def place(lines: Int64s | None, row: int) -> str:
    """Where a row is, for a message."""
    return f"row {row} (counted from 0)" if lines is None else f"line {lines[row]}"


def grid_of_rows(rows: Iterable[Sequence[str]]) -> Grid:
    """The grid of these rows, in one pass that keeps no text twice."""
    seen: dict[str, int] = defaultdict(count().__next__)
    codes, widths = array("i"), array("q")
    for row in rows:
        codes.extend(map(seen.__getitem__, row))
        widths.append(len(row))
    texts, merged = merge(map(clean, seen), np.frombuffer(codes, np.int32))
    return Grid(texts, starts_of(widths), merged)


def grid_of_lines(numbered: Iterable[tuple[int, Sequence[str]]]) -> Grid:
    """The grid of a file's rows, each with its line, without the blank ones."""
    lines = array("q")

    def rows() -> Iterable[Sequence[str]]:
        for line, row in numbered:
            lines.append(line)
            yield row

    grid = grid_of_rows(rows())._replace(lines=np.frombuffer(lines, np.int64))
    filled = np.flatnonzero(grid.filled_widths())
    return grid if len(filled) == grid.rows else grid.take(filled)


def merge(texts: Iterable[str], codes: NDArray[Any]) -> tuple[list[str], Int32s]:
    """The same cells with one code for equal texts, and EMPTY for the empty text."""
    merged: dict[str, int] = {}
    renumbered = [merged.setdefault(text, len(merged)) if text else EMPTY for text in texts]
    return list(merged), np.array([*renumbered, EMPTY], np.int32)[codes]


def used(texts: Sequence[str], codes: Int32s) -> tuple[list[str], Int32s]:
    """The same cells without the texts that none of them has."""
    present = np.zeros(len(texts) + 1, np.bool_)
    present[codes] = True
    if present[:-1].all():
        return list(texts), codes
    renumbered = np.cumsum(present, dtype=np.int32) - 1
    renumbered[EMPTY] = EMPTY
    return [texts[code] for code in np.flatnonzero(present[:-1]).tolist()], renumbered[codes]
