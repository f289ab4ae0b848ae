"""From the bins of a column back to numbers, spelled as the column's own are."""

import re
from bisect import bisect_left
from statistics import median_high

import numpy as np

from krimp.base.arrays import Floats
from krimp.data.bins import bin_names
from krimp.data.reading import Reading
from krimp.reading import numbers

# A float holds no more digits than this.
_DIGITS = 15


class BinnedColumn:
    def __init__(self, reading: Reading, name: str) -> None:
        self._edges = reading.edges[name]
        self.labels = [f"{name}={each}" for each in bin_names(self._edges)]
        self._comma = bool(reading.decimal_comma) and reading.source == "text"
        texts = [reading.medians.get(label, "") for label in self.labels]
        medians = [numbers.value(text, self._comma) for text in texts]
        # Models of version 2 have no means. Those of version 1 have no medians either, so NaN.
        self.means = {
            label: reading.means.get(label, median)
            for label, median in zip(self.labels, medians, strict=True)
        }
        # The usual number of decimals: a few babies of 0.92 years do not make all ages fractions.
        seen = {*medians, *(n for label in self.labels for n in reading.quantiles.get(label, ()))}
        self.decimals = median_high(
            len(np.format_float_positional(n).partition(".")[2]) for n in seen
        )
        units = re.fullmatch(r"([^\d.,]*).*?([^\d.,]*)", re.sub("[-+\u2212()]", "", texts[-1]))
        self._before, self._after = units.groups() if units else ("", "")

    def rounded(self, values: Floats) -> Floats:
        """With as many decimals as the column usually has."""
        return values if self.decimals > _DIGITS else values.round(self.decimals) + 0.0

    def label_of(self, value: float) -> str:
        return self.labels[bisect_left(self._edges, value)]

    def text(self, value: float) -> str:
        digits = f"{value:.{self.decimals}f}"
        digits = digits if float(digits) == value and self.decimals <= _DIGITS else repr(value)
        return self._before + (digits.replace(".", ",") if self._comma else digits) + self._after


def plain_number(text: str, reading: Reading) -> str | int | float:
    """A cell of a column of numbers as Python holds it. A word stays a word."""
    value = numbers.value(text, bool(reading.decimal_comma) and reading.source == "text")
    if value != value or not abs(value) < 2**53:
        return text
    return int(value) if value.is_integer() else value
