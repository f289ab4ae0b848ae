"""Patterns as an Excel workbook."""

import io
from collections.abc import Iterable, Sequence
from math import isinf
from typing import Any

from xlsxwriter import Workbook

from krimp.answers.listing.ranking import COLUMNS, ListedPattern
from krimp.base.errors import KrimpError
from krimp.base.spelling import printable
from krimp.model.plaintable import PlainTable
from krimp.show.summary import summary

# Excel's limits.
MOST_ROWS = 1_048_575
LONGEST_CELL = 32_767

_CUT = " ... (all of it is on the sheet Items)"
_WIDTHS = {"pattern": 90, "item": 60, "column": 40, "value": 40, "about": 14, "summary": 120}
_NUMBER_FORMATS = {"bits": "0.00", "saves": "#,##0", "share": "0.0%", "expected": "#,##0.00"} | {
    "lift": "[<1000000]#,##0.0;0.0E+0"
}


def to_workbook(table: PlainTable, entries: list[ListedPattern]) -> bytes:
    """Three sheets: a line for each pattern, a line for each of their items, and the summary."""
    if sum(len(entry.items) for entry in entries) > MOST_ROWS:
        raise KrimpError(f"a sheet holds {MOST_ROWS:,} items of patterns; pass --top, or write CSV")
    ranks = list(enumerate(entries, 1))
    cells = {item: table.reading.cell_of(item) or () for e in entries for item in e.items}
    patterns = ((rank, _joined(entry.items), *entry.numbers) for rank, entry in ranks)
    items = ((rank, item, *cells[item]) for rank, entry in ranks for item in entry.items)
    item_columns = ("rank", "item", "column", "value")[: 4 if any(cells.values()) else 2]
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        _add_sheet(book, "Patterns", ("rank", *COLUMNS), patterns)
        _add_sheet(book, "Items", item_columns, items)
        _add_sheet(book, "Summary", ("about", "summary"), summary(table).items())
    return file.getvalue()


def _joined(items: Sequence[str]) -> str:
    """No quotes are needed here: the cell is text whatever it holds, and Items lists the parts."""
    text = printable(("; " if any(", " in item for item in items) else ", ").join(items))
    return text if len(text) <= LONGEST_CELL else text[: LONGEST_CELL - len(_CUT)] + _CUT


def _add_sheet(book: Any, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    sheet = book.add_worksheet(name)
    for at, heading in enumerate(header):
        # The text format keeps a label from turning into a formula when its cell is edited.
        text = {"num_format": "@", "text_wrap": True}
        form = text if heading in _WIDTHS else {"num_format": _NUMBER_FORMATS.get(heading, "#,##0")}
        sheet.set_column(
            at, at, _WIDTHS.get(heading, 12), book.add_format(form | {"valign": "top"})
        )
    sheet.write_row(0, 0, header, book.add_format({"bold": True, "bottom": 1}))
    line = 0
    for line, row in enumerate(rows, 1):
        for at, cell in enumerate(row):
            if isinstance(cell, str) or isinf(cell):
                sheet.write_string(line, at, str(cell))
            else:
                sheet.write_number(line, at, cell)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, line, len(header) - 1)
