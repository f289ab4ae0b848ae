"""Segments as text, as a frame, and row by row as CSV."""

from typing import TYPE_CHECKING, Any

import numpy as np

from krimp.answers.questions import names_in
from krimp.answers.segments.mixture import MOST_FOUND
from krimp.answers.segments.segmentation import Segment, Segmentation, Trait
from krimp.base.spelling import counted, percent, printable, spell_label
from krimp.data.database import Database
from krimp.show.csvfile import CsvColumn, to_csv
from krimp.show.text import Line, labelled, tabulated

if TYPE_CHECKING:
    from pandas import DataFrame

ONE_KIND = "The rows are of one kind: no split into segments describes them in fewer bits."


def segments_frame(found: Segmentation) -> "DataFrame":
    import pandas as pd

    no_traits: list[Any] = [(None, np.nan, np.nan)]
    lines = [
        (number, segment.rows, *trait)
        for number, segment in enumerate(found.segments)
        for trait in segment.traits or no_traits
    ]
    return pd.DataFrame(lines, columns=["segment", "rows", *Trait._fields])


def segments_csv(found: Segmentation, database: Database) -> str:
    columns: dict[str, CsvColumn] = {"row": np.arange(1, len(database) + 1)}
    if database.ids is not None:
        columns["transaction"] = map(spell_label, database.ids)
    elif database.lines is not None:
        columns["line"] = database.lines
    numbers = (found.segment_of(database) + 1).tolist()
    columns["segment"] = (str(number) if number else "" for number in numbers)
    return to_csv(list(columns), columns.values())


def heading(number: int, segment: Segment, database: Database) -> str:
    size = f"{counted(segment.rows, 'row')} ({percent(segment.rows / len(database))})"
    has_baskets = database.reading.layout != "table"
    length = f", with {segment.mean_length:,.1f} items on average" if has_baskets else ""
    return f"Segment {number}: {size}{length}"


def segments_text(found: Segmentation, database: Database, top: int, width: int | None) -> str:
    data = f"{counted(len(database), 'row')}, {counted(len(found.items), 'item')}"
    if empty := len(database) - sum(segment.rows for segment in found.segments):
        data += f"; in no segment: {counted(empty, 'empty row')}"
    summary = {"Data": data, "Read as": printable(database.reading.describe())}
    parts, names = [labelled(summary | {"Segments": _how_many(found)}, width)], names_in(database)
    if len(found.segments) == 1:
        return parts[0] if found.asked else f"{parts[0]}\n\n{ONE_KIND}"
    for number, segment in enumerate(found.segments, 1):
        lines = [Line(list(map(percent, shares)), [item]) for item, *shares in segment.traits[:top]]
        traits = tabulated(["inside", "outside"], lines, names, width, "item")
        if not segment.traits:
            traits = "No single item is clearly more common here than in the other rows."
        parts.append(f"{heading(number, segment, database)}\n{traits}")
    legend = "inside, outside: the item's share of the rows in this segment, and in all others."
    if database.column_of is not None:
        legend += "\nThe shares of a column's value are of the rows in which it is not blank."
    return "\n\n".join([*parts, legend])


def _how_many(found: Segmentation) -> str:
    count = len(found.segments)
    if count == found.asked:
        return f"{count}, as asked"
    if found.asked:
        return f"{count}, since the others of the {found.asked} stayed empty"
    if count == MOST_FOUND:
        return f"{count}, the most that are tried; --count asks for fewer or more"
    return f"{count}, which describes the data in the fewest bits"
