"""Patterns and scores as pandas data frames."""

from typing import Any

import pandas as pd

from krimp.codetable import CodeTable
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
    database = read(data, like=table.reading, **reading)
    scores = score(table, database)
    names = ("bits", "standard_bits", "noise", "unseen")
    frame = pd.DataFrame({name: getattr(scores, name) for name in names})
    if database.lines is not None:
        frame["line"] = database.lines
    if cover:
        frame["cover"] = pd.Series(labelled_covers(table, database, scores.covers), dtype=object)
    # Pairs have a line per item, not per row.
    if isinstance(data, pd.DataFrame | pd.Series) and database.reading.layout != "pairs":
        frame.index = data.index
    return frame
