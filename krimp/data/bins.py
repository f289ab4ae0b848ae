"""The bins of a numeric column: their edges, their names, and what is stored of their numbers."""

import math
from collections.abc import Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from krimp.base.arrays import Floats
from krimp.data.labels import label

# A column with no more values than this, such as the months, is taken for categories.
FEW_VALUES = 12
QUANTILES = 9
# A stored number must be shared or surpassed by this many rows, so that it points to no one.
CROWD = 5


def quantile_edges(ascending: Floats, bins: int) -> tuple[float, ...]:
    """The upper ends of bins of about equal size. None if there are few values to bin."""
    if not bins or np.count_nonzero(ascending[1:] != ascending[:-1]) < max(bins, FEW_VALUES):
        return ()
    cuts = ascending[(len(ascending) * np.arange(1, bins) - 1) // bins]
    # A cut at the largest value would leave the last bin empty.
    cuts = np.unique(np.minimum(cuts, ascending[np.searchsorted(ascending, ascending[-1]) - 1]))
    above = ascending[np.searchsorted(ascending, cuts, "right")]
    return tuple(map(_shortest, cuts.tolist(), above.tolist()))


def _shortest(low: float, high: float) -> float:
    """The number with the fewest decimals that is at least `low` and below `high`."""
    from fractions import Fraction  # Slow to import, and baskets have no bins.

    written = Fraction(repr(low))  # The float 0.1 is a little more than 0.1.
    rounded: Iterator[float] = (math.ceil(written * 10**n) / 10**n for n in count())
    return next(edge for edge in rounded if edge < high)


def bin_names(edges: Sequence[float]) -> list[str]:
    """The range of each bin, as it stands in a label.

    >>> bin_names([1.0, 4.5])
    ['(-inf,1]', '(1,4.5]', '(4.5,inf)']
    """
    ends = ["-inf", *map(label, edges)]
    return [*(f"({low},{high}]" for low, high in pairwise(ends)), f"({ends[-1]},inf)"]


def inner_quantiles(own: Floats, ascending: Floats) -> tuple[float, ...]:
    """Evenly spaced numbers of one bin, without the extremes of the whole column."""
    second_least = ascending[np.searchsorted(ascending, ascending[0], "right")]
    second_most = ascending[np.searchsorted(ascending, ascending[-1]) - 1]
    low, high = max(ascending[CROWD - 1], second_least), min(ascending[-CROWD], second_most)
    median = own[(len(own) - 1) // 2]  # An extreme that fills its bin, such as 0, is kept.
    low = median if median == ascending[0] == ascending[CROWD - 1] else low
    high = median if median == ascending[-1] == ascending[-CROWD] else high
    kept = own[np.searchsorted(own, low) : np.searchsorted(own, high, "right")]
    ranks = np.linspace(0, len(kept) - 1, QUANTILES).round().astype(int)
    # Numbers are drawn between quantiles, so one that stands twice, or alone, is drawn exactly.
    values, times = np.unique(kept[ranks] if len(kept) else kept, return_counts=True)
    rows = np.searchsorted(own, values, "right") - np.searchsorted(own, values)
    quantiles = values.repeat(np.where(rows < CROWD, 1, times))
    return tuple(quantiles.tolist()) if len(quantiles) > 1 else ()
