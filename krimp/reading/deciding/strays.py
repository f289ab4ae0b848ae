"""Lines that people put around their data: titles, second headers, spacers and totals."""

import re
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.reading import first_few
from krimp.reading.cells import EMPTY, Cells, Column, TextRows, check_size, filled
from krimp.reading.deciding import shapes
from krimp.reading.deciding.roles import are_distinct
from krimp.reading.deciding.shapes import ENOUGH_ROWS, values_of
from krimp.reading.numbers import is_mark, is_number, is_set, is_word
from krimp.reading.request import BASKETS, Options, Request, Unclear

MAX_TITLE_ROWS = 20
MAX_OFFERED_LINES = 100
_TOTAL = r"(?i)((grand |sub)?totals?|summe|gesamt|sum):?"


def without_skipped(cells: Cells, request: Request) -> Cells:
    """The cells without the lines to skip, and without any that the model's data had too."""
    earlier = set(request.like.skipped.values()) - {0} if request.like else set()
    if not (request.skip_line or earlier) or not len(cells):
        return cells
    lines = np.arange(len(cells)) + cells.line(0) if cells.lines is None else cells.lines
    if max(request.skip_line, default=0) > lines[-1]:
        raise KrimpError(f"there is no line {max(request.skip_line)} to skip")
    skip = np.isin(lines, request.skip_line)
    for row in range(min(len(cells), MAX_TITLE_ROWS) if earlier else 0):
        skip[row] |= _checksum(cells.row(row)) in earlier
    # Only what stood above the data can be known again; a skipped line of data may come as data.
    top = [row for row in np.flatnonzero(skip).tolist() if _is_above_data(cells, row)]
    skipped = dict.fromkeys(map(str, request.skip_line), 0)
    skipped |= {str(lines[row]): _checksum(cells.row(row)) for row in top}
    return replace(cells.take(np.flatnonzero(~skip)), origin=replace(cells.origin, skipped=skipped))


def with_empty_rows(cells: Cells, width: int, request: Request) -> Cells:
    """The cells with the lines of separators between their rows, if those may well be rows too."""
    is_version_1 = request.like and request.like.version == 1
    if cells.lines is None or not cells.spacers or is_version_1:
        return cells
    empty = np.setdiff1d(cells.spacers, request.skip_line).astype(np.int64)
    empty = empty[(cells.lines[0] < empty) & (empty < cells.lines[-1])]
    columns = [cells.column(at) for at in range(width)] if len(empty) else []
    if not _may_be_empty([column for column in columns if filled(column).any()]):
        return cells
    check_size(len(cells) + len(empty), (len(cells) + len(empty)) * width)
    places = np.searchsorted(cells.lines, empty)
    for at, column in enumerate(columns):
        numbers = None if column.numbers is None else np.insert(column.numbers, places, np.nan)
        columns[at] = Column(column.texts, np.insert(column.codes, places, EMPTY), numbers)
    return replace(cells, store=columns, lines=np.insert(cells.lines, places, empty))


def _may_be_empty(columns: list[Column]) -> bool:
    """Whether a row may have no value: among ticks or many blanks, unless each row has an id."""
    if not columns or any(len(c.codes) >= ENOUGH_ROWS and are_distinct(c) for c in columns):
        return False
    are_ticks = all(len(column.values) == 1 and is_set(column.values[0]) for column in columns)
    return are_ticks or bool(np.mean([filled(column).mean() for column in columns]) < 0.9)


def _checksum(row: Sequence[str]) -> int:
    return zlib.crc32(re.sub(r'[\s",;|]', "", "".join(row)).encode(errors="replace"))


def _is_above_data(cells: Cells, row: int) -> bool:
    rows = cells.head
    return row < min(len(rows), MAX_TITLE_ROWS) and values_of([rows[row]]).isdisjoint(
        values_of(rows[row + 3 :])
    )


def skipping(cells: Cells, rows: Sequence[int]) -> list[Options]:
    """The choice to skip these rows, if they are few."""
    return [{"skip_line": tuple(map(cells.line, rows))}] if len(rows) <= MAX_OFFERED_LINES else []


def question(cells: Cells, rows: Sequence[int], problem: str, *others: Options) -> Unclear:
    """A refusal that shows the first of these rows, and offers to skip them all."""
    return Unclear(f"{quoted(cells, rows[0])} {problem}", *skipping(cells, rows), *others)


