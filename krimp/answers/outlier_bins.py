"""Bins for finding outliers. Quantile bins are equally full, so no number in them is ever rare."""

from dataclasses import replace
from math import floor, log10

import numpy as np

from krimp.base.arrays import Floats
from krimp.data.bins import bin_names, inner_quantiles
from krimp.data.database import Database
from krimp.model.distances import fence, half_distances, numbers_of
from krimp.reading.items import database_of
from krimp.reading.source import Sheet

# Rounding a larger edge could overflow.
_LARGEST = 1.7e308


def with_even_bins(sheet: Sheet, bins: int) -> Database:
    """The sheet's rows, with `even_edges` for each binned column."""
    reading, edges, quantiles = sheet.database.reading, {}, {}
    for name, values in numbers_of(sheet, reading.edges).items():
        ascending = np.sort(values[~np.isnan(values)])
        edges[name] = even_edges(ascending, bins)
        parts = np.split(ascending, np.searchsorted(ascending, edges[name], "right"))
        for bin_name, own in zip(bin_names(edges[name]), parts, strict=True):
            if len(own) and (inner := inner_quantiles(own, ascending)):
                quantiles[f"{name}={bin_name}"] = inner
    if not edges:
        return sheet.database
    reading = replace(reading, edges=edges, medians={}, means={}, quantiles=quantiles)
    return database_of(sheet.body, reading)[0]


def even_edges(values: Floats, bins: int) -> tuple[float, ...]:
    """Equally wide bins for all but the far-out values, and an endless one on either side.

    Those two begin a bin's width beyond the others, so a new value just outside is not odd.

    >>> even_edges(np.array([*range(101), 1000]), 2)
    (-50.0, 50.0, 150.0)
    """
    median, far_out = fence(values, np.ones(len(values)))
    near = values[half_distances(values, median) <= far_out / 2]
    low, high = float(near.min()), float(near.max())
    width, steps = high / bins - low / bins or 1, np.arange(1, bins) / bins
    inner = low * (1 - steps) + high * steps
    edges = [low - width, *inner.tolist(), high + width]
    digits = 1 - floor(log10(width))
    return tuple(sorted({round(edge, digits) + 0.0 for edge in edges if abs(edge) <= _LARGEST}))
