"""The talk's Noise, Denoise and Sanitize."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from krimp.arrays import Int64s, row_of_each
from krimp.codetable import CodeTable
from krimp.covers import Covers, covers
from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.source import read
from krimp.settings import MARGIN


def noise(table: CodeTable, data: object) -> Int64s:
    """The rows, as indices from 0, that the standard code writes shorter than the table does.

    `data` must be what the table was made from; `CodeTable.score` judges new rows.
    """
    return _noise(table, _own_covers(table, read(data, like=table.reading)))


def denoise(table: CodeTable, data: object) -> Database:
    """The database without its noise."""
    database = read(data, like=table.reading)
    return database.take(np.delete(np.arange(len(database)), noise(table, database)))


def sanitize(table: CodeTable, data: object) -> CodeTable:
    """Set the noise aside, count usages on the other rows, and drop the itemsets left unused."""
    if table.settings.sanitize:
        return table
    cover = _own_covers(table, read(data, like=table.reading))
    noise_rows = _noise(table, cover)
    usages = _usages_without(noise_rows, table, cover)
    return replace(
        table,
        elements=tuple(
            element._replace(usage=usage)
            for element, usage in zip(table.elements, usages, strict=True)
            if usage or len(element.items) == 1
        ),
        noise_rows=tuple(noise_rows.tolist()),
        settings=replace(table.settings, sanitize=True),
    )


def _own_covers(table: CodeTable, database: Database) -> Covers:
    cover = covers(table, database)
    usages = _usages_without(table.noise_rows, table, cover)
    if cover.unseen.any() or usages != [element.usage for element in table.elements]:
        raise KrimpError(
            "this is not the data that the table was made from; use score for new rows"
        )
    return cover


def _usages_without(rows: ArrayLike, table: CodeTable, cover: Covers) -> list[int]:
    kept = cover.elements[~np.isin(row_of_each(cover.starts), rows)]
    usages: list[int] = np.bincount(kept, minlength=len(table.elements)).tolist()
    return usages


def _noise(table: CodeTable, cover: Covers) -> Int64s:
    if table.settings.sanitize:
        return np.array(table.noise_rows, np.int64)
    standard = [table.standard_length(e.items) if e.usage else 0 for e in table.elements]
    excess = np.subtract(table.code_lengths, standard)[cover.elements]
    return np.flatnonzero(np.bincount(row_of_each(cover.starts), excess) > MARGIN)
