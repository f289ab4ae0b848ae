"""The index of a frame that has a line for each row of the data, so that the two can be joined."""

import re
from typing import Any

import pandas as pd

from krimp.data.database import Database
from krimp.data.labels import label
from krimp.data.reading import Reading


def row_index(database: Database, data: Any) -> "pd.Index[Any]":
    """The transactions of order lines, the index of `data`, or else numbers from 0."""
    if database.ids is not None:
        return _transactions(database.ids, database.reading, data)
    if isinstance(data, pd.DataFrame | pd.Series) and len(data) == len(database):
        return data.index
    return pd.RangeIndex(len(database))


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
