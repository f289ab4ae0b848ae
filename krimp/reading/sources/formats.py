"""Files that say what they are, and the choice of a reader for any file."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from krimp.base.errors import KrimpError
from krimp.base.spelling import regex
from krimp.data.labels import clean, label
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import Cells, Column, cells_of_lines, merge
from krimp.reading.request import Request
from krimp.reading.sources.delimited import Records, delimited_cells, words
from krimp.reading.sources.files import SNIFFED, ZIP, File, Text
from krimp.reading.sources.objects import row_cells

_COMMENT = regex(r"(?m)^[ \t]*[#%@].*")
_NOT_DATA = {
    r"fic(fis|ct)-": "this file holds itemsets, not data; the data is in the .db file",
    r"fic-(?![0-9.]+\s+mi:)": "of the authors' .db files, only the text of version 1.5 on is read",
    r"<\?xml|<!DOCTYPE|<html": "this is XML or HTML; save its table as CSV",
    r"[^\n,;]* -1 -2 *\n": "SPMF's sequences are not read",
    r"(([0-9]+\([01]?\.?[0-9]+\) *)+\n){2}": "SPMF's items with probabilities are not read",
    r"(?=[0-9 :.\n]*[0-9] [0-9]+:)([0-9 ]+:[0-9.]+:[0-9. ]+\n)+": "SPMF's utilities are not read",
}
# A line of the authors' files: `length: item item ... (support)`.
_COUNTED = regex(r"\s*([0-9]+):((?:\s+[0-9]{1,18})*)(?:\s+\([0-9,]+\))?\s*")
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = regex(rf"{_QUOTED}|%.*|[{{}}]|[^,\s{{}}%]+")
_ATTRIBUTE = regex(rf"(?i)\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*|\w+)")
_NUMERIC = ("numeric", "real", "integer")
# An ARFF column has a type such as "real", or a list of its values.
Kind = str | list[str]


def file_cells(file: File, request: Request) -> Cells:
    is_folder = file.path != "-" and Path(file.path).is_dir()
    start = b"" if is_folder else next(file.blocks(), b"")[:1000]
    if is_folder or (start.startswith(b"PAR1") and b"\0" in start):
        from krimp.reading.sources.parquet import parquet_cells

        return parquet_cells(
            Path(file.path) if is_folder else b"".join(file.blocks()), request.like
        )
    if start.startswith((ZIP, b"\xd0\xcf\x11\xe0")):
        from krimp.reading.sources.sheets import sheet_cells

        return sheet_cells(b"".join(file.blocks()), request)
    if request.sheet:
        raise KrimpError("only a spreadsheet has sheets")
    text = Text(file, request.encoding, request.like.encoding if request.like else None)
    cells = _declared_cells(text, request)
    cells = delimited_cells(text, request) if cells is None else cells
    return replace(cells, origin=replace(cells.origin, encoding=text.encoding))


def _declared_cells(text: Text, request: Request) -> Cells | None:
    """The cells of any format of text but CSV."""
    data = text.head[:SNIFFED]
    if re.match(r"\s*fic-[0-9.]+\s+mi:", data):
        return _db_cells(text)
    if "@" in data and re.search(r"(?im)^[ \t]*@relation\s", data):
        return _arff_cells(text)
    if any(mark in data for mark in "#%@"):
        data = _COMMENT.sub("", text.head)
        if re.fullmatch(r"[0-9 \t\n]*", data) and (data.strip() or "@ITEM" in text.head):
            return _spmf_cells(text)
    if request.separator:
        return None
    for pattern, problem in _NOT_DATA.items():
        if re.match(pattern, data.lstrip()[: SNIFFED // 10]):
            raise KrimpError(problem)
    if text.head.startswith(("@ITEM=", "@CONVERTED_FROM")):
        raise KrimpError("of SPMF's formats, only lines of item numbers are read")
    return _json_cells(text, request.like)


def _spmf_cells(text: Text) -> Cells:
    """Lines of item numbers among comments, under the names of the `@ITEM` lines."""
    named = (re.findall(rb"(?m)^[ \t]*@ITEM=([0-9]+)=(.*\S)", chunk) for chunk in text.chunks())
    names = {number.decode(): clean(name.decode()) for some in named for number, name in some}
    lines = ("" if _COMMENT.match(line) else line for line in text.lines())
    cells = cells_of_lines(words(lines), Reading(source="spmf", names=names))
    return cells.relabelled(lambda item: names.get(item, item))


def _db_cells(text: Text) -> Cells:
    """The rows of a `.db` file, under their original labels."""
    head = dict(re.findall(r"(?m)^[ \t]*([a-z]{2}):(.*)", text.head))
    if re.search(r"\b(b|c|tid)\?=1", head.get("mi", "")):
        raise KrimpError(".db files with weighted rows, row classes or row ids are not supported")
    numbering = head.get("it", "").split()
    if len(set(numbering)) < len(numbering):
        raise KrimpError("its `it:` line has an item twice")
    return _numbered_cells(text, "nR", numbering, "the `it:` line")


def isc_cells(text: Text, numbering: Sequence[str]) -> Cells:
    """The itemsets of an `.isc` file, under the labels of the `.db` file they were mined from."""
    if not re.match(r"\s*ficfis-[0-9.]+\s+mi:", text.head):
        raise KrimpError("of the authors' .isc files, only the text of version 1.3 on is read")
    if not numbering:
        raise KrimpError(
            "the items of an .isc file are numbered by the .db file that it was mined from, "
            "so the data must be that .db file"
        )
    return _numbered_cells(text, "numSets", numbering, "the .db file")


def _numbered_cells(text: Text, count_key: str, numbering: Sequence[str], origin: str) -> Cells:
    """The rows of the authors' files. Without a numbering, each number is its own label."""
    cells = cells_of_lines(_counted_lines(text, count_key), Reading())
    if not numbering:
        limits.check("different items", count := max(map(int, cells.grid.texts), default=0) + 1)
        numbering = list(map(str, range(count)))
    if unknown := [number for number in cells.grid.texts if int(number) >= len(numbering)]:
        raise KrimpError(f"{origin} has no item for the numbers {first_few(unknown)}")
    cells = replace(cells, origin=Reading(source="db", numbering=tuple(numbering)))
    return cells.relabelled(lambda number: numbering[int(number)])


