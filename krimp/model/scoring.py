"""Read and score new rows. A number that lies far out costs bits beyond those of its bin."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Floats
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN, is_integer
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.model.covers import row_bits, score, singleton_table, smoothed_prices
from krimp.model.oddness import oddness, percentile
from krimp.model.plaintable import PlainTable
from krimp.reading import numbers
from krimp.reading.items import decimal_commas
from krimp.reading.source import Sheet, read_sheet

# A number is far out if it is this many times as far from the median as nine tenths of the others
# are. Under a normal distribution that is five standard deviations.
FAR_OUT = 3
BITS_PER_DOUBLING = 4


class Scored(NamedTuple):
    """Rows that were read for scoring."""

    database: Database
    doublings: dict[str, Floats]
    """By column, log2 of each number's distance from the median over the far-out distance."""

    def far_bits(self) -> dict[str, Floats]:
        return {name: BITS_PER_DOUBLING * each.clip(0) for name, each in self.doublings.items()}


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


def read_scored(table: PlainTable, data: Any, **options: Any) -> Scored:
    """Read `data` as the table's own was. A `Database` has no numbers left, only their bins."""
    options.setdefault("like", table.reading)
    sheet, fences, doublings = read_sheet(data, **options), table.derived(_fences), {}
    for name, values in numbers_of(sheet, () if isinstance(data, Database) else fences).items():
        median, far_out = fences[name]
        distances = np.nan_to_num(half_distances(values, median))
        with np.errstate(divide="ignore"):
            doublings[name] = np.log2(distances) - np.log2(far_out / 2)
    return Scored(sheet.database, doublings)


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


def numbers_of(sheet: Sheet, names: Collection[str]) -> dict[str, Floats]:
    """Each row's number, or NaN, in those of these columns that the sheet has as numbers."""
    reading = sheet.database.reading
    if reading.layout == "pairs" or not names:
        return {}
    numeric = set(reading.numeric)
    columns = {
        name: sheet.body.column(at) for at, name in enumerate(sheet.names) if name in numeric
    }
    commas = decimal_commas(columns, reading)
    return {
        name: numbers.without_marks(columns[name].as_numbers(commas[name]), reading.missing)
        for name in names
        if name in columns
    }


def half_distances(values: Floats, median: float) -> Floats:
    """Halved, since the distance between two floats may be more than a float holds."""
    return abs(values / 2 - median / 2)


def fence(values: Floats, weights: Floats) -> tuple[float, float]:
    """The median, and the distance from it beyond which a number is far out; 0 if all are equal.

    Numbers at the median set no scale, since they may be most of a column, as zeros often are.

    >>> fence(np.array([0, 0, 10, 20, 9000.0]), np.array([50, 50, 5, 5, 1.0]))
    (0.0, 60.0)
    """
    median = float(np.quantile(values, 0.5, weights=weights, method="inverted_cdf"))
    if not (others := values != median).any():
        return median, 0.0
    halves = half_distances(values[others], median)
    usual = np.quantile(halves, 0.9, weights=weights[others], method="inverted_cdf")
    return median, FAR_OUT * 2 * float(usual)


def _fences(table: PlainTable) -> dict[str, tuple[float, float]]:
    """From the quantiles of each column's bins. Models before version 3 have none."""
    points = defaultdict[str, list[tuple[float, int]]](list)
    for item, quantiles in table.reading.quantiles.items():
        if (cell := table.reading.cell_of(item)) and table.supports.get(item):
            points[cell[0]] += [(value, table.supports[item]) for value in quantiles]
    found = {name: fence(*np.array(own).T) for name, own in points.items()}
    return {name: each for name, each in found.items() if each[1]}
