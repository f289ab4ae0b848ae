"""The shares over time of the items that changed most, with their steps drawn in."""

import numpy as np
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure

from krimp.answers.changes.histories import Changes
from krimp.answers.questions import names_in
from krimp.base.spelling import counted
from krimp.show.bars import COLOURS, caption, check_top
from krimp.show.changes import nothing

TOP = 8


def plot_changes(found: Changes, top: int = TOP) -> Figure:
    check_top(top)
    shown, names = found.histories[:top], names_in(found.database)
    days, every, edges = found.calendar
    figure = Figure((8, 0.8 + 1.25 * len(shown)), layout="constrained")
    title = f"What changed: {len(shown)} of {counted(len(found.histories), 'item')} with a step"
    figure.suptitle(title if shown else nothing(found), fontsize=11)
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