def _counted_lines(text: Text, count_key: str) -> Records:
    rows = 0
    for number, line in enumerate(text.lines(), 1):
        found = _COUNTED.fullmatch(line)
        if found and found[1] == str(len(items := found[2].split())):
            rows += 1
            yield number, items
        elif not re.match(r"\s*($|([a-z]{2}:|fic(fis)?-[0-9.]+)\s)", line):
            raise KrimpError(f"line {number} is not a length, a colon and that many item numbers")
    promised = re.search(rf"\b{count_key}=([0-9]{{1,18}})", text.head)
    if promised and (count := int(promised[1])) != rows:
        raise KrimpError(f"its head promises {count:,} rows but it has {rows:,}; is it cut off?")


def _arff_cells(text: Text) -> Cells:
    lines = enumerate(_whole(text).split("\n"), 1)
    names, kinds = zip(*_attributes(lines), strict=True)
    # What a sparse row leaves out is 0, or the first of the declared values.
    unnamed = [kind[0] if isinstance(kind, list) and kind else "0" for kind in kinds]
    rows: dict[int, list[str]] = {}
    for number, line in lines:
        if values := _values(line):
            rows[number] = _arff_row(values, unnamed, number)
            limits.check_size(len(rows), 2 * len(rows) * len(kinds))  # Python's cells are large.
    typed = zip(kinds, map(Column.of, zip(*rows.values(), strict=True)), strict=False)
    columns = [_arff_column(column, kind, list(rows)) for kind, column in typed]
    return Cells(columns, Reading(source="arff"), list(names))


def _bad_arff(line: int, problem: str) -> KrimpError:
    return KrimpError(f"this ARFF file cannot be read: line {line} {problem}")


