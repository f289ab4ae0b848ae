"""One-hot tables, whose items are the names of the columns that are set."""

import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from krimp.arrays import Int64s, starts_of
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.baskets import database_of
from krimp.reading.columns import Column
from krimp.reading.grid import Grid, place
from krimp.reading.numbers import MISSING
from krimp.reading.request import option
from krimp.record import Reading, some

FLAG = re.compile(r"(?i)|true|false|[01]([.,]0*)?(e[-+]?0+)?")
COUNT = re.compile(r"(?i)([0-9]+)([.,]0*)?(e[-+]?0+)?")
SET = {"true", "t", "yes", "y", "x"}
NOT_SET = {"false", "f", "no", "n", *MISSING}


def are_flags(texts: Iterable[str]) -> bool:
    """Whether the texts are all 0, 1, true, false or empty."""
    return all(map(FLAG.fullmatch, texts))


def read_onehot(columns: dict[str, Column], lines: Int64s | None, reading: Reading) -> Database:
    """Each row as the names of the columns that are set in it."""
    rows_of = [_rows_set(name, column, lines) for name, column in columns.items()]
    rows = np.concatenate(rows_of)
    codes = np.repeat(np.arange(len(columns), dtype=np.int32), [len(r) for r in rows_of])
    count = len(next(iter(columns.values())).codes)
    starts = starts_of(np.bincount(rows, minlength=count))
    grid = Grid(list(columns), starts, codes[np.argsort(rows, kind="stable")], lines)
    return database_of(grid, replace(reading, layout="onehot"))


def _rows_set(name: str, column: Column, lines: Int64s | None) -> Int64s:
    states = [is_set(text) for text in column.texts]
    if None in states:
        code = states.index(None)
        raise KrimpError(
            f"{place(lines, int(np.argmax(column.codes == code)))} has "
            f"{some([column.texts[code]])} in the one-hot column {some([name])}, where 0, 1, true "
            f"or false belongs; pass {option(exclude=name)} or {option(layout='table')}"
        )
    return np.flatnonzero(np.array([*states, False])[column.codes])


def is_set(text: str) -> bool | None:
    """Whether a flag or a count says that the item is there; None for any other text."""
    if count := COUNT.fullmatch(text):
        return bool(count[1].strip("0"))
    return True if text.lower() in SET else False if text.lower() in NOT_SET else None
