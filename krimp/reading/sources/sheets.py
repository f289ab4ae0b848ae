"""A spreadsheet's cells, as the sheet shows them."""

import io
import re
import zipfile
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any

import python_calamine as calamine

from krimp.base.errors import KrimpError
from krimp.data.labels import label
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import SAMPLE_CELLS, Cells, cells_of_lines
from krimp.reading.request import Request, Unclear

# What calamine does not tell: a format such as 00000, and a formula that has no stored value.
_ZEROS = re.compile(rb'formatCode="0[-0\\]*0"')
_NO_VALUE = re.compile(rb'<f(?<!t="str"><f)[ >][^<]*(</f>)?(<v ?/>|<v></v>)?</c>')


def sheet_cells(content: bytes, request: Request) -> Cells:
    limits.check("bytes of Excel, ARFF or JSON", len(content))
    as_shown = not request.like or request.like.version > 2
    try:
        sheet = _chosen(calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)), request)
        limits.check_size(sheet.height, sheet.height * sheet.width)
        rows: list[list[Any]] = sheet.to_python(preserve_errors=as_shown)
    except calamine.CalamineError as error:
        raise KrimpError(f"this is not a spreadsheet that can be read ({error})") from None
    top, left = sheet.start
    if as_shown and _needs_formats(content, any("" in row for row in rows)):
        _apply_formats(content, sheet.name, rows, top, left)
    with suppress(calamine.CalamineError):  # OpenDocument does not tell which cells are merged.
        for (first, at), (last, _) in sheet.merged_cell_ranges if as_shown else ():
            is_filled = first >= top and 0 <= at - left < sheet.width
            for row in rows[first - top + 1 : last - top + 1] if is_filled else ():
                row[at - left] = rows[first - top][at - left]
    text_of = _shown if as_shown else label
    spell: dict[type, Any] = {float: lru_cache(SAMPLE_CELLS)(text_of)}  # Most numbers recur.
    labels = ([c if type(c) is str else spell.get(type(c), text_of)(c) for c in r] for r in rows)
    return cells_of_lines(enumerate(labels, top + 1), Reading(source="excel", sheet=sheet.name))


def _chosen(book: Any, request: Request) -> Any:
    """The sheet that is asked for, or the model's, or the only one that shows any cells."""
    earlier = request.like and request.like.sheet
    name = str(request.sheet) if request.sheet else earlier if earlier in book.sheet_names else None
    if name is not None and name not in book.sheet_names:
        raise KrimpError(f"there is no sheet {name!r} among {first_few(book.sheet_names)}")
    shown = calamine.SheetVisibleEnum.Visible
    visible = (sheet.name for sheet in book.sheets_metadata if sheet.visible == shown)
    loaded = (_loaded(book, each) for each in ([name] if name else visible))
    sheets = {sheet.name: sheet for sheet in loaded if sheet.height}
    if len(sheets) > 1:
        raise Unclear(f"it has the sheets {first_few(sheets)}", *({"sheet": n} for n in sheets))
    if not sheets:
        raise KrimpError("there are no rows: the sheet is empty")
    return sheets.popitem()[1]


def _loaded(book: Any, name: str) -> Any:
    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except calamine.MergedCellsNotSupported:  # In OpenDocument.
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _shown(value: object) -> str:
    if isinstance(value, float) and not value.is_integer():
        return label(float(f"{value:.15g}"))  # A sheet shows 15 digits.
    return value.value if isinstance(value, calamine.CellError) else label(value)


def _needs_formats(content: bytes, has_blanks: bool) -> bool:
    """Whether the slow second look at an .xlsx file can find anything."""
    if not content.startswith(b"PK"):
        return False
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        names = archive.namelist()
        sheets = (n for n in names if has_blanks and re.fullmatch(r"xl/worksheets/\w+\.xml", n))
        has_zeros = "xl/styles.xml" in names and _ZEROS.search(archive.read("xl/styles.xml"))
        texts = map(archive.read, sheets)
        return bool(has_zeros) or any(b"<f" in text and _NO_VALUE.search(text) for text in texts)


def _apply_formats(content: bytes, name: str, rows: list[list[Any]], top: int, left: int) -> None:
    from openpyxl import load_workbook

    formulas = load_workbook(io.BytesIO(content), read_only=True)[name]
    values = load_workbook(io.BytesIO(content), read_only=True, data_only=True)[name]
    for cell, stored in chain.from_iterable(map(zip, formulas.rows, values.rows)):
        if cell.data_type == "f" and stored.value is None and stored.data_type == "n":
            raise KrimpError(
                f"the formula in {cell.coordinate} has no stored value; "
                "open the file in a spreadsheet program and save it"
            )
        if type(stored.value) is int and re.fullmatch(r"0[-0\\]*0", form := cell.number_format):
            digits = list(str(stored.value).zfill(form.count("0")))
            shown = [digits.pop() if c == "0" else c for c in reversed(form.replace("\\", ""))]
            rows[cell.row - 1 - top][cell.column - 1 - left] = "".join(digits + shown[::-1])
