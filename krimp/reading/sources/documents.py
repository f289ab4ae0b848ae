"""Text that is read whole: ARFF and JSON."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.labels import clean, label
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import Cells, Column, merge
from krimp.reading.sources.files import SNIFFED, Text
from krimp.reading.sources.objects import row_cells

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = re.compile(rf"{_QUOTED}|%.*|[{{}}]|[^,\s{{}}%]+")
_ATTRIBUTE = re.compile(rf"(?i)\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\{{.*|\w+)")
_NUMERIC = ("numeric", "real", "integer")


def is_arff(head: str) -> bool:
    return "@" in head and re.search(r"(?im)^[ \t]*@relation\s", head[:SNIFFED]) is not None


def arff_cells(text: Text) -> Cells:
    lines = enumerate(_whole(text).split("\n"), 1)
    names, kinds = zip(*_attributes(lines), strict=True)
    # What a sparse row leaves out is 0, or the first of the declared values.
    unnamed = [kind[0] if isinstance(kind, list) and kind else "0" for kind in kinds]
    rows: dict[int, list[str]] = {}
    for number, line in lines:
        if values := _values(line):
            rows[number] = _arff_row(values, unnamed, number)
            limits.check_size(
                len(rows), 2 * len(rows) * len(kinds)
            )  # Each cell is a Python object.
    typed = zip(kinds, map(Column.of, zip(*rows.values(), strict=True)), strict=False)
    columns = [_arff_column(column, kind, list(rows)) for kind, column in typed]
    return Cells(columns, Reading(source="arff"), list(names))


def _bad_arff(line: int, problem: str) -> KrimpError:
    return KrimpError(f"this ARFF file cannot be read: line {line} {problem}")


def _attributes(lines: Iterator[tuple[int, str]]) -> list[tuple[str, str | list[str]]]:
    """The name of each column, with its type or its values. Takes the lines up to `@data`."""
    found: list[tuple[str, str | list[str]]] = []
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


def _arff_column(column: Column, kind: str | list[str], lines: list[int]) -> Column:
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


def json_cells(text: Text, like: Reading | None) -> Cells | None:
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
    content = io.BytesIO()
    for chunk in text.chunks():
        content.write(chunk)
        limits.check("bytes of Excel, ARFF or JSON", content.tell())
    return content.getvalue().decode()
