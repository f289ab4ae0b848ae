"""`compare`: pool the groups, find the patterns of all rows, test each one's shares."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from krimp.answers.comparing.apart import set_apart
from krimp.answers.comparing.differences import Comparison
from krimp.answers.comparing.groups import by_column
from krimp.answers.comparing.stacking import by_source, named
from krimp.api.patterns import compress
from krimp.base.errors import KrimpError
from krimp.data.labels import label
from krimp.reading.request import ReadingOptions
from krimp.show.comparison import ComparisonAnswer

if TYPE_CHECKING:
    from pandas import DataFrame


def compare(
    data: Any,
    *others: Any,
    by: object = None,
    groups: object = None,
    split: object = None,
    effort: float = 1.0,
    max_seconds: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **reading: Unpack[ReadingOptions],
) -> "DataFrame":
    """The patterns and items whose shares differ between groups, strongest first.

    Args:
        data, *others: one source with `by`, a source for each group, or a dictionary of them.
        by: the column that holds the groups, an item (rows with it against those without), or
            a value for each line of the data. Part of a name will do if it fits only one.
        groups: only these groups; a single one is compared with all the others together.
        split: where to cut a column of numbers, dates or times, or "year", "quarter", "month",
            "weekday" or "hour". By default, one with many values is cut into two halves.
        effort, max_seconds, threads, progress: for the search, as in `compress`.
        **reading: options of `krimp.read`.

    Returns:
        A line for each significant `pattern`: the `group` that stands out, the `difference` of its
        share from that of the other rows, the corrected `p_value`, the longer pattern that it is
        `explained_by` if any, that group's `rate` among the rows with the pattern and its
        `rate_without` it, and a column `share_NAME` for each group. Shares are of the rows that
        answered, and the item `COLUMN=(blank)` stands for those that did not.

    >>> found = compare([["tea", "jam"], ["tea"]] * 20, [["tea"]] * 40)
    >>> found[["pattern", "group", "share_a", "share_b"]]
      pattern group  share_a  share_b
    0  (jam,)     a      0.5      0.0
    """
    limits = {"max_seconds": max_seconds, "threads": threads}
    search = {"effort": effort, "progress": progress, **limits}
    found = comparison([data, *others], by, groups, split, search, dict(reading))
    frame = ComparisonAnswer(found).export().frame()
    frame.attrs["rows"] = dict(zip(found.groups.names, found.groups.sizes.tolist(), strict=True))
    return frame


def comparison(
    sources: Sequence[Any],
    by: object,
    picked: object,
    split: object,
    search: dict[str, Any],
    reading: dict[str, Any],
) -> Comparison:
    is_named = len(sources) == 1 and isinstance(sources[0], Mapping)
    if (by is None) != (is_named or len(sources) > 1):
        raise KrimpError(
            "compare takes either one dataset and --by COLUMN (by=), or several datasets"
        )
    if by is not None:
        apart = set_apart(sources[0], by, reading)
        groups = by_column(apart, _labels(picked), _labels(split), bool(reading.get("keep_case")))
    elif picked is None and split is None:
        groups = by_source(sources[0] if is_named else named(sources), reading)
    else:
        raise KrimpError("--group (groups=) and --split need --by COLUMN")
    return Comparison(compress(groups.database, rules=False, **search), groups)


def _labels(values: object) -> list[str]:
    several = values if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    return [label(value) for value in several if value is not None]
