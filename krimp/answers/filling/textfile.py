"""A text file with its gaps filled in. Every other character stays as it was typed."""

import codecs
import io
import re
from collections import defaultdict
from itertools import accumulate

from krimp.answers.filling.filler import Filler, Filling, first_rows
from krimp.base.errors import KrimpError
from krimp.base.spelling import csv_cell
from krimp.data.reading import first_few
from krimp.reading.source import Sheet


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


def filled_file(sheet: Sheet, fillings: list[Filling], filler: Filler) -> bytes:
    assert sheet.file
    content = b"".join(sheet.file.blocks())
    encoding = codecs.lookup(sheet.database.reading.encoding or "ascii").name
    if encoding in ("utf-16", "utf-32"):  # These would be written in this machine's byte order.
        encoding += "-be" if content.startswith("\ufeff".encode(f"{encoding}-be")) else "-le"
    encoding = "utf-8" if encoding == "ascii" else encoding
    text = content.decode(encoding, "surrogateescape")
    records, pieces, done = _Records(text, sheet), [], 0
    for row, cells in sorted(_new_cells(records, sheet, fillings, filler).items()):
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


def _new_cells(
    records: _Records, sheet: Sheet, fillings: list[Filling], filler: Filler
) -> dict[int, dict[int, str]]:
    """By row and column. A value that the file has is copied from there, to be spelled alike."""
    examples: dict[str, dict[str, int]] = defaultdict(dict)
    for label, row in first_rows(sheet.database).items():
        if cell := filler.reading.cell_of(label):
            examples[cell[0]][label] = row
    places = {name: at for at, name in enumerate(sheet.names)}
    cells: dict[int, dict[int, str]] = defaultdict(dict)
    model = filler.reading
    for name, rows, values in fillings:
        column, own, texts = places[name], examples[name], dict[str | float, str]()
        usual = [records.cell(row, column) for row in list(own.values())[:5]]
        for value in set(values):
            if isinstance(value, str) and value in own:
                texts[value] = records.cell(own[value], column)
            else:
                text = (
                    model.typical(value)
                    if isinstance(value, str)
                    else filler.binned[name].text(value)
                )
                texts[value] = _spelled(text or "", name in model.numeric, usual, records.separator)
        for row, value in zip(rows.tolist(), values, strict=True):
            cells[row][column] = texts[value]
    return cells


def _spelled(value: str, is_number: bool, usual: list[str], separator: str) -> str:
    """The value, with the decimal mark and the padding that other cells of its column have."""
    marks = set("".join(usual)) & {".", ","} or ({"."} if separator == "," else set())
    if is_number and len(marks) == 1:
        value = re.sub(r"^(-?\d*)[.,](?=\d+$)", rf"\1{marks.pop()}", value)
    if (cell := csv_cell(value, separator)) != value:
        return cell
    return f" {value}" if usual and all(cell.startswith(" ") for cell in usual) else value
