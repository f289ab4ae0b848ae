"""The talk's Noise, Denoise and Sanitize."""

from dataclasses import replace
from itertools import compress

import numpy as np
from numpy.typing import ArrayLike

from krimp.base.arrays import Int64s, row_of_each
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN
from krimp.data.database import Database
from krimp.engine.covering import Output
from krimp.model.covers import covers, prices, row_bits, singleton_table
from krimp.model.elements import ElementArrays
from krimp.model.oddness import with_percentiles
from krimp.model.plaintable import PlainTable, Table
from krimp.reading.source import read


def noise(table: PlainTable, data: object) -> Int64s:
    """The rows, as indices from 0, that are shorter without the table's patterns.

    `data` must be what the table was made from; `CodeTable.score` judges new rows.
    """
    database = read(data, like=table.reading)
    _own_covers(table, database)
    return _noise(table, database)


def denoise(table: PlainTable, data: object) -> Database:
    """The database without its noise."""
    database = read(data, like=table.reading)
    return database.take(np.delete(np.arange(len(database)), noise(table, database)))


def sanitize(table: Table, data: object) -> Table:
    """Set the noise aside, count usages on the other rows, and drop the itemsets left unused."""
    if table.settings.sanitize:
        return table
    database = read(data, like=table.reading)
    cover, noise_rows = _own_covers(table, database), _noise(table, database)
    usages = _usages_without(noise_rows, table, cover)
    old = table.arrays
    is_kept = (usages > 0) | (old.sizes == 1)
    itemsets, supports = list(compress(old.itemsets, is_kept)), old.supports[is_kept]
    clean = replace(
        table,
        arrays=ElementArrays(old.labels, itemsets, usages[is_kept], supports, old.column_of),
        noise_rows=tuple(noise_rows.tolist()),
        settings=replace(table.settings, sanitize=True),
    )
    return with_percentiles(clean, database)


def _own_covers(table: PlainTable, database: Database) -> Output:
    cover = covers(table, database)
    usages = _usages_without(table.noise_rows, table, cover)
    if len(database) != table.rows or cover.unseen.any() or (usages != table.arrays.usages).any():
        raise KrimpError(
            "this is not the data that the table was made from; use score for new rows"
        )
    return cover


def _usages_without(rows: ArrayLike, table: PlainTable, cover: Output) -> Int64s:
    kept = cover.elements[~np.isin(row_of_each(cover.starts), rows)]
    return np.bincount(kept, minlength=len(table.arrays.usages))


def _noise(table: PlainTable, database: Database) -> Int64s:
    if table.settings.sanitize:
        return np.array(table.noise_rows, np.int64)
    bits, standard = (
        row_bits(each, database, prices(each, each.code.lengths))[0]
        for each in (table, singleton_table(table))
    )
    return np.flatnonzero(standard < bits - MARGIN)
