"""Cut a column of numbers, dates or times of day into ranges or periods."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.data.labels import label
from krimp.data.reading import Reading
from krimp.reading import dates, numbers
from krimp.reading.cells import Column
from krimp.reading.items import decimal_commas

_PERIODS = ("year", "quarter", "month", "weekday", "hour")
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_EXAMPLES = {
    "number": "numbers such as 2.5",
    "time": "times such as 12:00, or hour",
    "date": f"dates such as 2024-07-01, or one of {', '.join(_PERIODS)}",
}


class Scale(NamedTuple):
    kind: str
    """number, date or time."""
    values: Floats
    """For each cell: its number, or its seconds since 1970 or midnight; else NaN."""

    def cut(self, split: Sequence[str], first_lines: Int64s) -> tuple[list[str], Int64s]:
        """The groups' names, and the group of each value. By default, two halves of the rows."""
        if len(split) == 1 and split[0] in _PERIODS:
            return self._periods(split[0])
        cuts = sorted(set(map(self._value, split))) or [self._middle(self.values[first_lines])]
        ends, below = list(map(self._text, cuts)), "below" if self.kind == "number" else "before"
        between = (f"{low} to {below} {high}" for low, high in pairwise(ends))
        names = [f"{below} {ends[0]}", *between, f"from {ends[-1]}"]
        return names, np.searchsorted(cuts, self.values, "right")

    def _middle(self, values: Floats) -> float:
        """The cut that leaves the most even halves: at midnight, if there are several days."""
        values = values[~np.isnan(values)]
        if self.kind == "date" and len(np.unique(values // dates.DAY)) > 1:
            values = values // dates.DAY * dates.DAY
        distinct, counts = np.unique(values, return_counts=True)
        if len(distinct) < 2:
            raise KrimpError("there is only one group, so nothing to compare")
        return float(distinct[1 + np.abs(2 * counts.cumsum()[:-1] - len(values)).argmin()])

    def _periods(self, period: str) -> tuple[list[str], Int64s]:
        if self.kind != "date" and (self.kind, period) != ("time", "hour"):
            raise KrimpError(f"--split {period} needs dates, but the column holds {self.kind}s")
        seconds = np.nan_to_num(self.values).astype(np.int64)
        months = seconds.astype("datetime64[s]").astype("datetime64[M]").astype(np.int64)
        ways: dict[str, tuple[Int64s, Callable[[int], str]]] = {
            "year": (months // 12, lambda n: str(1970 + n)),
            "quarter": (months // 3, lambda n: f"{1970 + n // 4}-Q{n % 4 + 1}"),
            "month": (months, lambda n: f"{1970 + n // 12}-{n % 12 + 1:02}"),
            # 1970 began on a Thursday.
            "weekday": ((seconds // dates.DAY + 3) % 7, _WEEKDAYS.__getitem__),
            "hour": (seconds // 3600 % 24, "{:02}:00".format),
        }
        keys, name = ways[period]
        distinct, groups = np.unique(keys, return_inverse=True)
        return list(map(name, distinct.tolist())), groups

    def _value(self, text: str) -> float:
        value = numbers.value(text, decimal_comma=False)
        if self.kind == "time":
            value = dates.time_of_day(text.replace(".", ":", 1))
        elif self.kind == "date":  # A year or a month stands for its first day.
            day = text + "-01-01"[len(text) - 4 :]
            value = dates.seconds_of([day], "--split")[0] if text[:4].isdigit() else np.nan
        if np.isnan(value):
            raise KrimpError(f"for this column --split takes {_EXAMPLES[self.kind]}, not {text!r}")
        return value

    def _text(self, value: float) -> str:
        if self.kind == "number":
            return label(value)
        text = str(np.datetime64(int(value), "s")).replace("T", " ")
        is_date = self.kind == "date"
        return text.removesuffix(" 00:00:00") if is_date else text[11:].removesuffix(":00")


def scale_of(column: Column, name: str, reading: Reading) -> Scale | None:
    """None for categories."""
    values = [text for text in column.values if not numbers.is_mark(text)]
    if column.numbers is not None or numbers.is_numeric(values):
        has_commas = decimal_commas({name: column}, reading)[name]
        return Scale("number", column.as_numbers(has_commas))
    texts = [*column.texts, ""]  # An empty cell has the code -1.
    if 2 * np.isfinite(list(map(dates.time_of_day, values))).sum() > len(values):
        return Scale("time", np.array(list(map(dates.time_of_day, texts)))[column.codes])
    if 2 * sum(map(dates.is_time, values)) > len(values):
        return Scale("date", dates.seconds_of(texts, name)[column.codes])
    return None
