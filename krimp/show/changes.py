"""Changes as text, as an export and as a picture."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from krimp.answers.changes import Changes, ShareStep
from krimp.answers.listing.names import Names
from krimp.base.spelling import counted, percent
from krimp.show.exports import Export
from krimp.show.layout import Answer, Line, Section

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TOP, PICTURE_TOP = 20, 8
_WORDS = {"new": "new since", "gone": "gone since", "away": "away from", "back": "back since"}
_LEGEND = "before, after: the item's share of the rows since its last step, and until its next."
_NOTHING = "No item has a change that stands out from how shares vary by {}."


class ChangesAnswer(Answer):
    def __init__(self, found: Changes, top: int | None = None) -> None:
        self.found, self.top, self.names = found, top, Names(found.database.reading)

    def summary(self) -> dict[str, str]:
        database, days, every, edges, histories, undated, following = self.found
        rows, periods = counted(len(database), "row"), counted(len(edges) - 1, every)
        items = counted(int((database.supports > 0).sum()), "item")
        doubtful = f"{counted(following, 'item')} whose step may be due to the rows' length"
        return {
            "Data": f"{rows} from {days[0]} to {days[-1]}, in {periods}",
            "Left out": f"{counted(undated, 'row')} without a date" if undated else "",
            "Read as": database.reading.describe(),
            "Changed": f"{len(histories):,} of {items}",
            "Not listed": doubtful if following else "",
        }

    def body(self) -> Iterator[Section | str]:
        histories, top = self.found.histories, TOP if self.top is None else self.top
        if lines := [
            Line([_WORDS.get(kind, kind), str(start), percent(before), percent(after)], [item])
            for item, steps, _ in histories[:top]
            for start, before, after, kind, _ in steps
        ]:
            more = counted(len(histories) - top, "more item") if histories[top:] else ""
            yield Section(["change", "date", "before", "after"], "item", lines, "", more, [_LEGEND])
        elif not histories:
            yield _NOTHING.format(self.found.every)

    def export(self) -> Export:
        types = {"item": str} | ShareStep.__annotations__ | {"start": "datetime64[s]"}
        lines = [(h.item, *step) for h in self.found.histories[: self.top] for step in h.steps]
        return Export(types, lines, ["bits"])

    def csv(self) -> str:
        return self.export().csv()

    def picture(self) -> "Figure":
        """The shares over time of the items that changed most, with their steps drawn in."""
        from matplotlib.dates import ConciseDateFormatter
        from matplotlib.figure import Figure

        from krimp.show.pictures import COLOURS, PLAIN, caption

        _, days, every, edges, histories, *_ = self.found
        shown = histories[: self.top or PICTURE_TOP]
        figure = Figure((8, 0.8 + 1.25 * len(shown)), layout="constrained")
        title = f"What changed: {len(shown)} of {counted(len(histories), 'item')} with a step"
        figure.suptitle(title if shown else _NOTHING.format(every), fontsize=11)
        if not shown:
            return figure
        middles = days[(edges[:-1] + edges[1:]) // 2]
        panels = figure.subplots(len(shown), sharex=True, squeeze=False)[:, 0]
        for panel, (item, steps, shares) in zip(panels, shown, strict=True):
            starts = np.array([days[0], *(step.start for step in steps), days[-1] + 1])
            levels = [steps[0].before, *(step.after for step in steps), steps[-1].after]
            panel.plot(middles, shares, ".", color=COLOURS[0], clip_on=False, zorder=3)
            panel.step(starts, levels, where="post", color=COLOURS[1], clip_on=False, zorder=2.9)
            panel.set_title(caption([item], self.names), loc="left", size=9, **PLAIN)
            panel.set_ylim(bottom=0)
            panel.yaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
            panel.tick_params(labelsize=8)
            panel.spines[["top", "right"]].set_visible(False)
        axis = panels[-1].xaxis
        axis.set_major_formatter(ConciseDateFormatter(axis.get_major_locator()))  # type: ignore[no-untyped-call]
        legend = [f"share of the rows in each {every}", "share between the steps"]
        figure.legend(legend, loc="outside lower center", ncols=2, frameon=False, fontsize=9)
        return figure
