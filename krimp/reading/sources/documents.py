"""Files that a library reads whole: spreadsheets, ARFF and JSON."""

import io
import json
import re
from dataclasses import replace
from typing import Any

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.labels import clean, label
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import Cells, Column, cells_of_lines, check_size
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.files import Text
from krimp.reading.sources.objects import row_cells

_WHOLE = "bytes of Excel, ARFF or JSON"
# Weka takes any spacing in a declaration, comments, ranges and dates; the library does not.
_DECLARATIONS = {
    r"@relation.*": "@relation x",
    r"(@attribute[^{\n]*)(\{.*\})[^}\n]*$": r"\1 \2",
    r"(@attribute\s+('.*'|\S+)\s+)(date|string)\b.*": r"\1string",
    r"(@attribute\s+('.*'|\S+)\s+)(integer|real|numeric)\b.*": r"\1real",
    r"(@\w+)\t": r"\1 ",
}


def sheet_cells(content: bytes, request: Request) -> Cells:
    from python_calamine import CalamineError, CalamineWorkbook

    limits.check(_WHOLE, len(content))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names, earlier = book.sheet_names, request.like and request.like.sheet
        name = str(request.sheet) if request.sheet else earlier if earlier in names else None
        if name is not None and name not in names:
            raise KrimpError(f"there is no sheet {name!r} among {first_few(names)}")
        chosen = [str(name)] if name else names
        sheets = {n: book.get_sheet_by_name(n, load_merged_cells=False) for n in chosen}
        sheets = {n: sheet for n, sheet in sheets.items() if sheet.height}
        if len(sheets) > 1:
            raise Unclear(f"it has the sheets {first_few(sheets)}", *({"sheet": n} for n in sheets))
        if not sheets:
            raise KrimpError("there are no rows: the sheet is empty")
        [(name, sheet)] = sheets.items()
        check_size(sheet.height, sheet.height * sheet.width)
        rows = enumerate(sheet.to_python(), (sheet.start or (0, 0))[0] + 1)
    except CalamineError as error:
        raise KrimpError(f"this is not a spreadsheet that can be read ({error})") from None
    origin = Reading(source="excel", sheet=name)
    return cells_of_lines(((line, list(map(label, row))) for line, row in rows), origin)


def is_arff(head: str) -> bool:
    return re.search(r"(?im)^\s?@relation\s", head[:100_000]) is not None


def arff_cells(text: Text) -> Cells:
    import arff

    content = _whole(text)
    for pattern, plain in _DECLARATIONS.items():
        content = re.sub(f"(?im)^{pattern}", plain, content)
    lines = content.count("\n")  # Sparse rows come back whole, as Python objects.
    check_size(lines, 2 * lines * len(re.findall(r"(?im)^@attribute", content)))
    try:
        found = arff.loads(content)
    except (arff.ArffException, ValueError, IndexError, OverflowError) as error:
        raise KrimpError(f"this ARFF file cannot be read: {error}") from None
    typed = zip(found["attributes"], zip(*found["data"], strict=True), strict=False)
    columns = [
        replace(Column.of(map(label, cells)), categorical=isinstance(kind, list))
        for (_, kind), cells in typed
    ]
    names = [clean(name) for name, _ in found["attributes"]]
    return Cells(columns, Reading(source="arff"), names)


def json_cells(text: Text, like: Reading | None) -> Cells | None:
    """A JSON list of rows, or a row on each line; None if the text is not JSON."""
    if not re.match(r'\s*(\[|\{\s*"[^"]*"\s*:)', text.head):
        return None
    rows: Any = []
    lines: list[int] = []
    is_nested = re.match(r"\s*\[\s*[\[{]", text.head)
    if not (is_nested or re.match(r'\s*(\{|\[\s*"[^\n]*\]\s*\n)', text.head)):
        return None  # Printed lists, which need not be JSON.
    content = _whole(text)
    try:
        for line, record in enumerate([content.rstrip()] if is_nested else content.split("\n"), 1):
            if record.strip():
                lines.append(line)
                rows.append(json.loads(record))
    except (ValueError, RecursionError) as error:
        if not is_nested and content.lstrip()[0] == "[":
            return None
        line = getattr(error, "lineno", 1) if is_nested else lines[-1]
        raise KrimpError(f"line {line} is not valid in a JSON list, or in JSON lines") from None
    only = rows[0].values() if len(rows) == 1 and isinstance(rows[0], dict) else ()
    if not like and any(isinstance(value, list | dict) for value in only):
        raise KrimpError("this JSON is one object, not a list of rows or a row on each line")
    cells = row_cells(rows[0] if is_nested else rows, like)
    return replace(
        cells, origin=Reading(source="json"), lines=None if is_nested else np.array(lines)
    )


def _whole(text: Text) -> str:
    content = io.BytesIO()
    for chunk in text.chunks():
        content.write(chunk)
        limits.check(_WHOLE, content.tell())
    return content.getvalue().decode()
