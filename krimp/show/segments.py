"""Segments as text, as an export, as a picture, and row by row as CSV."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from krimp.answers.listing.names import Names
from krimp.answers.segments.mixture import MOST_FOUND
from krimp.answers.segments.segmentation import Segment, Segmentation, Trait
from krimp.base.spelling import counted, percent, spell_label
from krimp.data.database import Database
from krimp.show.bars import caption, chart, check_top, paired_bars
from krimp.show.exports import Export, to_csv
from krimp.show.text import Line, Section, laid_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure

ONE_KIND = "The rows are of one kind: no split into segments describes them in fewer bits."


def segments_export(found: Segmentation) -> Export:
    no_traits: list[Any] = [(None, np.nan, np.nan)]
    lines = [
        (number, segment.rows, *trait)
        for number, segment in enumerate(found.segments)
        for trait in segment.traits or no_traits
    ]
    return Export(["segment", "rows", *Trait._fields], lines, {})


def segments_csv(found: Segmentation, database: Database) -> str:
    columns: dict[str, Any] = {"row": np.arange(1, len(database) + 1)}
    if database.ids is not None:
        columns["transaction"] = map(spell_label, database.ids)
    elif database.lines is not None:
        columns["line"] = database.lines
    numbers = (found.segment_of(database) + 1).tolist()
    columns["segment"] = (str(number) if number else "" for number in numbers)
    return to_csv(columns)


def heading(number: int, segment: Segment, database: Database) -> str:
    size = f"{counted(segment.rows, 'row')} ({percent(segment.rows / len(database))})"
    has_baskets = database.reading.layout != "table"
    length = f", with {segment.mean_length:,.1f} items on average" if has_baskets else ""
    return f"Segment {number}: {size}{length}"


def segments_text(found: Segmentation, database: Database, top: int, width: int | None) -> str:
    data = f"{counted(len(database), 'row')}, {counted(len(found.items), 'item')}"
    if empty := len(database) - sum(segment.rows for segment in found.segments):
        data += f"; in no segment: {counted(empty, 'empty row')}"
    summary = {"Data": data, "Read as": database.reading.describe(), "Segments": _how_many(found)}
    return laid_out(summary, _body(found, database, top), Names(database.reading), width)


def plot_segments(found: Segmentation, database: Database, top: int) -> "Figure":
    names, captions, bar_rows = Names(database.reading), [], []
    for number, segment in enumerate(found.segments, 1):
        captions.append(heading(number, segment, database))
        for trait in segment.traits[:top]:
            bar_rows.append(len(captions))
            captions.append(caption([trait.item], names))
    check_top(len(captions))
    title = f"{counted(len(found.segments), 'segment')} in {counted(len(database), 'row')}"
    figure, (panel,), places = chart(title, captions, (1,))
    for row, label in enumerate(panel.get_yticklabels()):
        label.set_fontweight("normal" if row in bar_rows else "bold")
    traits = [trait for segment in found.segments for trait in segment.traits[:top]]
    shares = [(trait.inside, trait.outside) for trait in traits]
    notes = [f"{percent(inside)} against {percent(outside)}" for inside, outside in shares]
    paired_bars(panel, places[bar_rows], shares, notes, ["inside the segment", "outside it"])
    return figure


def _body(found: Segmentation, database: Database, top: int) -> Iterator[Section | str]:
    if len(found.segments) == 1:
        yield "" if found.asked else ONE_KIND
        return
    for number, segment in enumerate(found.segments, 1):
        title = heading(number, segment, database)
        lines = [Line(list(map(percent, shares)), [item]) for item, *shares in segment.traits[:top]]
        if segment.traits:
            yield Section(["inside", "outside"], "item", lines, title)
        else:
            yield f"{title}\nNo single item is clearly more common here than in the other rows."
    legend = "inside, outside: the item's share of the rows in this segment, and in all others."
    if database.column_of is not None:
        legend += "\nThe shares of a column's value are of the rows in which it is not blank."
    yield legend


def _how_many(found: Segmentation) -> str:
    count = len(found.segments)
    if count == found.asked:
        return f"{count}, as asked"
    if found.asked:
        return f"{count}, since the others of the {found.asked} stayed empty"
    if count == MOST_FOUND:
        return f"{count}, the most that are tried; --count asks for fewer or more"
    return f"{count}, which describes the data in the fewest bits"
