"""Cut a column of numbers, dates or times of day into ranges or periods."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.data.reading import first_few
from krimp.reading import numbers
from krimp.reading.cells import Column
from krimp.reading.deciding.roles import is_time
from krimp.reading.labels import label

PERIODS = ("year", "quarter", "month", "weekday", "hour")
_DAY = 86_400
_CLOCK = re.compile(
    r"(?i)([0-9]{1,2})[:.]([0-9]{2})(?:[:.]([0-9]{2})[.,0-9]*)?\s?(?:([ap])\.? ?m\.?)?"
    r"(?: ?(?:Z|UTC|[A-Z]{2,3}T))?(?: ?[-+][0-9]{1,2}(?::?[0-9]{2})?)?"
)
_IN_DIGITS = re.compile(r"([0-9]{4}|[0-9]{1,2})([-/.])([0-9]{1,2})\2([0-9]{1,4})[T, ]*(.*)")
_ZONE = re.compile(r"(:[0-9.]+) ?(Z|UTC|[-+][0-9]{2}:?[0-9]{2})$")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Scale(NamedTuple):
    kind: str
    """number, date or time."""
    values: Floats
    """For each cell: its number, or its seconds since 1970 or midnight; else NaN."""


def scale_of(column: Column, name: str, decimal_comma: bool) -> Scale | None:
    """None for categories."""
    known = [text for text in column.values if not numbers.is_mark(text)]
    if column.numbers is not None or numbers.is_numeric(known):
        return Scale("number", numbers_of(column, decimal_comma))
    if 2 * sum(bool(":" in text and _CLOCK.fullmatch(text)) for text in known) > len(known):
        return Scale("time", np.array(list(map(_clock, column.texts)))[column.codes])
    if 2 * sum(map(is_time, known)) > len(known):
        return Scale("date", _dates(column.texts, name)[column.codes])
    return None


def numbers_of(column: Column, decimal_comma: bool) -> Floats:
    """Each cell's number, or NaN."""
    values = np.array([*(numbers.value(text, decimal_comma) for text in column.texts), np.nan])
    return np.where(
        column.codes < 0, np.nan if column.numbers is None else column.numbers, values[column.codes]
    )


def cut(scale: Scale, split: Sequence[str], of_rows: Floats) -> tuple[list[str], Int64s]:
    """The groups' names, and the group of each value or -1. By default, two halves of the rows."""
    if len(split) == 1 and split[0] in PERIODS:
        names, groups = _periods(scale, split[0])
    else:
        cuts = sorted({_value(text, scale.kind) for text in split}) or [_middle(scale, of_rows)]
        ends = [_SPELL[scale.kind](value) for value in cuts]
        below = "below" if scale.kind == "number" else "before"
        between = (f"{low} to {below} {high}" for low, high in pairwise(ends))
        names = [f"{below} {ends[0]}", *between, f"from {ends[-1]}"]
        groups = np.searchsorted(cuts, scale.values, "right")
    return names, np.where(np.isnan(scale.values), -1, groups)


def _middle(scale: Scale, of_rows: Floats) -> float:
    """The cut that leaves the most even halves: at midnight, if there are several days."""
    values = of_rows[~np.isnan(of_rows)]
    if scale.kind == "date" and len(np.unique(values // _DAY)) > 1:
        values = values // _DAY * _DAY
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) < 2:
        raise KrimpError("there is only one group, so nothing to compare")
    return float(distinct[1 + np.abs(2 * counts.cumsum()[:-1] - len(values)).argmin()])


def _periods(scale: Scale, period: str) -> tuple[list[str], Int64s]:
    if scale.kind != "date" and (scale.kind, period) != ("time", "hour"):
        raise KrimpError(f"--split {period} needs dates, but the column holds {scale.kind}s")
    seconds = np.nan_to_num(scale.values).astype(np.int64)
    months = seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
    ways: dict[str, tuple[Int64s, Callable[[int], str]]] = {
        "year": (months // 12, lambda n: str(1970 + n)),
        "quarter": (months // 3, lambda n: f"{1970 + n // 4}-Q{n % 4 + 1}"),
        "month": (months, lambda n: f"{1970 + n // 12}-{n % 12 + 1:02}"),
        "weekday": ((seconds // _DAY + 3) % 7, _WEEKDAYS.__getitem__),  # 1970 began on a Thursday.
        "hour": (seconds // 3600 % 24, lambda n: f"{n:02}:00"),
    }
    keys, name = ways[period]
    distinct, groups = np.unique(keys, return_inverse=True)
    return list(map(name, distinct.tolist())), groups


def _value(text: str, kind: str) -> float:
    if kind == "date":
        value = float(_seconds([text], "ISO8601")[0])
    else:
        value = _clock(text) if kind == "time" else numbers.value(text, decimal_comma=False)
    if np.isnan(value):
        example = {
            "number": "numbers such as 2.5",
            "time": "times such as 12:00, or hour",
            "date": f"dates such as 2024-07-01, or one of {', '.join(PERIODS)}",
        }
        raise KrimpError(f"for this column --split takes {example[kind]}, not {text!r}")
    return value


def _clock(text: str) -> float:
    if not (parts := _CLOCK.fullmatch(text)):
        return np.nan
    hour = int(parts[1]) % 12 + 12 * (parts[4].lower() == "p") if parts[4] else int(parts[1])
    return 3600 * hour + 60 * int(parts[2]) + int(parts[3] or 0)


def _dates(texts: Sequence[str], column: str) -> Floats:
    """01/02/2024 is told by the other dates, or refused."""
    first = next(filter(is_time, texts))
    if not _IN_DIGITS.fullmatch(first):
        return _seconds(texts, "mixed")
    day_first, month_first, times = zip(*map(_both_ways, texts), strict=True)
    ways = (_seconds(days, "%Y-%m-%d") for days in (day_first, month_first))
    best, other = sorted(ways, key=lambda seconds: np.isnan(seconds).sum())
    if np.isnan(other).sum() == np.isnan(best).sum() and np.nansum(abs(other - best)):
        unclear = texts[int(np.argmax(abs(other - best) > 0))]
        raise KrimpError(
            f"the dates of {first_few([column])}, such as "
            f"{first_few([unclear])}, could have the day or the "
            "month first; write them as 2024-01-31"
        )
    return np.asarray(best + times)


def _both_ways(text: str) -> tuple[str, str, float]:
    """A date in digits as year-month-day, if the day or the month comes first; and its time."""
    if not (parts := _IN_DIGITS.fullmatch(text)):
        return "", "", np.nan
    one, _, two, year, clock = parts.groups()
    time = _clock(clock) if clock else 0
    if len(one) == 4:
        return f"{one}-{two}-{year}", f"{one}-{two}-{year}", time
    century = "" if len(year) > 2 else "19" if year >= "69" else "20"  # As POSIX has it.
    return f"{century}{year}-{two}-{one}", f"{century}{year}-{one}-{two}", time


def _seconds(texts: Sequence[str], form: str) -> Floats:
    """By the clock as it is written, whatever the time zone."""
    import pandas as pd

    local = [_ZONE.sub(r"\1", text) for text in texts]
    stamps = pd.to_datetime(local, format=form, errors="coerce", utc=True).tz_localize(None)
    return np.where(stamps.isna(), np.nan, stamps.as_unit("s").astype("int64"))


def _spell_date(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s")).removesuffix("T00:00:00").replace("T", " ")


def _spell_time(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s"))[11:].removesuffix(":00")


_SPELL: dict[str, Callable[[float], str]] = {
    "number": label,
    "date": _spell_date,
    "time": _spell_time,
}