def quoted(cells: Cells, row: int) -> str:
    """A row's place and first cells, for a message."""
    return f"{cells.place(row)} ({first_few(filter(None, cells.row(row)), 4)})"


def check_no_title(cells: Cells) -> None:
    """Refuse short lines above a header."""
    rows = cells.head
    sizes = [sum(map(bool, row)) for row in rows[: MAX_TITLE_ROWS + 1]]
    is_short = [
        len(row) < max(sizes) or size < 0.6 * max(sizes)
        for row, size in zip(rows, sizes, strict=False)
    ]
    top = is_short.index(False)
    names, body = rows[top], rows[top + 1 :]
    # pandas and R leave the first name blank, which is no sign of a title.
    if top == 0 or len(body) < 2 or (top == 1 and all(rows[0][1:]) and len(rows[0]) == len(names)):
        return
    if cells.fits(len(names))[top:].mean() < 0.9 or shapes.is_padded(rows[top:]):
        return
    is_apart = values_of(rows[:top]).isdisjoint(values_of(body))
    if is_apart and shapes.is_header(names, body) and not shapes.are_slots(body):
        problem = f"looks like a title above the header on {cells.place(top)}"
        raise question(cells, range(top), problem, {"header": True}, BASKETS)


def check_no_title_above_baskets(cells: Cells) -> None:
    rows = cells.head
    if len(rows) < 3 or cells.lines is None or not is_word(rows[0][0] if rows[0] else ""):
        return
    gaps = (np.flatnonzero(np.diff(cells.lines[: len(rows)]) > 1) + 1).tolist()
    is_set_off = 0 < len(gaps) < 3 and gaps[-1] <= min(MAX_TITLE_ROWS, len(rows) // 2)
    top = gaps[-1] if is_set_off else 1
    below = Counter(cell for row in rows[top:] for cell in row)
    if not values_of(rows[:top]).isdisjoint(below):
        return
    is_comment = re.match("#( |$)|```", rows[0][0])
    others_recur = all(max(map(below.__getitem__, row), default=2) > 1 for row in rows[top:])
    is_lone = len(rows[0]) == 1 and len(rows) > ENOUGH_ROWS and others_recur
    if is_set_off or is_comment or is_lone or all(map(str.isdigit, filter(None, below))):
        problem = "looks like a title or a header, not like a basket"
        raise question(cells, range(top), problem, BASKETS)


def check_below_header(cells: Cells, request: Request) -> None:
    """Refuse copies of the header, which joining files leaves, second headers and totals."""
    names = cells.names or []
    if len(names) > 1 and all(is_word(name) for name in names if name):
        column = cells.column(len(names) - 1)
        if names[-1] in column.texts:
            alike = np.flatnonzero(column.codes == column.texts.index(names[-1]))
            pairs = zip(alike.tolist(), cells.rows(alike[:10_000]), strict=False)
            if copies := [at for at, row in pairs if row == names]:
                raise Unclear(
                    f"{cells.place(copies[0])} repeats the header", *skipping(cells, copies)
                )
    if request.layout or len(cells) < 4:
        return
    keep = {"layout": request.wanted or "table"}
    if second := _second_header(cells.head):
        raise question(cells, range(second), "looks like units or a second header", keep)
    last = cells.row(len(cells) - 1)
    start = next(filter(None, last), "")
    is_note = (
        len(last) == 1
        and bool(re.search(r"[^\W\d] ", start))
        and all(len(row) > 1 for row in cells.head[:-1])
    )
    if (is_note or re.fullmatch(_TOTAL, start)) and start not in values_of(cells.head[:-1]):
        raise question(cells, [len(cells) - 1], "looks like totals or a note", keep)


def _second_header(rows: TextRows) -> int:
    """How many of the first rows have only words that the columns below them never have."""
    for at, row in enumerate(rows[: min(3, len(rows) - 3)]):
        below = shapes.columns_of(rows[max(at + 1, min(3, len(rows) - ENOUGH_ROWS)) :])
        cells = [(cell, column) for cell, column in zip(row, below, strict=False) if cell]
        if not cells or any(cell in column or is_number(cell) for cell, column in cells):
            return at
        if any(not is_mark(cell) and shapes.holds_numbers(column) for cell, column in cells):
            continue
        odd = [cell for cell, column in cells if 2 * len(set(column)) <= len(column)]
        if not (len(odd) > 3 or len(set(odd)) < len(odd) or (at and odd)):
            return at
    return max(0, min(3, len(rows) - 3))
