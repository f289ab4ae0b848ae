"""How cells and Python values become item labels."""

import sys
import unicodedata
from collections.abc import Iterable
from datetime import datetime
from enum import Enum

import numpy as np

from krimp.errors import KrimpError


def label(item: object) -> str:
    """The text that stands for a value, as a CSV file would hold it; empty if it is missing.

    >>> [label(item) for item in (7, 7.0, 2.5, " 007 ", True, None, float("nan"))]
    ['7', '7', '2.5', '007', 'True', '', '']
    """
    if isinstance(item, str):
        return clean(str(item))
    if isinstance(item, float | np.floating):
        return _float_label(item)
    if isinstance(item, bytes):
        return clean(item.decode(errors="backslashreplace"))
    if isinstance(item, Iterable) and not isinstance(item, Enum):
        raise KrimpError(
            f"an item must be a single value, not a {type(item).__name__}; "
            "if a column holds the baskets, pass that column alone; "
            "for a groupby, pass its .agg(list)"
        )
    if _is_missing(item):
        return ""
    if isinstance(item, datetime):
        return str(item).removesuffix(" 00:00:00")
    return clean(str(item))


def name_label(name: object) -> str:
    """The label of a column, whose name is a tuple if the frame has several levels of them."""
    return label(str(name) if isinstance(name, tuple) else name)


def clean(text: str) -> str:
    """Text without padding, and without the differences that no one can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\ufeff", "")
    return text.strip()


def _float_label(number: float | np.floating) -> str:
    if number != number:
        return ""
    # A missing value turns a column of integers into floats, which must not change its labels.
    return str(int(number)) if number.is_integer() and abs(float(number)) < 1e16 else str(number)


def _is_missing(item: object) -> bool:
    if isinstance(item, np.datetime64 | np.timedelta64):
        return bool(np.isnat(item))
    pandas = sys.modules.get("pandas")
    return item is None or (pandas is not None and (item is pandas.NA or item is pandas.NaT))
