"""Segments as text, as an export, as a picture, and row by row as CSV."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from krimp.answers.listing.names import Names
from krimp.answers.segments.mixture import MOST_FOUND
from krimp.answers.segments.segmentation import Segment, Segmentation
from krimp.base.spelling import counted, percent, spell_label
from krimp.data.database import Database
from krimp.show.exports import to_csv
from krimp.show.layout import Answer, Line, Section, check_bars

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ONE_KIND = "The rows are of one kind: no split into segments describes them in fewer bits."


class SegmentsAnswer(Answer):
    def __init__(self, found: Segmentation, database: Database, top: int) -> None:
        self.found, self.database, self.top = found, database, top
        self.names, numbered = Names(database.reading), enumerate(found.segments, 1)
        self._traits = {self._heading(number, each): each.traits for number, each in numbered}

    def summary(self) -> dict[str, str]:
        (items, _, segments, asked), rows = self.found, len(self.database)
        data = f"{counted(rows, 'row')}, {counted(len(items), 'item')}"
        if empty := rows - sum(segment.rows for segment in segments):
            data += f"; in no segment: {counted(empty, 'empty row')}"
        why = "which describes the data in the fewest bits"
        if asked:
            is_met = len(segments) == asked
            why = "as asked" if is_met else f"since the others of the {asked} stayed empty"
        elif len(segments) == MOST_FOUND:
            why = "the most that are tried; --count asks for fewer or more"
        described = self.database.reading.describe()
        return {"Data": data, "Read as": described, "Segments": f"{len(segments)}, {why}"}

    def body(self) -> Iterator[Section | str]:
        if len(self._traits) == 1:
            yield from () if self.found.asked else [ONE_KIND]
            return
        for title, traits in self._traits.items():
            lines = [Line([*map(percent, shares)], [item]) for item, *shares in traits[: self.top]]
            none = f"{title}\nNo single item is clearly more common here than in the other rows."
            yield Section(["inside", "outside"], "item", lines, title) if traits else none
        legend = "inside, outside: the item's share of the rows in this segment, and in all others."
        if self.database.column_of is not None:
            legend += "\nThe shares of a column's value are of the rows in which it is not blank."
        yield legend

    def csv(self) -> str:
        """Each row's segment."""
        database = self.database
        columns: dict[str, Any] = {"row": np.arange(1, len(database) + 1)}
        if database.ids is not None:
            columns["transaction"] = map(spell_label, database.ids)
        elif database.lines is not None:
            columns["line"] = database.lines
        numbers = (self.found.segment_of(database) + 1).tolist()
        return to_csv(columns | {"segment": (str(number or "") for number in numbers)})

    def picture(self) -> "Figure":
        from krimp.show.pictures import Bars, caption, chart

        rows = []
        for heading, traits in self._traits.items():
            rows.append(Bars(heading))
            for item, *shares in traits[: self.top]:
                note = " against ".join(map(percent, shares))
                rows.append(Bars(caption([item], self.names), shares, [note]))
        check_bars(len(rows))
        title = f"{counted(len(self._traits), 'segment')} in {counted(len(self.database), 'row')}"
        return chart(title, rows, ["inside the segment", "outside it"])

    def _heading(self, number: int, segment: Segment) -> str:
        size = f"{counted(segment.rows, 'row')} ({percent(segment.rows / len(self.database))})"
        has_baskets = self.database.reading.layout != "table"
        length = f", with {segment.mean_length:,.1f} items on average" if has_baskets else ""
        return f"Segment {number}: {size}{length}"
