"""Code lengths of rows, those that a table has never seen included."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN, is_integer
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.code import Lengths
from krimp.model.covers import Prices, column_numbers, row_bits
from krimp.model.plaintable import PlainTable, Table
from krimp.reading.source import read

# A model keeps the percentiles of at most about this many scores, half of them in the upper tail.
PERCENTILES = 400
_DECIMALS = 6


def score_columns(table: PlainTable, database: Database) -> dict[str, NDArray[Any]]:
    """The columns of `krimp score` and `CodeTable.score`."""
    bits, unseen = row_bits(table, database, table.derived(smoothed_prices))
    standard = score(table.derived(singleton_table), database)
    columns = {
        "bits": bits,
        "standard_bits": standard,
        "noise": standard < bits - MARGIN,
        "unseen": unseen,
    }
    if database.lines is not None:
        columns["line"] = database.lines
    return columns | {"percentile": percentile(table, bits)}


def score(table: PlainTable, database: Database) -> Floats:
    """Each row's length in bits, smoothed so that it is finite."""
    return row_bits(table, database, table.derived(smoothed_prices))[0]


def smoothed_prices(table: PlainTable) -> Prices:
    return prices(table, table.code.smoothed())


def prices(table: PlainTable, lengths: Lengths) -> Prices:
    """An empty row writes *none* in each column; an element spares it that in those it fills."""
    elements = np.array(lengths.elements)
    if lengths.none:
        spared = np.array(lengths.none)[table.derived(column_numbers)]
        by_item = dict(zip(table.supports, spared.tolist(), strict=True))
        itemsets = table.elements[: len(table.elements) - table.items]
        elements -= [*(sum(map(by_item.__getitem__, e.items)) for e in itemsets), *spared]
    return Prices(fsum(lengths.none), elements, lengths.escape)


def singleton_table(table: PlainTable) -> PlainTable:
    """The table of the standard code or, under the evidence code, of independent columns."""
    return replace(table, elements=tuple(table.code.on_supports().elements), noise_rows=())


def with_percentiles(table: Table, database: Database, weights: Int64s | None = None) -> Table:
    """The table, knowing how the scores of its training rows, with these weights, are spread."""
    bits, places = np.unique(score(table, database).round(_DECIMALS), return_inverse=True)
    counts = np.bincount(places, weights)
    up_to = counts.cumsum()
    ranks = (100 * (up_to - counts / 2) / table.rows).round(_DECIMALS)
    if len(bits) > PERCENTILES:
        evenly = np.linspace(0, table.rows, PERCENTILES // 2)
        tail = table.rows + 1 - np.geomspace(1, table.rows, PERCENTILES // 2)
        kept = sorted(set(np.searchsorted(up_to, np.concatenate([evenly, tail]) - 0.5).tolist()))
        bits, ranks = bits[kept], ranks[kept]
    return replace(table, percentiles=tuple(zip(bits.tolist(), ranks.tolist(), strict=True)))


def percentile(table: PlainTable, bits: Floats) -> Floats:
    """The percentage of training rows that take fewer bits, equal ones counting half."""
    if not table.percentiles:
        return np.full(len(bits), np.nan)
    known, ranks = table.derived(_percentile_curve)
    return np.asarray(np.interp(bits.round(_DECIMALS), known, ranks, left=0, right=100))


def _percentile_curve(table: PlainTable) -> Floats:
    return np.array(table.percentiles).T.copy()


def read_row(table: PlainTable, row: Any) -> Database:
    """One row: its items, its cells, or a frame of one row or of one order's lines."""
    reading = table.reading
    if hasattr(row, "columns"):
        database = read(row, like=reading)
        if len(database) != 1:
            raise KrimpError(f"this frame holds {len(database):,} rows, not one; score takes many")
        return database
    # A dict, or a Series with the columns' names: cells by column, to be binned and named.
    if isinstance(row, Mapping) or (hasattr(row, "keys") and _are_cells(row, reading)):
        row = dict(row)
    elif isinstance(row, str | bytes) or not isinstance(row, Iterable):
        raise KrimpError(f"a row is a list of items or a dict of cells, not {row!r}")
    elif hasattr(row, "keys"):
        row = list(row)
    # One row of order lines is a whole transaction, not one line.
    layout = "baskets" if reading.layout == "pairs" and not isinstance(row, dict) else None
    return read([row], like=reading, layout=layout)


def _are_cells(series: Any, reading: Reading) -> bool:
    """A Series that is merely numbered holds items, unless the columns have those numbers."""
    names = list(series.keys())
    if not all(map(is_integer, names)):
        return True
    return reading.layout in ("table", "onehot") and set(map(str, names)) == set(reading.columns)
