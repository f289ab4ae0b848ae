"""What `krimp fill` writes into a file's cells, and which gaps it leaves."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any, NamedTuple

from krimp.answers.filling.filler import Filler, Filling, Skipped, fit_rules
from krimp.data.database import Database
from krimp.model.plaintable import PlainTable
from krimp.reading.items import database_of
from krimp.reading.numbers import is_mark
from krimp.reading.source import Sheet


class FilledSheet(NamedTuple):
    sheet: Sheet
    filler: Filler
    fillings: list[Filling]
    skipped: list[Skipped]
    marks: dict[str, list[str]]
    """By a text such as NA, the columns of categories in which it stays."""


def fill_sheet(
    sheet: Sheet, model: PlainTable | None, named: Sequence[str], **search: Any
) -> FilledSheet:
    """`named` are the marks that the user gave. No other is overwritten in a category."""
    reading = sheet.database.reading
    missing = tuple(mark for mark in reading.missing if mark in named or not is_mark(mark))
    if missing != reading.missing:
        sheet = replace(
            sheet, database=database_of(sheet.body, replace(reading, missing=missing))[0]
        )
    database = sheet.database
    if model is None:
        filler = Filler(fit_rules(database, **search))
    else:
        filler = Filler([model if model.rule_table is None else model.rule_table])
    skipped = filler.skipped(database)
    fillings = filler.fillings(database, skipped)
    return FilledSheet(sheet, filler, fillings, skipped, _marks(database, filler))


def _marks(database: Database, filler: Filler) -> dict[str, list[str]]:
    marks = defaultdict(list)
    for cell in map(database.reading.cell_of, compress(database.labels, database.supports)):
        if cell and cell[0] in filler.fillable and is_mark(cell[1]):
            marks[cell[1]].append(cell[0])
    return marks
