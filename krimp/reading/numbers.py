"""Columns of numbers: how they are spelled, and their quantile bins."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count, pairwise

import numpy as np

from krimp.arrays import Floats, Int64s
from krimp.reading.labels import label

# A column with no more values than this, such as the months, is taken for categories.
FEW_VALUES = 12
MISSING = {"", "?", "-", "na", "n/a", "nan", "null", "none"}
UNITS = "$€£¥%"

_SIGN = "[-+\u2212]"
_UNIT = f"[{UNITS}] ?"
_DIGITS = (
    "(?:(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '\u202f][0-9]{{3}})+)"
    "(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
)
# Accountants write -$5 as ($5).
_AMOUNT = rf"(?:{_SIGN}?(?:{_UNIT})?|{_UNIT}{_SIGN}){_DIGITS}(?: ?[{UNITS}])?|\({_UNIT}{_DIGITS}\)"
_WITH_POINT = re.compile(_AMOUNT.format(group=",", mark="."))
_WITH_COMMA = re.compile(_AMOUNT.format(group=".", mark=","))
_FROM_POINT = str.maketrans("\u2212(", "--", f"), '\u202f{UNITS}")
_FROM_COMMA = str.maketrans("\u2212(,", "--.", f"). '\u202f{UNITS}")


def is_number(text: str) -> bool:
    """Whether the text is a number, with either decimal mark. A code such as 007 is not."""
    return bool(_WITH_POINT.fullmatch(text) or _WITH_COMMA.fullmatch(text))


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether these distinct values are numbers, but for markers such as NA."""
    others = [text for text in texts if not is_number(text)]
    has_codes = any(text.isdigit() and text[0] == "0" for text in others)
    return bool(texts) and 2 * len(others) <= len(texts) and not (has_codes or _are_versions(texts))


def _are_versions(texts: Sequence[str]) -> bool:
    """Whether 3.10 stands beside 3.1 or 3.9, as it would not among a few measurements."""
    tenths = (text[:-2] for text in texts if text.endswith(".10"))
    return len(texts) <= FEW_VALUES and any(f"{t}1" in texts or f"{t}9" in texts for t in tenths)


def comma_votes(texts: Sequence[str]) -> int:
    """Above 0 if more of these values are numbers with a decimal comma than with a point."""
    votes = (bool(_WITH_COMMA.fullmatch(t)) - bool(_WITH_POINT.fullmatch(t)) for t in texts)
    if any("," in text for text in texts):
        return sum(votes)
    return -any(vote < 0 for vote in votes)


def parse(texts: Sequence[str], decimal_comma: bool) -> Floats:
    """Each text's value, or NaN if it is not a finite number."""
    pattern, plain = (_WITH_COMMA, _FROM_COMMA) if decimal_comma else (_WITH_POINT, _FROM_POINT)
    matched = [text if pattern.fullmatch(text) else "nan" for text in texts]
    values = np.array(list(map(float, "\n".join(matched).translate(plain).split())))
    return np.where(np.isfinite(values), values, math.nan)


def spellings(texts: Sequence[str], values: Floats) -> list[str]:
    """One spelling for each number. Other texts, amounts and very long numbers stay."""
    return [
        label(value) if abs(value) < 2**53 and not re.search(_UNIT, text) else text
        for text, value in zip(texts, values.tolist(), strict=True)
    ]


def quantile_edges(values: Floats, counts: Int64s, bins: int) -> tuple[float, ...]:
    """The upper ends of bins of about equal size; none if there are few values to bin."""
    known = ~np.isnan(values)
    distinct, index = np.unique(values[known], return_inverse=True)
    if not bins or len(distinct) <= max(bins, FEW_VALUES):
        return ()
    below = np.cumsum(np.bincount(index, counts[known]))
    cuts = np.searchsorted(below * bins, below[-1] * np.arange(1, bins))
    # A cut at the largest value would leave the last bin empty.
    cuts = np.unique(np.minimum(cuts, len(distinct) - 2))
    return tuple(map(_shortest, distinct[cuts].tolist(), distinct[cuts + 1].tolist()))


def _shortest(low: float, high: float) -> float:
    """The number with the fewest decimals that is at least `low` and below `high`."""
    written = Fraction(repr(low))  # The float 0.1 is a little more than 0.1.
    rounded: Iterator[float] = (math.ceil(written * 10**n) / 10**n for n in count())
    return next(edge for edge in rounded if edge < high)


def binned(texts: Sequence[str], values: Floats, edges: Sequence[float]) -> list[str]:
    """The name of each number's bin. Other texts stay.

    >>> binned(["1", "3", "9", "NA"], np.array([1, 3, 9, math.nan]), [1.0, 4.5])
    ['(-inf,1]', '(1,4.5]', '(4.5,inf)', 'NA']
    """
    ends = ["-inf", *map(label, edges)]
    names = [*(f"({low},{high}]" for low, high in pairwise(ends)), f"({ends[-1]},inf)"]
    found = zip(texts, np.isnan(values), np.searchsorted(edges, values).tolist(), strict=True)
    return [text if is_text else names[index] for text, is_text, index in found]
