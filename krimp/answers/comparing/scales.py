"""Cut a column of numbers, dates or times of day into ranges or periods."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.data.labels import label
from krimp.reading import dates, numbers
from krimp.reading.cells import Column

PERIODS = ("year", "quarter", "month", "weekday", "hour")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


class Scale(NamedTuple):
    kind: str
    """number, date or time."""
    values: Floats
    """For each cell: its number, or its seconds since 1970 or midnight; else NaN."""


def scale_of(column: Column, name: str, decimal_comma: bool) -> Scale | None:
    """None for categories."""
    values = [text for text in column.values if not numbers.is_mark(text)]
    if column.numbers is not None or numbers.is_numeric(values):
        return Scale("number", numbers.of_cells(column, decimal_comma))
    texts = [*column.texts, ""]  # An empty cell has the code -1.
    if 2 * np.isfinite(list(map(dates.time_of_day, values))).sum() > len(values):
        return Scale("time", np.array(list(map(dates.time_of_day, texts)))[column.codes])
    if 2 * sum(map(dates.is_time, values)) > len(values):
        return Scale("date", dates.seconds_of(texts, name)[column.codes])
    return None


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
    if scale.kind == "date" and len(np.unique(values // dates.DAY)) > 1:
        values = values // dates.DAY * dates.DAY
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
        # 1970 began on a Thursday.
        "weekday": (
            (seconds // dates.DAY + 3) % 7,
            _WEEKDAYS.__getitem__,
        ),
        "hour": (seconds // 3600 % 24, lambda n: f"{n:02}:00"),
    }
    keys, name = ways[period]
    distinct, groups = np.unique(keys, return_inverse=True)
    return list(map(name, distinct.tolist())), groups


def _value(text: str, kind: str) -> float:
    value = numbers.value(text, decimal_comma=False)
    if kind == "time":
        value = dates.time_of_day(text.replace(".", ":", 1))
    elif kind == "date":  # A year or a month stands for its first day.
        day = text + "-01-01"[len(text) - 4 :]
        value = dates.seconds_of([day], "--split")[0] if text[:4].isdigit() else np.nan
    if np.isnan(value):
        example = {
            "number": "numbers such as 2.5",
            "time": "times such as 12:00, or hour",
            "date": f"dates such as 2024-07-01, or one of {', '.join(PERIODS)}",
        }
        raise KrimpError(f"for this column --split takes {example[kind]}, not {text!r}")
    return value


def _spell_date(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s")).removesuffix("T00:00:00").replace("T", " ")


def _spell_time(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s"))[11:].removesuffix(":00")


_SPELL: dict[str, Callable[[float], str]] = {
    "number": label,
    "date": _spell_date,
    "time": _spell_time,
}
