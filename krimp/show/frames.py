"""Patterns as a pandas data frame."""

import pandas as pd

from krimp.plaintable import PlainTable
from krimp.show.ranking import Entry, ranked


def patterns_frame(table: PlainTable, *, singletons: bool = False) -> pd.DataFrame:
    frame = pd.DataFrame(ranked(table, singletons=singletons), columns=list(Entry._fields))
    frame.insert(1, "length", frame["items"].map(len))
    types = {"length": int, "usage": int, "support": int, "bits": float, "saves": float}
    # `frame.items` is a method of every frame, so the column gets another name.
    return frame.astype(types).rename(columns={"items": "pattern"})
