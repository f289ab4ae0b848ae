"""A text file with its gaps filled in. Every other character stays as it was typed."""

import codecs
import io
import re
import shlex
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from krimp.answers.filling.filler import Filler, example_rows, fit_rules
from krimp.base.errors import KrimpError
from krimp.base.spelling import counted, csv_cell, quoted
from krimp.data.reading import first_few
from krimp.model.plaintable import PlainTable
from krimp.reading.items import database_of
from krimp.reading.numbers import is_mark
from krimp.reading.source import Sheet


class FilledFile:
    """`named` are the marks that the user gave. No other is overwritten in a category."""

    def __init__(self, sheet: Sheet, model: PlainTable | None, named: Sequence[str], **search: Any):
        reading = sheet.database.reading
        if reading.layout != "table":
            raise KrimpError(
                f"only a table has cells to fill in, but this is read as {reading.describe()}; "
                "if it is a table, pass --layout table"
            )
        if reading.source != "text":
            advice = "save this as CSV, or use krimp.KrimpImputer"
            raise KrimpError(f"fill writes into text files; {advice}")
        missing = tuple(mark for mark in reading.missing if mark in named or not is_mark(mark))
        if missing != reading.missing:
            database = database_of(sheet.body, replace(reading, missing=missing))[0]
            sheet = replace(sheet, database=database)
        if model is None:
            self._filler = Filler(fit_rules(sheet.database, **search))
        else:
            self._filler = Filler([model if model.rule_table is None else model.rule_table])
        self._sheet, self._examples = sheet, example_rows(sheet.database, self._filler.reading)
        self._fillings, self._skipped = self._filler.fillings(sheet.database)

    def content(self) -> bytes:
        assert self._sheet.file
        content = b"".join(self._sheet.file.blocks())
        encoding = codecs.lookup(self._sheet.database.reading.encoding or "ascii").name
        if encoding in ("utf-16", "utf-32"):  # These would be written in this machine's byte order.
            encoding += "-be" if content.startswith("\ufeff".encode(f"{encoding}-be")) else "-le"
        encoding = "utf-8" if encoding == "ascii" else encoding
        text = content.decode(encoding, "surrogateescape")
        records, pieces, done = _Records(text, self._sheet), [], 0
        for row, cells in sorted(self._new_cells(records).items()):
            spans = records.spans(row)
            for column in range(max(cells) + 1):
                if column >= len(spans):  # The line ends early.
                    pieces += [text[done : spans[-1][1]], records.separator, cells.get(column, "")]
                    done = spans[-1][1]
                elif column in cells:
                    pieces += [text[done : spans[column][0]], cells[column]]
                    done = spans[column][1]
        try:
            return "".join([*pieces, text[done:]]).encode(encoding, "surrogateescape")
        except UnicodeEncodeError as error:
            lacking = first_few([error.object[error.start : error.end]])
            raise KrimpError(f"{encoding} cannot hold the model's {lacking}; use UTF-8") from None

    def notes(self) -> Iterator[str]:
        """What was filled, and which gaps were left for what reason."""
        sheet, filler, reading = self._sheet, self._filler, self._sheet.database.reading
        cells = counted(sum(len(filling.rows) for filling in self._fillings), "cell")
        names = first_few(filling.column for filling in self._fillings)
        yield f"filled {cells} in {counted(len(self._fillings), 'column')}{names and ': '}{names}"
        for answer, gaps in self._skipped.items():
            left = f"left {counted(sum(gaps.values()), 'gap')} in {first_few(gaps, 3)}"
            yield f"{left}: rows with {quoted(answer)} nearly always skip these"
        marks, reasons = defaultdict(list), defaultdict(list)
        for name, examples in self._examples.items():
            for value in (label[len(name) + 1 :] for label in examples):
                if name in filler.fillable and is_mark(value):
                    marks[value].append(name)
        for mark, columns in marks.items():
            left = f"left {quoted(mark)} in {first_few(columns)}"
            yield f"{left}, as it may be a value; --missing {shlex.quote(mark)} fills it in"
        why = reading.roles | dict.fromkeys(filler.reading.kept, "mostly empty")
        why |= dict.fromkeys(filler.single_valued, "one value among blanks, as in a tick box")
        meant = {*filler.fillable, *reading.having("flag", "list", "excluded")}
        for name in sheet.names:
            if name not in meant and sheet.missing(name).any():
                reasons[why[name]].append(name)
        yield from (f"left the gaps in {first_few(own)} ({why})" for why, own in reasons.items())
        if not filler.finished:
            yield "the search was stopped early, so the values may be less accurate"

    def _new_cells(self, records: "_Records") -> dict[int, dict[int, str]]:
        """By row and column. A value that the file has is copied from it, to be spelled alike."""
        model, cells = self._filler.reading, defaultdict[int, dict[int, str]](dict)
        for name, rows, values in self._fillings:
            column, own = self._sheet.names.index(name), self._examples[name]
            texts = dict[str | float, str]()
            usual = [records.cell(row, column) for row in list(own.values())[:5]]
            for value in set(values):
                if isinstance(value, str) and value in own:
                    texts[value] = records.cell(own[value], column)
                else:
                    text = self._filler.text(name, value)
                    texts[value] = _spelled(text, name in model.numeric, usual, records.separator)
            for row, value in zip(rows.tolist(), values, strict=True):
                cells[row][column] = texts[value]
        return cells


class _Records:
    """Where the cells of a text stand, with their quotes and their padding."""

    def __init__(self, text: str, sheet: Sheet) -> None:
        reading, lines = sheet.database.reading, sheet.database.lines
        assert reading.separator and lines is not None
        # A mark of the byte order belongs to no cell, nor does the end-of-file mark of DOS.
        self.text, self.separator = text.removesuffix("\x1a"), reading.separator
        self._lines, self._width = lines.tolist(), len(reading.columns)
        self._starts = list(accumulate(map(len, io.StringIO(text, newline="")), initial=0))
        self._starts[0] = 1 if text.startswith("\ufeff") else 0
        edge, quoted = re.escape(self.separator), '"[^"]*(?:""[^"]*)*"'
        if self.separator == " ":
            self._cell = re.compile(r'[^\S\r\n]*("[^"\r\n]*"(?!\S)|\S*)([^\S\r\n]+(?=\S))?')
        else:
            self._cell = re.compile(rf"( *{quoted} *|[^{edge}\r\n]*)({edge})?")

    def spans(self, row: int) -> list[tuple[int, int]]:
        at, spans = self._starts[self._lines[row] - 1], []
        while cell := self._cell.match(self.text, at):
            spans.append(cell.span(1))
            if not cell[2]:
                break
            at = cell.end()
        if any(self.text[start:end].strip(' "') for start, end in spans[self._width :]):
            raise KrimpError(f"line {self._lines[row]} has a separator in a cell without quotes")
        return spans

    def cell(self, row: int, column: int) -> str:
        start, end = self.spans(row)[column]
        return self.text[start:end]


def _spelled(value: str, is_number: bool, usual: list[str], separator: str) -> str:
    """The value, with the decimal mark and the padding that other cells of its column have."""
    marks = set("".join(usual)) & {".", ","} or ({"."} if separator == "," else set())
    if is_number and len(marks) == 1:
        value = re.sub(r"^(-?\d*)[.,](?=\d+$)", rf"\1{marks.pop()}", value)
    if (cell := csv_cell(value, separator)) != value:
        return cell
    return f" {value}" if usual and all(cell.startswith(" ") for cell in usual) else value