def _attributes(lines: Iterator[tuple[int, str]]) -> list[tuple[str, Kind]]:
    """The name of each column, with its type or its values. Takes the lines up to `@data`."""
    found: list[tuple[str, Kind]] = []
    for number, line in lines:
        declared = _ATTRIBUTE.match(line)
        if declared and declared[2].startswith("{"):
            found.append((_unquoted(declared[1]), _values(declared[2])[1:-1]))
        elif declared and declared[2].lower() in (*_NUMERIC, "string", "date"):
            found.append((_unquoted(declared[1]), declared[2].lower()))
        elif found and line.strip().lower().startswith("@data"):
            return found
        elif line.lstrip().lower().startswith(("@attribute", "@data")):
            raise _bad_arff(number, "declares no column of numbers, texts, dates or listed values")
    raise KrimpError("this ARFF file cannot be read: it has no line @data")


def _values(line: str) -> list[str]:
    """A line's values with their quotes, and its braces, but not the remark at its end."""
    values = _VALUE.findall(line)
    return values[:-1] if values and values[-1].startswith("%") else values


def _unquoted(value: str) -> str:
    if value[0] not in "'\"":
        return clean(value)
    return clean(re.sub(r"\\(.)", lambda m: {"n": "\n", "t": "\t"}.get(m[1], m[1]), value[1:-1]))


def _arff_row(values: list[str], unnamed: list[str], line: int) -> list[str]:
    if values[-3:-2] == ["{"] and len(values) > 3:
        raise _bad_arff(line, "gives its row a weight, and weights are not read")
    if values[0] == "{":
        row = unnamed.copy()
        try:
            for place, value in zip(values[1:-1:2], values[2:-1:2], strict=True):
                row[int(place)] = value
        except (ValueError, IndexError):
            raise _bad_arff(line, "is not pairs of a column's number and a value") from None
        return row
    if len(values) != len(unnamed):
        raise _bad_arff(line, f"has {len(values)} values, but there are {len(unnamed)} columns")
    return values


def _arff_column(column: Column, kind: Kind, lines: list[int]) -> Column:
    declared = set(map(_unquoted, kind)) if isinstance(kind, list) else None
    texts = ["" if text == "?" else _unquoted(text) for text in column.texts]
    for code, text in enumerate(texts):
        try:
            texts[code] = label(float(text)) if text and kind in _NUMERIC else text
            if text and declared is not None and text not in declared:
                raise ValueError
        except ValueError:
            line = lines[int(np.argmax(column.codes == code))]
            raise _bad_arff(line, f"has {first_few([text])}, unlike its column's type") from None
    return Column(*merge(texts, column.codes), categorical=declared is not None)


def _json_cells(text: Text, like: Reading | None) -> Cells | None:
    """A JSON list of rows, or a row on each line; None if the text is not JSON."""
    if re.match(r"\s*\[\s*[\[{]", text.head):
        rows, lines = _loaded(_json(text).rstrip(), 1), None
    elif re.match(r'(\s*\{\s*\})*\s*\{\s*"[^"]*"\s*:|\s*\[\s*"[^\n]*\]\s*\n', text.head):
        numbered = {n: line for n, line in enumerate(_json(text).split("\n"), 1) if line.strip()}
        try:
            rows, lines = list(map(_loaded, numbered.values(), numbered)), np.array(list(numbered))
        except KrimpError:
            if text.head.lstrip()[0] == "[":
                return None  # Printed lists, which need not be JSON.
            raise
        only = rows[0].values() if len(rows) == 1 and isinstance(rows[0], dict) else ()
        if not like and any(isinstance(value, list | dict) for value in only):
            raise KrimpError("this JSON is one object, not a list of rows or a row on each line")
    else:
        return None
    return replace(row_cells(rows, like), origin=Reading(source="json"), lines=lines)


def _json(text: Text) -> str:
    content = _whole(text)
    limits.check("lists and objects of JSON", content.count("[") + content.count("{"))
    return content


def _loaded(content: str, first_line: int) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        line = first_line - 1 + getattr(error, "lineno", 1)
        raise KrimpError(f"line {line} is not valid in a JSON list, or in JSON lines") from None


def _whole(text: Text) -> str:
    content = bytearray()
    for chunk in text.chunks():
        content += chunk
        limits.check("bytes of Excel, ARFF or JSON", len(content))
    return content.decode()
