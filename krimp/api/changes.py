"""`changes`: give each row its day, and find the steps in the items' shares."""

from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from krimp.answers.changes.histories import Changes, Dates, find_changes
from krimp.answers.comparing.pooling import MOST_MIXED, SetApart, set_apart
from krimp.answers.comparing.scales import scale_of
from krimp.answers.questions import with_written_noes
from krimp.base.errors import KrimpError
from krimp.data.reading import first_few
from krimp.reading.dates import DAY
from krimp.reading.request import ReadingOptions
from krimp.show.changes import ChangesAnswer

if TYPE_CHECKING:
    from pandas import DataFrame


def changes(
    data: Any, by: object, every: str | None = None, **reading: Unpack[ReadingOptions]
) -> "DataFrame":
    """The steps of the items whose share changed over time, the strongest item first.

    Args:
        data: anything that `krimp.read` takes.
        by: the column that holds the dates, or a date for each line of the data.
        every: "day", "week" or "month". By default it follows from the span of the dates.
        **reading: options of `krimp.read`.

    Returns:
        A line for each step: the `item`, the day on which its new share `start`s, its shares
        `before` and `after`, the `kind` of step, and the `bits` that it saves.

    >>> days = [f"2024-03-{1 + row // 10:02}" for row in range(280)]
    >>> changes([["tea"]] * 140 + [["tea"], ["tea", "jam"]] * 70, by=days).iloc[:, :5]
      item      start  before  after kind
    0  jam 2024-03-15     0.0    0.5  new
    """
    return ChangesAnswer(changes_in(data, by, every, dict(reading))).export().frame()


def changes_in(data: Any, by: object, every: str | None, reading: dict[str, Any]) -> Changes:
    apart = set_apart(data, by, reading)
    return find_changes(with_written_noes(apart.source), _day_of_each_row(apart), every)


def _day_of_each_row(apart: SetApart) -> Dates:
    """A transaction's day is that of its earliest line."""
    name, rows = first_few([apart.name]), len(apart.database)
    scale = scale_of(apart.column, apart.name, apart.decimal_comma)
    if not scale or scale.kind != "date":
        raise KrimpError(f"--by (by=) needs dates such as 2024-01-31, but {name} holds no dates")
    is_used = apart.row_of >= 0
    row_of, days = apart.row_of[is_used], scale.values[is_used] // DAY
    first = np.full(rows, np.nan)
    np.fmin.at(first, row_of, days)
    mixed = len(np.unique(row_of[days > first[row_of] + 1]))  # One may run past midnight.
    if mixed > MOST_MIXED * rows:
        raise KrimpError(
            f"{name} changes within {mixed:,} of {rows:,} transactions; "
            "add it with a further --transaction"
        )
    return first.astype("datetime64[D]")
