"""The cells of a table that hold no answer. They say neither yes nor no to any of its items."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from krimp.answers.listing.names import question_and_option
from krimp.base.arrays import Bools, Int64s, blocks, row_of_each
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.reading import numbers
from krimp.reading.cells import Column, Grid, filled, merge
from krimp.reading.items import BOOLEANS, database_of
from krimp.reading.source import Sheet

# Among flags, a blank is the usual way to say no, unless a written no is at least this share of
# the two. Pivot tables have a few zeros among their blanks.
_LEAST_WRITTEN = 0.05


class Blanks(NamedTuple):
    reading: Reading
    rows: dict[str, Bools]
    """Which rows are blank, for each column that has any, and each question of tick boxes."""

    def column_of(self, item: str) -> str:
        """The column that gives this item, or the question that it is a tick box of."""
        lists = self.reading.lists
        if cell := self.reading.cell_of(item):
            return cell[0] if cell[0] in self.rows else question_and_option(cell[0])[0]
        if self.reading.roles.get(item) == "flag":
            return item
        # The parts of a single list column go without its name.
        named = (name for name in lists if len(lists) == 1 or item.startswith(f"{name}="))
        return max(named, key=len, default="")

    def take(self, rows: Int64s) -> "Blanks":
        taken = {name: blank[rows] for name, blank in self.rows.items()}
        return Blanks(self.reading, {name: blank for name, blank in taken.items() if blank.any()})


def blanks_of(sheet: Sheet) -> Blanks:
    """A database shows the blanks of categories and numbers. Flags and lists need the cells."""
    database, rows = sheet.database, _of_cells(sheet.database)
    reading = database.reading
    if reading.layout in ("table", "onehot") and is_rectangular(sheet):
        supports = dict(zip(database.labels, database.supports.tolist(), strict=True))
        for at, (name, role) in enumerate(reading.roles.items()):
            if role in ("flag", "list"):
                blank = ~filled(as_answers(sheet.body.column(at), reading.missing))
                unset = len(database) - supports.get(name, 0)
                if blank.any() and (role == "list" or blank.sum() <= (1 - _LEAST_WRITTEN) * unset):
                    rows[name] = blank
    return Blanks(reading, rows)


def with_written_noes(sheet: Sheet) -> Database:
    """Flags that have both blanks and written noes are questions, so their noes become items."""
    reading = sheet.database.reading
    flags = dict.fromkeys(reading.having("flag"), "category")
    if sheet.body and flags and flags.keys() & blanks_of(sheet).rows:
        as_table = replace(reading, layout="table", roles=reading.roles | flags)
        return database_of(sheet.body, as_table)[0]
    return sheet.database


def is_rectangular(sheet: Sheet) -> bool:
    """Whether there are cells, and each lies in a named column, unlike those of a sparse matrix."""
    is_sparse = isinstance(sheet.body.store, Grid) and sheet.database.reading.source == "array"
    return bool(sheet.body) and not is_sparse and sheet.body.filled_widths.max() <= len(sheet.names)


def as_answers(column: Column, missing: tuple[str, ...]) -> Column:
    """Without the marks for missing values, and with one spelling of true and false."""
    texts = ("" if text in missing else BOOLEANS.get(text, text) for text in column.texts)
    values = None if column.numbers is None else numbers.without_marks(column.numbers, missing)
    return Column(*merge(texts, column.codes), values)


def _of_cells(database: Database) -> dict[str, Bools]:
    """A column with one value is a tick box. Its blanks mean no, unless all of a question's are."""
    if (column_of := database.column_of) is None:
        return {}
    names, occurs = database.reading.columns, (column_of >= 0) & (database.supports > 0)
    values = np.bincount(column_of[occurs], minlength=len(names))
    boxes = {at: question_and_option(names[at])[0] for at in np.flatnonzero(values == 1).tolist()}
    sizes = Counter(boxes.values())
    asked = {at: names[at] for at in np.flatnonzero(values > 1).tolist()}
    asked |= {at: question for at, question in boxes.items() if sizes[question] > 1}
    questions = {question: line for line, question in enumerate(dict.fromkeys(asked.values()))}
    # The items of all other columns go to a spare last line.
    line_of = np.full(len(names) + 1, len(questions))
    line_of[list(asked)] = [questions[question] for question in asked.values()]
    blank, starts = np.ones((len(questions) + 1, len(database)), bool), database.starts
    for first, end in blocks(starts):
        lines = line_of[column_of[database.items[starts[first] : starts[end]]]]
        blank[lines, first + row_of_each(starts[first : end + 1])] = False
    return {question: blank[line] for question, line in questions.items() if blank[line].any()}
