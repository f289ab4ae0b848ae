"""Changes as text, as CSV and as a frame."""

from typing import TYPE_CHECKING

from krimp.answers.changes.histories import Changes, ShareStep
from krimp.answers.questions import names_in
from krimp.base.spelling import counted, percent, printable, spell_label
from krimp.show.csvfile import to_csv
from krimp.show.text import Line, labelled, tabulated

if TYPE_CHECKING:
    from pandas import DataFrame

TOP = 20
COLUMNS = ("item", *ShareStep._fields)
_WORDS = {"new": "new since", "gone": "gone since", "away": "away from", "back": "back since"}


def nothing(found: Changes) -> str:
    return f"No item has a change that stands out from how shares vary by {found.calendar.every}."


def changes_frame(found: Changes) -> "DataFrame":
    import pandas as pd

    lines = [(history.item, *step) for history in found.histories for step in history.steps]
    types = (str, "datetime64[s]", float, float, str, float)
    return pd.DataFrame(lines, columns=list(COLUMNS)).astype(dict(zip(COLUMNS, types, strict=True)))


def changes_csv(found: Changes, top: int | None = None) -> str:
    rows = (
        [spell_label(item), str(start), f"{before:.6g}", f"{after:.6g}", kind, f"{bits:.3f}"]
        for item, steps, _ in found.histories[:top]
        for start, before, after, kind, bits in steps
    )
    return to_csv(COLUMNS, zip(*rows, strict=True))


def changes_text(found: Changes, width: int | None, top: int = TOP) -> str:
    parts = [labelled(_summary(found), width)]
    lines = [
        Line([_WORDS.get(kind, kind), str(start), percent(before), percent(after)], [item])
        for item, steps, _ in found.histories[:top]
        for start, before, after, kind, _ in steps
    ]
    if lines:
        headings, names = ["change", "date", "before", "after"], names_in(found.database)
        more = len(found.histories) - top
        rest = f"\n... and {counted(more, 'more item')}" if more > 0 else ""
        parts += [tabulated(headings, lines, names, width, "item") + rest]
        parts += [
            "before, after: the item's share of the rows since its last step, and until its next."
        ]
    elif not found.histories:
        parts.append(nothing(found))
    return "\n\n".join(parts)


def _summary(found: Changes) -> dict[str, str]:
    days, every, edges = found.calendar
    lines = {
        "Data": f"{counted(len(found.database), 'row')} from {days[0]} to {days[-1]}, "
        f"in {counted(len(edges) - 1, every)}",
        "Left out": found.undated and f"{counted(found.undated, 'row')} without a date",
        "Read as": found.database.reading.describe(),
        "Changed": f"{len(found.histories):,} of "
        + counted(int((found.database.supports > 0).sum()), "item"),
        "Not listed": found.following
        and f"{counted(found.following, 'item')} whose step may be due to the rows' length",
    }
    return {heading: printable(line) for heading, line in lines.items() if line}
