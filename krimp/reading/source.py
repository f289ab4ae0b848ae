"""The one way in: any source of rows becomes a `Database`."""

import gzip
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from krimp.arrays import as_sets, starts_of
from krimp.database import Database
from krimp.reading.labels import label
from krimp.reading.options import Reading


def read(
    data: Any,
    *,
    layout: str | None = None,
    header: bool | None = None,
    exclude: Iterable[str] = (),
    bins: int = 5,
    separator: str | None = None,
    encoding: str | None = None,
    like: Reading | None = None,
) -> Database:
    """Read a file or rows as a database."""
    if isinstance(data, Database):
        return data
    lines = None
    if isinstance(data, str | PathLike):
        raw = Path(data).read_bytes()
        text = (gzip.decompress(raw) if raw.startswith(b"\x1f\x8b") else raw).decode()
        data = [line.split() for line in text.splitlines()]
        lines = np.arange(1, len(data) + 1)
    index: dict[str, int] = {}
    rows = [[index.setdefault(label(item), len(index)) for item in row] for row in data]
    codes = np.array([code for row in rows for code in row], np.int32)
    return Database(tuple(index), *as_sets(starts_of([len(row) for row in rows]), codes), lines)
