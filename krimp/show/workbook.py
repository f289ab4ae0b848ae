"""Patterns and rules as an Excel workbook."""

import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from math import isfinite
from typing import Any

from xlsxwriter import Workbook

from krimp.base.errors import KrimpError
from krimp.base.spelling import legible
from krimp.show.exports import patterns_export, rules_export
from krimp.show.report import Report
from krimp.show.summary import summary

Rows = Iterable[Sequence[Any]]

# Excel's limits.
MOST_ROWS = 1_048_575
LONGEST_CELL = 32_767

_CUT = " ... (cut short)"
_WIDTHS = {"pattern": 90, "item": 60, "column": 40, "value": 40, "about": 14, "summary": 120}
_WIDTHS |= {"conditions": 60, "outcome": 40, "kind": 12}
# This format keeps a label from turning into a formula when its cell is edited.
_TEXT = {"num_format": "@", "text_wrap": True}
_NUMBERS = {
    **dict.fromkeys(["bits", "weight"], "0.00"),
    **dict.fromkeys(["share", "otherwise"], "0.0%"),
    "expected": "#,##0.00",
    "lift": "[<1]0.00;[<1000000]#,##0.0;0.0E+0",
    "p_value": "0.0E+0",
}


def to_workbook(report: Report) -> bytes:
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        for name, header, rows in _sheets(report):
            _fill(book, book.add_worksheet(name), header, rows)
    return file.getvalue()


def _sheets(report: Report) -> Iterator[tuple[str, Collection[str], Rows]]:
    if report.table is not None:
        columns, lines, _ = patterns_export(report.table, report.filters, report.top)
        items = [(rank, item) for rank, line in enumerate(lines, 1) for item in line[0]]
        if len(items) > MOST_ROWS:
            raise KrimpError(f"a sheet holds {MOST_ROWS:,} items; pass --top, or write CSV")
        cells = {item: report.table.reading.cell_of(item) or () for _, item in items}
        header = ("rank", "item", "column", "value")[: 4 if any(cells.values()) else 2]
        yield "Patterns", ("rank", *columns), ((at, *line) for at, line in enumerate(lines, 1))
        yield "Items", header, ((rank, item, *cells[item]) for rank, item in items)
    if report.rules is not None:
        for name, every in (("Rules", False), ("All rules", True)):
            yield name, *rules_export(report.rules, report.filters, report.top, every=every)[:2]
    yield "Summary", ("about", "summary"), summary(report.found).items()


def _text(cell: object) -> str:
    """Items need no quotes here, as the cell is text whatever it holds."""
    if isinstance(cell, tuple):
        cell = ("; " if any(", " in item for item in cell) else ", ").join(cell)
    text = legible(str(cell), "\n")
    # Excel counts an emoji as two characters, and cannot open a file that has half of one.
    units = text.encode("utf-16-le")
    if len(units) <= 2 * LONGEST_CELL:
        return text
    return units[: 2 * (LONGEST_CELL - len(_CUT))].decode("utf-16-le", "ignore") + _CUT


def _fill(book: Any, sheet: Any, header: Collection[str], rows: Rows) -> None:
    for at, heading in enumerate(header):
        form = _TEXT if heading in _WIDTHS else {"num_format": _NUMBERS.get(heading, "#,##0")}
        style = book.add_format(form | {"valign": "top"})
        sheet.set_column(at, at, _WIDTHS.get(heading, 12), style)
    sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
    line = 0
    for line, row in enumerate(rows, 1):
        for at, cell in enumerate(row):
            if isinstance(cell, int | float) and isfinite(cell):
                sheet.write(line, at, cell)
            else:
                sheet.write_string(line, at, _text(cell))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, line, len(header) - 1)
