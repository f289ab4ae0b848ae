"""Numbers and flags: how they are spelled."""

import math
import re
from collections.abc import Sequence

import numpy as np

from krimp.base.arrays import Floats
from krimp.base.spelling import regex
from krimp.data.bins import FEW_VALUES as FEW_VALUES
from krimp.data.labels import label
from krimp.reading.thresholds import A_FEW

MARKS = {"na", "n/a", "nan", "null", "#n/a", "?"}
# Excel writes these in the language of its user.
_TRUE, _FALSE = ("true", "wahr", "vrai", "verdadero"), ("false", "falsch", "faux", "falso")
TICKS = {*_TRUE, "t", "yes", "y", "x", "✓", "✔"}
_NOT_SET = {*_FALSE, "f", "no", "n", "-", "none", *MARKS}
_FLAG = regex(f"(?i)|{'|'.join(_TRUE + _FALSE)}|[01]([.,]0*)?(e[-+]?0+)?")
UNITS = "$€£¥%"
_OF_AMOUNTS = {"(", *UNITS}

# Numbers are codes if this many values, and a tenth of all, mix letters and digits.
MANY_CODES = 8
# They are also codes if this share is like 12E3, and nothing has a point or a sign.
SOME_CODES = 0.05

_DIGIT, _PADDED = regex("[0-9]"), regex("0[0-9]+")
_SIGN = "[-+\u2212]"
_UNIT = f"[{UNITS}] ?"
_DIGITS = (
    "(?:(?:0|[1-9][0-9]*|[1-9][0-9]{{0,2}}(?:[{group} '\u202f][0-9]{{3}})+)"
    "(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]+)?"
)
# Accountants write -$5 as ($5), and -5 as (5).
_AMOUNT = (
    rf"(?:{_SIGN}?(?:{_UNIT})?|{_UNIT}{_SIGN}){_DIGITS}(?: ?[{UNITS}])?|\((?:{_UNIT})?{_DIGITS}\)"
)
_WITH_POINT = regex(_AMOUNT.format(group=",", mark="."))
_WITH_COMMA = regex(_AMOUNT.format(group=".", mark=","))
_FROM_POINT = str.maketrans("\u2212(", "--", f"), '\u202f{UNITS}")
_FROM_COMMA = str.maketrans("\u2212(,", "--.", f"). '\u202f{UNITS}")


def is_number(text: str) -> bool:
    """Whether the text is a number, with either decimal mark. A code such as 007 is not."""
    if text.isascii() and text.isdigit():
        return text == "0" or text[0] != "0"
    return bool(_WITH_POINT.fullmatch(text) or _WITH_COMMA.fullmatch(text))


def is_whole(text: str) -> bool:
    if text.isdecimal() or text[-1:] in UNITS or text[:1] in UNITS:
        return text.isdecimal()
    number = value(text, False)
    return (value(text, True) if math.isnan(number) else number).is_integer()


def is_fraction(text: str) -> bool:
    """Whether the text is a number that is not whole, and so a measurement, not an id."""
    return not is_whole(text) and is_number(text)


def is_mark(text: str) -> bool:
    """Whether the text is a usual way to say that a value is missing."""
    return text.lower() in MARKS


def is_word(text: str) -> bool:
    return not (text in ("", "-") or text.isdigit() or is_mark(text) or is_number(text))


def is_flag(text: str) -> bool:
    return bool(_FLAG.fullmatch(text)) or is_mark(text)


def is_set(text: str) -> bool | None:
    """Whether a flag or a count says that the item is there; None for any other text."""
    if text.isascii() and text.isdigit():
        return bool(text.strip("0"))
    if (lower := text.lower()) in TICKS or lower in _NOT_SET:
        return lower in TICKS
    return (value(text, False) > 0 or value(text, True) > 0) if is_number(text) else None


def is_numeric(texts: Sequence[str]) -> bool:
    """Whether most of these distinct values are numbers, and the others do not make them codes."""
    texts = [text for text in texts if not is_mark(text)]
    others = [text for text in texts if not is_number(text)]
    if not texts or 2 * len(others) > len(texts) or _are_versions(texts):
        return False
    if all(map(is_bracketed, texts)) or _are_codes(others, len(texts)):
        return False
    codes = sum(not text.isdigit() and _DIGIT.search(text) is not None for text in texts)
    return codes < SOME_CODES * len(texts) or not all(map(str.isalnum, texts))


def is_bracketed(text: str) -> bool:
    """Whether the text is like (5), which is a negative number only among other numbers."""
    return text.startswith("(") and set(text).isdisjoint(UNITS)


def _are_codes(others: Sequence[str], values: int) -> bool:
    """Whether the values that are no numbers are like 007, or many and like AB 123."""
    mixed = sum(bool(_DIGIT.search(text) and re.search("[A-Za-z]", text)) for text in others)
    return mixed >= max(MANY_CODES, A_FEW * values) or any(map(_PADDED.fullmatch, others))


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


def value(text: str, decimal_comma: bool) -> float:
    """The text's value, or NaN if it is not a finite number."""
    pattern, plain = (_WITH_COMMA, _FROM_COMMA) if decimal_comma else (_WITH_POINT, _FROM_POINT)
    number = float(text.translate(plain)) if pattern.fullmatch(text) else math.nan
    return number if math.isfinite(number) else math.nan


def without_marks(values: Floats, missing: Sequence[str]) -> Floats:
    """The numbers, with NaN for any that marks a missing value, such as -999."""
    marks = [value(mark, False) for mark in missing if is_number(mark)]
    return np.where(np.isin(values, marks), np.nan, values) if marks else values


def spelling(text: str, number: float) -> str:
    """One spelling for each number. Other texts, amounts and very long numbers stay."""
    return label(number) if abs(number) < 2**53 and _OF_AMOUNTS.isdisjoint(text) else text
