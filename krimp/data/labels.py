"""How Python values become the text of cells."""

import json
import sys
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime
from enum import Enum

import numpy as np

from krimp.base.errors import KrimpError
from krimp.base.spelling import regex

_STAMP = regex(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(:\d\d)?(\.\d+)?(Z|[-+]\d\d:\d\d)?")


def label(item: object) -> str:
    """The text that stands for a value, as a CSV file would hold it; empty if it is missing.

    >>> [label(item) for item in (7, 7.0, 2.5, " 007 ", True, None, float("nan"))]
    ['7', '7', '2.5', '007', 'True', '', '']
    """
    if isinstance(item, str):
        return clean(str(item))
    if isinstance(item, int):
        return str(item)
    if isinstance(item, (float, np.floating)):
        # A missing value turns a column of integers into floats, which must not change its labels.
        is_whole = item.is_integer() and abs(float(item)) < 1e16
        return str(int(item)) if is_whole else "" if item != item else str(item)
    if isinstance(item, bytes):
        return clean(item.decode(errors="backslashreplace"))
    if _is_collection(item):
        raise KrimpError(
            f"an item must be a single value, not a {type(item).__name__}; "
            "for a groupby, pass its .agg(list)"
        )
    if _is_missing(item):
        return ""
    if isinstance(item, datetime):
        return str(item).removesuffix(" 00:00:00")
    return clean(str(item))


def cell_label(value: object) -> str:
    """As `label`, but a cell of a column may hold a whole list.

    >>> cell_label({"tea", 7})
    '["7", "tea"]'
    """
    if isinstance(value, str | int | float) or not _is_collection(value):
        return label(value)
    assert isinstance(value, Iterable)
    if isinstance(value, Mapping):
        return clean(str(value))
    parts = list(map(cell_label, value))
    parts = sorted(parts) if isinstance(value, set | frozenset) else parts
    return json.dumps(parts, ensure_ascii=False)


def name_label(name: object) -> str:
    """The label of a column, whose name is a tuple if the frame has several levels of them."""
    return label(str(name) if isinstance(name, tuple) else name)


def clean(text: str) -> str:
    """Text without padding, and without the differences that no one can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).replace("\xa0", " ").replace("\ufeff", "")
    return text.strip()


def plain_stamp(text: str) -> str:
    """One spelling for a date and time, whichever program wrote it. Any other text stays.

    >>> plain_stamp("2024-03-01T00:00:00.000"), plain_stamp("2024-03-01 09:30Z")
    ('2024-03-01', '2024-03-01 09:30:00+00:00')
    """
    if not (found := _STAMP.fullmatch(text)):
        return text
    day, minutes, seconds, fraction, zone = found.groups("")
    clock = minutes + (seconds or ":00") + fraction.rstrip("0").rstrip(".")
    return f"{day} {clock}{zone.replace('Z', '+00:00')}".removesuffix(" 00:00:00")


def _is_collection(value: object) -> bool:
    is_single = isinstance(value, Enum | bytes) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_single


def _is_missing(item: object) -> bool:
    if isinstance(item, np.datetime64 | np.timedelta64):
        return bool(np.isnat(item))
    pandas = sys.modules.get("pandas")
    return item is None or (pandas is not None and (item is pandas.NA or item is pandas.NaT))
