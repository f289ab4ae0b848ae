"""Bins for finding outliers. Quantile bins are equally full, so no number in them is ever rare."""

from dataclasses import replace
from math import floor, log10

import numpy as np

from krimp.base.arrays import Floats
from krimp.data.reading import Reading
from krimp.reading import numbers
from krimp.reading.deciding.fitting import decimal_commas
from krimp.reading.source import Sheet

# Tukey calls a value far out if it is this many interquartile ranges beyond a quartile.
FAR_OUT = 3
_GROWTH = 4
_MOST_FENCES = 8


def by_ranges(sheet: Sheet, bins: int) -> Reading:
    """The sheet's reading, with `range_edges` for each binned column."""
    reading = sheet.database.reading
    columns = {name: sheet.body.column(sheet.names.index(name)) for name in reading.numeric}
    commas, edges = decimal_commas(columns, reading), {}
    for name in reading.edges:
        column = columns[name]
        typed = [numbers.value(text, commas[name]) for text in column.texts]
        values = np.repeat(typed, column.counts)
        values = values if column.numbers is None else np.append(values, column.numbers)
        values = numbers.without_marks(values, reading.missing)
        edges[name] = range_edges(values[np.isfinite(values)], bins)
    return replace(reading, edges=edges, medians={})


def range_edges(values: Floats, bins: int) -> tuple[float, ...]:
    """Equally wide bins for all but the far-out values, and ever wider ones beyond those.

    The outermost bins are empty, so that a new extreme value is an unseen item. On a side without
    far-out values, they begin a bin's width beyond the last value.

    >>> range_edges(np.array([*range(101), 1000]), 2)
    (-50.0, 50.0, 227.0, 682.0, 2500.0)
    """
    low, high = np.percentile(values, [25, 75])
    usual = values[values != low] if low == high else values
    if low == high:  # Where most values are the same, such as 0, the others set the scale.
        low, high = np.percentile(np.append(usual, np.full(len(usual) // 2, low)), [25, 75])
    reach = FAR_OUT * (high - low or np.ptp(values)) * _GROWTH ** np.arange(_MOST_FENCES)
    lower, upper = low - reach, high + reach
    near = values[(values > lower[0]) & (values <= upper[0])]
    inner = np.linspace(near.min(), near.max(), bins + 1)[1:-1]
    lower = lower[: np.count_nonzero(lower >= values.min()) + 1]
    upper = upper[: np.count_nonzero(upper < values.max()) + 1]
    width = (np.ptp(near) or reach[0]) / bins
    lower = lower if len(lower) > 1 else np.array([near.min() - width])
    upper = upper if len(upper) > 1 else np.array([near.max() + width])
    digits = 1 - floor(log10(width))
    edges = np.concatenate([lower, inner, upper]).tolist()
    return tuple(sorted({round(edge, digits) + 0.0 for edge in edges}))
