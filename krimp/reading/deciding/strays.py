"""The lines that are not data: titles, headers, spacers and totals."""

import re
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, zip_longest

import numpy as np

from krimp.base.arrays import Int64s
from krimp.base.errors import KrimpError
from krimp.base.spelling import regex
from krimp.data.reading import Reading
from krimp.reading import limits
from krimp.reading.cells import EMPTY, SAMPLE_CELLS, Cells, Column, filled
from krimp.reading.deciding.signs import are_distinct
from krimp.reading.head import Head, holds_numbers
from krimp.reading.numbers import is_mark, is_number, is_set, is_word
from krimp.reading.request import BASKETS, HEADER, Options, Request, Unclear
from krimp.reading.thresholds import CLEAR_MAJORITY, ENOUGH_ROWS, MANY_ROWS, NEARLY_ALL

MAX_TITLE_ROWS = 20
MAX_OFFERED_LINES = 100
# Units, questions and the like take up at most this many lines below a header.
MAX_FURTHER_HEADERS = 3
_IMPORT_ID = regex(r"""\{["']ImportId["']:""")
_RESPONSES = {"Response", "Open-Ended Response"}
_TOTAL = r"(?i)((grand |sub)?totals?|summe|gesamt|sum):?"


def without_skipped(cells: Cells, request: Request) -> Cells:
    """The cells without the lines to skip, and without any that the model's data had too."""
    if survey := _lines_of_qualtrics(cells, request.like):
        request = request.plus({"skip_line": survey})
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
    skipped, rows = dict.fromkeys(map(str, request.skip_line), 0), cells.head
    for row in np.flatnonzero(skip[:MAX_TITLE_ROWS]).tolist():
        if rows.below(row + MAX_FURTHER_HEADERS).values.isdisjoint(rows[row]):
            skipped[str(lines[row])] = _checksum(rows[row])
    return replace(cells.take(np.flatnonzero(~skip)), origin=replace(cells.origin, skipped=skipped))


def _lines_of_qualtrics(cells: Cells, like: Reading | None) -> list[int]:
    """Below a file's header, Qualtrics writes a line of questions and a line of its own ids."""
    if cells.lines is None or cells.names is not None or (like and like.version < 3):
        return []
    for at, row in enumerate(cells.head[1:MAX_FURTHER_HEADERS], 1):
        if 2 * sum(bool(_IMPORT_ID.match(cell)) for cell in row) > len(row):
            return list(map(cells.line, range(1, at + 1)))
    return []


def below_header(cells: Cells, like: Reading | None = None) -> Cells:
    """The other rows, under the names in the first."""
    names = cells.row(0)
    lines = 2 if has_survey_header(cells) and not (like and like.version == 1) else 1
    if len(cells) <= lines:
        raise KrimpError("there are no rows below the header")
    if lines == 2:
        # A question stands above the first of its parts only.
        pairs, names, asked = zip_longest(names, cells.row(1), fillvalue=""), [], ""
        for name, part in pairs:
            asked = name or asked
            names.append(asked if part in _RESPONSES else f"{asked} {part}".strip())
    body = cells.take(slice(lines, None))
    if len(names) < cells.widths[0]:  # Last columns without a name, or separators at the end.
        names += [""] * (min(cells.widths[0], body.filled_widths.max()) - len(names))
    is_wider = len(body) > 1 and (body.widths == len(names) + 1).all() and body.row(0)[len(names) :]
    if is_wider and len(body.column(0).spelled().texts) == len(body):
        names = ["", *names]  # R writes no name above its row names.
    return replace(body, names=names)


def has_survey_header(cells: Cells) -> bool:
    """SurveyMonkey writes a question once, and below it "Response" or each of its parts."""
    if cells.lines is None or len(cells) < 2:
        return False
    first, second, *rest = cells.head[:MANY_ROWS]
    found = _RESPONSES.intersection(second)
    return len(second) > 1 and bool(found) and found.isdisjoint(chain(first, *rest))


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
    limits.check_size(len(cells) + len(empty), (len(cells) + len(empty)) * width)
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
    return are_ticks or bool(np.mean([filled(column).mean() for column in columns]) < NEARLY_ALL)


def _checksum(row: Sequence[str]) -> int:
    return zlib.crc32(re.sub(r'[\s",;|]', "", "".join(row)).encode(errors="replace"))


def skipping(cells: Cells, rows: Sequence[int]) -> list[Options]:
    """The choice to skip these rows, if they are few."""
    return [{"skip_line": tuple(map(cells.line, rows))}] if len(rows) <= MAX_OFFERED_LINES else []


def doubt_about(cells: Cells, rows: Sequence[int], problem: str, *others: Options) -> Unclear:
    """A refusal that shows the first of these rows, and offers to skip them all."""
    return Unclear(f"{cells.quoted(rows[0])} {problem}", *skipping(cells, rows), *others)


