"""What rules say about rows, as pandas objects."""

from typing import Any

import numpy as np
import pandas as pd

from krimp.answers.binned import plain_number
from krimp.answers.generating import has_columns, made_up, made_up_columns
from krimp.answers.row_index import row_index
from krimp.answers.suggesting import suggestions
from krimp.data.reading import Reading
from krimp.model.ruletable import RuleTable
from krimp.reading.cells import EMPTY, Column
from krimp.reading.source import read
from krimp.rules.chances import score


def bits_series(table: RuleTable, data: Any, **reading: Any) -> "pd.Series[float]":
    reading.setdefault("like", table.reading)
    database = read(data, **reading)
    return pd.Series(score(table, database), row_index(database, data), name="bits")


def suggestions_frame(table: RuleTable, baskets: Any, top: int, **reading: Any) -> pd.DataFrame:
    reading.setdefault("like", table.reading)
    database = read(baskets, **reading)
    columns = suggestions(table, database, top)
    if database.ids is not None:
        columns["transaction"] = row_index(database, baskets).to_numpy()[columns["row"]]
    return pd.DataFrame(columns, copy=False)


def made_up_rows(table: RuleTable, rows: int, seed: int) -> pd.DataFrame | list[list[str]]:
    database, reading = made_up(table, rows, seed), table.reading
    if not has_columns(reading):
        return list(map(list, database))
    columns = made_up_columns(database, seed)
    return pd.DataFrame({name: _typed(reading, name, columns[name]) for name in columns})


def _typed(reading: Reading, name: str, column: Column) -> "pd.Series[Any]":
    """The cells in the type that pandas would read from a file of them."""
    values: list[Any] = column.texts
    if reading.roles[name] in ("number", "flag"):
        values = [plain_number(text, reading) for text in column.texts]
    values = [{"True": True, "False": False}.get(value, value) for value in values]
    if column.numbers is not None and (column.codes == EMPTY).all():
        are_whole = ((column.numbers % 1 == 0) & (abs(column.numbers) < 2**53)).all()
        return pd.Series(column.numbers, dtype=int if are_whole else float)
    cells = np.array([*values, np.nan], object)[column.codes]
    if column.numbers is not None:
        cells = np.where(column.codes == EMPTY, column.numbers, cells)
    return pd.Series(cells, copy=False).infer_objects()
