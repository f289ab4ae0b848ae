"""`changes`: give each row its day, and find the steps in the items' shares."""

from typing import TYPE_CHECKING, Any, Unpack

from krimp.answers.changes import find_changes
from krimp.answers.comparing.apart import set_apart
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
    return ChangesAnswer(find_changes(set_apart(data, by, dict(reading)), every)).export().frame()
