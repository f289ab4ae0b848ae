"""Patterns and rules as an Excel workbook."""

import io
from collections.abc import Iterable, Sequence
from math import isfinite
from typing import Any

from xlsxwriter import Workbook

from krimp.answers.listing.contents import Findings, tables_in
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.base.errors import KrimpError
from krimp.base.spelling import legible
from krimp.model.plaintable import PlainTable
from krimp.show.exports import Export, patterns_export, rules_export
from krimp.show.summary import summary

# Excel's limits.
MOST_ROWS = 1_048_575
LONGEST_CELL = 32_767

_CUT = " ... (cut short)"
_WIDTHS = {"pattern": 90, "item": 60, "column": 40, "value": 40, "about": 14, "summary": 120}
_WIDTHS |= {"conditions": 60, "outcome": 40, "kind": 12}
_NUMBER_FORMATS = {
    **dict.fromkeys(["bits", "weight"], "0.00"),
    **dict.fromkeys(["share", "otherwise"], "0.0%"),
    "expected": "#,##0.00",
    "lift": "[<1]0.00;[<1000000]#,##0.0;0.0E+0",
    "p_value": "0.0E+0",
}


def to_workbook(found: Findings, filters: Filters = ALL_PATTERNS, top: int | None = None) -> bytes:
    """Sheets for the patterns and their items, for the listed and all rules, and the summary."""
    table, rules = tables_in(found)
    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        if table is not None:
            _add_patterns(book, table, patterns_export(table, filters, top))
        if rules is not None:
            for name, every in (("Rules", False), ("All rules", True)):
                export = rules_export(rules, filters, top, every=every)
                _add_sheet(book, name, export.columns, export.lines)
        _add_sheet(book, "Summary", ("about", "summary"), summary(found).items())
    return file.getvalue()


def _add_patterns(book: Any, table: PlainTable, export: Export) -> None:
    itemsets = [line[0] for line in export.lines]
    if sum(map(len, itemsets)) > MOST_ROWS:
        raise KrimpError(f"a sheet holds {MOST_ROWS:,} items of patterns; pass --top, or write CSV")
    cells = {item: table.reading.cell_of(item) or () for itemset in itemsets for item in itemset}
    patterns = ((rank, *line) for rank, line in enumerate(export.lines, 1))
    items = ((rank, item, *cells[item]) for rank, own in enumerate(itemsets, 1) for item in own)
    item_columns = ("rank", "item", "column", "value")[: 4 if any(cells.values()) else 2]
    _add_sheet(book, "Patterns", ("rank", *export.columns), patterns)
    _add_sheet(book, "Items", item_columns, items)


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
            if isinstance(cell, int | float) and isfinite(cell):
                sheet.write(line, at, cell)
            else:
                sheet.write_string(line, at, _text(cell))
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, line, len(header) - 1)
