"""Patterns and scores as pandas data frames."""

import re
from typing import Any

import pandas as pd

from krimp.codetable import CodeTable
from krimp.reading.labels import label
from krimp.reading.options import Reading
from krimp.reading.source import read
from krimp.scoring import labelled_covers, score
from krimp.show.ranking import Entry, ranked


def patterns_frame(table: CodeTable, *, singletons: bool = False) -> pd.DataFrame:
    frame = pd.DataFrame(ranked(table, singletons=singletons), columns=list(Entry._fields))
    frame.insert(1, "length", frame["items"].map(len))
    types = {"length": int, "usage": int, "support": int, "bits": float, "saves": float}
    # `frame.items` is a method of every frame, so the column gets another name.
    return frame.astype(types).rename(columns={"items": "pattern"})


def scores_frame(table: CodeTable, data: Any, *, cover: bool, **reading: Any) -> pd.DataFrame:
    reading.setdefault("like", table.reading)
    database = read(data, **reading)
    scores = score(table, database)
    names = ("bits", "standard_bits", "noise", "unseen")
    frame = pd.DataFrame({name: getattr(scores, name) for name in names})
    if database.lines is not None:
        frame["line"] = database.lines
    if cover:
        frame["cover"] = pd.Series(labelled_covers(table, database, scores.covers), dtype=object)
    if database.ids is not None:
        frame.index = _transactions(database.ids, database.reading, data)
    elif isinstance(data, pd.DataFrame | pd.Series):
        frame.index = data.index
    return frame


def _transactions(ids: tuple[str, ...], reading: Reading, data: Any) -> "pd.Index[Any]":
    """The ids in the type that a join needs: the frame's own, or the one pandas would read."""
    values: list[Any] = list(ids)
    if isinstance(data, pd.DataFrame):
        column = data.iloc[:, reading.columns.index(reading.transaction)]
        typed = {label(value): value for value in column.array.unique()}
        values = [typed.get(text, text) for text in ids]
    elif all(re.fullmatch("0|[1-9][0-9]{0,17}", text) for text in ids):
        values = list(map(int, ids))
    index: pd.Index[Any] = pd.Index(values, name=reading.transaction)
    return index