def check_no_title(cells: Cells) -> None:
    """Refuse short lines above a header."""
    rows = cells.head
    sizes = np.array([(len(row), sum(map(bool, row))) for row in rows[: MAX_TITLE_ROWS + 1]])
    (widths, counts), most = sizes.T, sizes[:, 1].max()
    top = int(np.argmax((widths >= most) & (counts >= CLEAR_MAJORITY * most)))
    names, body = rows[top], rows.below(top + 1)
    # pandas and R leave the first name blank, which is no sign of a title.
    if top == 0 or len(body) < 2 or (top == 1 and all(rows[0][1:]) and len(rows[0]) == len(names)):
        return
    if cells.fits(len(names))[top:].mean() < NEARLY_ALL or rows.below(top).are_padded():
        return
    is_apart = body.values.isdisjoint(chain(*rows[:top]))
    if is_apart and body.is_header(names) and not body.are_slots():
        problem = f"looks like a title above the header on {cells.place(top)}"
        raise doubt_about(cells, range(top), problem, HEADER, BASKETS)


def check_no_title_above_baskets(cells: Cells) -> None:
    rows = cells.head
    if len(rows) < 3 or cells.lines is None or not is_word(rows[0][0] if rows[0] else ""):
        return
    top = _end_of_title(cells.lines[: len(rows)])
    is_set_off, top = top > 0, max(top, 1)
    below = Counter(cell for row in rows[top:] for cell in row)
    if not Head(rows[:top]).values.isdisjoint(below):
        return
    is_comment = re.match("#( |$)|```", rows[0][0])
    others_recur = all(max(map(below.__getitem__, row), default=2) > 1 for row in rows[top:])
    is_lone = len(rows[0]) == 1 and len(rows) > ENOUGH_ROWS and others_recur
    if is_set_off or is_comment or is_lone or all(map(str.isdigit, filter(None, below))):
        problem = "looks like a title or a header, not like a basket"
        raise doubt_about(cells, range(top), problem, BASKETS)


def _end_of_title(lines: Int64s) -> int:
    """The number of rows that blank lines set off from all others, or 0."""
    gaps = (np.flatnonzero(np.diff(lines) > 1) + 1).tolist()
    return gaps[-1] if 0 < len(gaps) < 3 and gaps[-1] <= min(MAX_TITLE_ROWS, len(lines) // 2) else 0


def doubts_below_header(cells: Cells, request: Request) -> Iterator[Unclear]:
    """Copies of the header, which joining files leaves, second headers and totals."""
    if copies := _copies_of_header(cells, cells.names or []):
        yield Unclear(f"{cells.place(copies[0])} repeats the header", *skipping(cells, copies))
    if len(cells) < 4:
        return
    # An index has no name, and numbers a second header like any other row.
    rows = Head(row[1:] for row in cells.head) if cells.names and not cells.names[0] else cells.head
    odd = {
        "looks like units or a second header": range(_second_header(rows)),
        "looks like totals or a note": [len(cells) - 1] if _ends_in_totals(cells) else [],
    }
    for problem in filter(odd.get, odd):
        doubt = doubt_about(cells, odd[problem], problem, {"layout": request.wanted or "table"})
        doubt.is_weak = bool(request.layout)  # A layout says what every line holds.
        yield doubt


def _copies_of_header(cells: Cells, names: list[str]) -> list[int]:
    are_words = len(names) > 1 and all(map(is_word, filter(None, names)))
    if not are_words or names[-1] not in (column := cells.column(len(names) - 1)).texts:
        return []
    alike = np.flatnonzero(column.codes == column.texts.index(names[-1]))
    pairs = zip(alike.tolist(), cells.rows(alike[:SAMPLE_CELLS]), strict=False)
    return [at for at, row in pairs if row == names]


def _ends_in_totals(cells: Cells) -> bool:
    last, others = cells.row(len(cells) - 1), cells.head[:-1]
    start = next(filter(None, last), "")
    is_note = len(last) == 1 and re.search(r"[^\W\d] ", start) and min(map(len, others)) > 1
    return bool(is_note or re.fullmatch(_TOTAL, start)) and start not in chain(*others)


def _second_header(rows: Head) -> int:
    """How many of the first rows have only words that the columns below them never have."""
    most = max(0, min(MAX_FURTHER_HEADERS, len(rows) - 3))
    for at, row in enumerate(rows[:most]):
        below = rows.below(max(at + 1, min(most, len(rows) - ENOUGH_ROWS))).columns
        if not _is_unlike([each for each in zip(row, below, strict=False) if each[0]], at > 0):
            return at
    return most


def _is_unlike(cells: list[tuple[str, tuple[str, ...]]], follows_another: bool) -> bool:
    """Whether cells are words above numbers, or new words above columns of categories."""
    if not cells or any(cell in column or is_number(cell) for cell, column in cells):
        return False
    if any(not is_mark(cell) and holds_numbers(column) for cell, column in cells):
        return True
    odd = [cell for cell, column in cells if 2 * len(set(column)) <= len(column)]
    return len(odd) > 3 or len(set(odd)) < len(odd) or (follows_another and bool(odd))
