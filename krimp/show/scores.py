"""Scores as a pandas data frame."""

import re
from typing import Any

import numpy as np
import pandas as pd

from krimp.answers.symbols import Symbol, symbols
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.covers import labelled_covers
from krimp.model.plaintable import PlainTable
from krimp.model.scoring import read_row, score_columns
from krimp.reading.labels import label
from krimp.reading.source import read


def scores_frame(table: PlainTable, data: Any, *, cover: bool, **reading: Any) -> pd.DataFrame:
    reading.setdefault("like", table.reading)
    database = read(data, **reading)
    columns = score_columns(table, database)
    if cover:
        columns["cover"] = np.fromiter(labelled_covers(table, database), object, len(database))
    return pd.DataFrame(columns, row_index(database, data), copy=False)


def row_index(database: Database, data: Any) -> "pd.Index[Any]":
    """The transactions of order lines, the index of `data`, or else numbers from 0."""
    if database.ids is not None:
        return _transactions(database.ids, database.reading, data)
    if isinstance(data, pd.DataFrame | pd.Series) and len(data) == len(database):
        return data.index
    return pd.RangeIndex(len(database))


def explanation_frame(table: PlainTable, row: Any) -> pd.DataFrame:
    return pd.DataFrame(symbols(table, read_row(table, row)), columns=list(Symbol._fields))


def _transactions(ids: tuple[str, ...], reading: Reading, data: Any) -> "pd.Index[Any]":
    """The ids in the type that a join needs: the frame's own, or the one pandas would read."""
    values: list[Any] = list(ids)
    name = ", ".join(reading.transaction)
    if isinstance(data, pd.DataFrame) and len(reading.transaction) == 1:
        column = data.iloc[:, reading.columns.index(name)]
        typed = {label(value): value for value in column.array.unique()}
        values = [typed.get(text, text) for text in ids]
    elif all(re.fullmatch("0|[1-9][0-9]{0,17}", text) for text in ids):
        values = list(map(int, ids))
    index: pd.Index[Any] = pd.Index(values, name=name)
    return index
