"""Code lengths of rows, those that a table has never seen included."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Floats
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN, is_integer
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.code import Lengths
from krimp.model.covers import Prices, column_numbers, row_bits
from krimp.model.distances import Scored, read_scored
from krimp.model.lengths import basket_lengths, norms_of, oddness
from krimp.model.plaintable import PlainTable, Table

# A model keeps the percentiles of at most about this many scores, half of them in the upper tail.
PERCENTILES = 400
_DECIMALS = 6


def score_columns(table: PlainTable, rows: Scored) -> dict[str, NDArray[Any]]:
    """The columns of `krimp score` and `CodeTable.score`."""
    database, far = rows.database, sum(rows.far_bits().values())
    bits, unseen = row_bits(table, database, table.derived(smoothed_prices))
    standard = score(table.derived(singleton_table), database)
    columns = {
        "bits": bits + far,
        "standard_bits": standard + far,
        "noise": standard < bits - MARGIN,
        "unseen": unseen,
    }
    if database.lines is not None:
        columns["line"] = database.lines
    return columns | {"percentile": percentile(table, oddness(table, database, bits + far))}


def score_with_distances(table: PlainTable, rows: Scored) -> Floats:
    """Each row's `score`, and the bits for those of its numbers that are far out."""
    return score(table, rows.database) + sum(rows.far_bits().values())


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


def with_percentiles(table: Table, database: Database, weights: Floats | None = None) -> Table:
    """The table, knowing how the scores of its training rows, with these weights, are spread."""
    bits = score(table, database)
    weights = np.ones(len(database)) if weights is None else weights
    table = replace(table, norms=norms_of(basket_lengths(table, database), bits, weights))
    odd, places = np.unique(oddness(table, database, bits).round(_DECIMALS), return_inverse=True)
    counts = np.bincount(places, weights)
    up_to = counts.cumsum()
    ranks = (100 * (up_to - counts / 2) / table.rows).round(_DECIMALS)
    if len(odd) > PERCENTILES:
        evenly = np.linspace(0, table.rows, PERCENTILES // 2)
        tail = table.rows + 1 - np.geomspace(1, table.rows, PERCENTILES // 2)
        spaced = np.searchsorted(up_to, np.concatenate([evenly, tail]) - 0.5)
        # The rank jumps at a score that many rows share, so its neighbours cannot be interpolated.
        jumps = np.flatnonzero(np.diff(ranks) > 100 / len(evenly))
        kept = sorted({*spaced.tolist(), *jumps.tolist(), *(jumps + 1).tolist()})
        odd, ranks = odd[kept], ranks[kept]
    return replace(table, percentiles=tuple(zip(odd.tolist(), ranks.tolist(), strict=True)))


def percentile(table: PlainTable, odd: Floats) -> Floats:
    """The percentage of training rows of a lower `oddness`, equal ones counting half."""
    if not table.percentiles:
        return np.full(len(odd), np.nan)
    known, ranks = table.derived(_percentile_curve)
    return np.asarray(np.interp(odd.round(_DECIMALS), known, ranks, left=0, right=100))


def _percentile_curve(table: PlainTable) -> Floats:
    return np.array(table.percentiles).T.copy()


def read_row(table: PlainTable, row: Any) -> Scored:
    """One row: its items, its cells, or a frame of one row or of one order's lines."""
    reading = table.reading
    if hasattr(row, "columns"):
        rows = read_scored(table, row)
        if (count := len(rows.database)) != 1:
            raise KrimpError(f"this frame holds {count:,} rows, not one; score takes many")
        return rows
    # A dict, or a Series with the columns' names: cells by column, to be binned and named.
    if isinstance(row, Mapping) or (hasattr(row, "keys") and _are_cells(row, reading)):
        row = dict(row)
    elif isinstance(row, str | bytes) or not isinstance(row, Iterable):
        raise KrimpError(f"a row is a list of items or a dict of cells, not {row!r}")
    elif hasattr(row, "keys"):
        row = list(row)
    # One row of order lines is a whole transaction, not one line.
    layout = "baskets" if reading.layout == "pairs" and not isinstance(row, dict) else None
    return read_scored(table, [row], layout=layout)


def _are_cells(series: Any, reading: Reading) -> bool:
    """A Series that is merely numbered holds items, unless the columns have those numbers."""
    names = list(series.keys())
    if not all(map(is_integer, names)):
        return True
    return reading.layout in ("table", "onehot") and set(map(str, names)) == set(reading.columns)
