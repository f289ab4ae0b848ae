"""Scores as a pandas data frame."""

import re
from typing import Any

import pandas as pd

from krimp.covers import labelled_covers
from krimp.plaintable import PlainTable
from krimp.reading.labels import label
from krimp.reading.source import read
from krimp.record import Reading
from krimp.scoring import score_columns


def scores_frame(table: PlainTable, data: Any, *, cover: bool, **reading: Any) -> pd.DataFrame:
    reading.setdefault("like", table.reading)
    database = read(data, **reading)
    frame = pd.DataFrame(score_columns(table, database))
    if cover:
        frame["cover"] = pd.Series(labelled_covers(table, database), dtype=object)
    if database.ids is not None:
        frame.index = _transactions(database.ids, database.reading, data)
    elif isinstance(data, pd.DataFrame | pd.Series):
        frame.index = data.index
    return frame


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
