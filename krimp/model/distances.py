"""How far out the numbers of new rows lie. Their bins cannot tell, as the outer ones never end."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from krimp.base.arrays import Floats
from krimp.data.database import Database
from krimp.model.plaintable import PlainTable
from krimp.reading import numbers
from krimp.reading.items import decimal_commas
from krimp.reading.source import Sheet, read, read_sheet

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


def read_scored(table: PlainTable, data: Any, **options: Any) -> Scored:
    """Read `data` as the table's own was. A `Database` has no numbers left, only their bins."""
    options.setdefault("like", table.reading)
    fences = table.derived(_fences)
    if isinstance(data, Database) or not fences:
        return Scored(read(data, **options), {})
    sheet, doublings = read_sheet(data, **options), {}
    for name, values in numbers_of(sheet, fences).items():
        median, far_out = fences[name]
        with np.errstate(divide="ignore"):
            doublings[name] = np.log2(np.nan_to_num(half_distances(values, median))) - np.log2(
                far_out / 2
            )
    return Scored(sheet.database, doublings)


def numbers_of(sheet: Sheet, names: Iterable[str]) -> dict[str, Floats]:
    """Each row's number, or NaN, in those of these columns that the sheet has as numbers."""
    reading = sheet.database.reading
    if reading.layout == "pairs":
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
