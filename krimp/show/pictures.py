"""The bar chart of every answer: a row of bars for each itemset, with its items on the left."""

import io
from collections.abc import Sequence
from textwrap import wrap
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from krimp.answers.listing.names import Names
from krimp.base.arrays import Floats

# Distinct for colour-blind readers too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9")
# Users' text is no formula, whatever dollar signs it has.
PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}

_BAR_INCHES, _LINE_INCHES = 7, 0.15
_ROOM, _SENTENCE_ROOM = (3, 80), (7, 120)  # The lines and columns for one itemset.
_NO_DATE: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


class Bars(NamedTuple):
    """One row of a chart. Without shares it is a heading."""

    caption: str
    shares: Sequence[float] = ()
    notes: Sequence[str] = ()
    """What stands beside each bar. With one note, a second share is a thin bar over the first."""


def caption(items: Sequence[str], names: Names) -> str:
    """As many whole items as there is room for, and at least one."""
    room, width = _SENTENCE_ROOM if names.stacked else _ROOM
    items, lines = names.in_order(items), list[str]()
    for count in range(1, len(items) + 1):
        longer = [
            part.strip()
            for line in names.lines(items[:count], width)
            for part in wrap(line, width + 1, break_on_hyphens=False)
        ]
        if lines and len(longer) > room:
            return "\n".join(lines) + f" ... ({len(items):,} items)"
        lines = longer
    return "\n".join(lines)


def chart(
    title: str, rows: list[Bars], legend: Sequence[str], saves: list[float] | None = None
) -> Figure:
    """A figure that needs no display. Each row's saving, if given, stands in a second panel."""
    # Heights and places are in lines of text, from the top.
    heights = np.array([max(row.caption.count("\n") + 1, len(row.notes)) + 1.0 for row in rows])
    places, widths = heights.cumsum() - heights / 2, [1] if saves is None else [3, 1]
    figure = Figure((_BAR_INCHES, 1.6 + _LINE_INCHES * heights.sum()), layout="constrained")
    panels = figure.subplots(1, len(widths), sharey=True, width_ratios=widths, squeeze=False)[0]
    figure.suptitle(title, fontsize=11, **PLAIN)
    panels[0].set_yticks(places, [row.caption for row in rows], fontsize=8, **PLAIN)
    panels[0].set_ylim(max(heights.sum(), 1), 0)
    for label, row in zip(labels := panels[0].get_yticklabels(), rows, strict=True):
        label.set_fontweight("normal" if row.shares else "bold")
    widest = max((label.get_window_extent().width for label in labels), default=0)
    figure.set_figwidth(_BAR_INCHES + widest / figure.dpi)
    for panel in panels:
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.tick_params(axis="y", length=0)
        panel.spines[["top", "right"]].set_visible(False)
        for place, height in zip(places[1::2], heights[1::2], strict=True):
            panel.axhspan(place - height / 2, place + height / 2, color="#F4F4F4", lw=0, zorder=0)
    panels[0].set_xlabel("share of the rows")
    panels[0].xaxis.set_major_formatter(PercentFormatter(1))
    if drawn := [at for at, row in enumerate(rows) if row.shares]:
        _draw_shares(panels[0], places[drawn], [rows[at] for at in drawn], legend)
    if saves is not None:
        panels[1].barh(places, saves, 1.3, color="#B8B8B8")
        panels[1].set_xlabel("bits saved")
        panels[1].locator_params(axis="x", nbins=2, integer=True)
        panels[1].xaxis.set_major_formatter("{x:,.0f}")
    return figure


def to_image(figure: Figure, kind: str) -> bytes:
    """The figure as a png, pdf or svg file."""
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=150, metadata=_NO_DATE.get(kind))
    return image.getvalue()


def _draw_shares(panel: Axes, places: Floats, rows: list[Bars], legend: Sequence[str]) -> None:
    series, noted = np.nan_to_num([row.shares for row in rows]).T, len(rows[0].notes)
    for at, shares in enumerate(series):
        shift, thickness = (at - (noted - 1) / 2, 0.9) if noted > 1 else (0, 0.5 if at else 1.3)
        bars = panel.barh(places + shift, shares, thickness, color=COLOURS[at])
        if at < noted:
            panel.bar_label(bars, [row.notes[at] for row in rows], padding=3, fontsize=8, **PLAIN)
    are_brief = all(" " not in note for row in rows for note in row.notes)
    end = (series.max() or 1) * (1.1 if are_brief else 1.35)  # The notes need room.
    panel.set_xlim(0, end)
    panel.set_xticks([tick for tick in panel.get_xticks() if tick <= min(end, 1)])
    above: dict[str, Any] = {"loc": "lower left", "bbox_to_anchor": (0, 1), "frameon": False}
    for text in panel.legend(panel.containers, legend, ncols=2, **above).get_texts():
        text.set(fontsize=9, **PLAIN)
