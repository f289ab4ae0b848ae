"""Changes as text, as an export and as a picture."""

from typing import TYPE_CHECKING

import numpy as np

from krimp.answers.changes.histories import Changes, ShareStep
from krimp.answers.listing.names import Names
from krimp.base.spelling import counted, percent
from krimp.show.bars import COLOURS, caption
from krimp.show.exports import Export
from krimp.show.text import Line, Section, laid_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TOP, PICTURE_TOP = 20, 8
_WORDS = {"new": "new since", "gone": "gone since", "away": "away from", "back": "back since"}
_LEGEND = "before, after: the item's share of the rows since its last step, and until its next."


def changes_export(found: Changes, top: int | None = None) -> Export:
    columns, types = ("item", *ShareStep._fields), (str, "datetime64[s]", float, float, str, float)
    lines = [(item, *step) for item, steps, _ in found.histories[:top] for step in steps]
    return Export(columns, lines, dict(zip(columns, types, strict=True)), ["bits"])


def changes_text(found: Changes, width: int | None, top: int = TOP) -> str:
    lines = [
        Line([_WORDS.get(kind, kind), str(start), percent(before), percent(after)], [item])
        for item, steps, _ in found.histories[:top]
        for start, before, after, kind, _ in steps
    ]
    more = counted(len(found.histories) - top, "more item") if found.histories[top:] else ""
    listed = Section(["change", "date", "before", "after"], "item", lines, "", more, [_LEGEND])
    body = listed if lines else "" if found.histories else _nothing(found)
    return laid_out(_summary(found), [body], Names(found.database.reading), width)


def plot_changes(found: Changes, top: int = PICTURE_TOP) -> "Figure":
    """The shares over time of the items that changed most, with their steps drawn in."""
    from matplotlib.dates import ConciseDateFormatter
    from matplotlib.figure import Figure

    shown, names = found.histories[:top], Names(found.database.reading)
    days, every, edges = found.calendar
    figure = Figure((8, 0.8 + 1.25 * len(shown)), layout="constrained")
    title = f"What changed: {len(shown)} of {counted(len(found.histories), 'item')} with a step"
    figure.suptitle(title if shown else _nothing(found), fontsize=11)
    if not shown:
        return figure
    middles = days[(edges[:-1] + edges[1:]) // 2]
    panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
    for panel, (item, steps, shares) in zip(panels, shown, strict=True):
        starts = np.array([days[0], *(step.start for step in steps), days[-1] + 1])
        levels = [steps[0].before, *(step.after for step in steps), steps[-1].after]
        panel.plot(middles, shares, ".", color=COLOURS[0], clip_on=False, zorder=3)
        panel.step(starts, levels, where="post", color=COLOURS[1], clip_on=False, zorder=2.9)
        panel.set_title(caption([item], names), loc="left", size=9, parse_math=False, usetex=False)
        panel.set_ylim(bottom=0)
        panel.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        panel.tick_params(labelsize=8)
        panel.spines[["top", "right"]].set_visible(False)
    locator = panels[-1].xaxis.get_major_locator()
    panels[-1].xaxis.set_major_formatter(ConciseDateFormatter(locator))  # type: ignore[no-untyped-call]
    legend = [f"share of the rows in each {every}", "share between the steps"]
    figure.legend(legend, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
    return figure


def _nothing(found: Changes) -> str:
    return f"No item has a change that stands out from how shares vary by {found.calendar.every}."


def _summary(found: Changes) -> dict[str, str]:
    database, (days, every, edges), histories, undated, following = found
    items = counted(int((database.supports > 0).sum()), "item")
    doubtful = f"{counted(following, 'item')} whose step may be due to the rows' length"
    return {
        "Data": f"{counted(len(database), 'row')} from {days[0]} to {days[-1]}, "
        f"in {counted(len(edges) - 1, every)}",
        "Left out": f"{counted(undated, 'row')} without a date" if undated else "",
        "Read as": database.reading.describe(),
        "Changed": f"{len(histories):,} of {items}",
        "Not listed": doubtful if following else "",
    }
