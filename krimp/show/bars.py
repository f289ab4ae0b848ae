"""What the pictures share: a row of bars for each itemset, with its items as text on the left."""

import io
from collections.abc import Sequence
from textwrap import wrap
from typing import TYPE_CHECKING

import numpy as np

from krimp.answers.listing.names import Names
from krimp.base.arrays import Floats
from krimp.base.errors import KrimpError

if TYPE_CHECKING:  # Listings as text must not wait for matplotlib.
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

BARS, MOST = 15, 200  # The rows of a picture: by default, and at most.
# Distinct for colour-blind readers too.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9")
GREY = "#B8B8B8"
LINE_INCHES = 0.15

_BAR_INCHES = 7
_LINES, _COLUMNS = 3, 80  # Room for one itemset.
_SENTENCE_LINES, _SENTENCE_COLUMNS = 7, 120
_NO_DATE: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def check_top(top: int) -> None:
    if not 1 <= top <= MOST:
        raise KrimpError(f"a plot holds 1 to {MOST} patterns, not {top}")


def caption(items: Sequence[str], names: Names) -> str:
    """As many whole items as there is room for, and at least one."""
    room, width = (_SENTENCE_LINES, _SENTENCE_COLUMNS) if names.stacked else (_LINES, _COLUMNS)
    items = names.in_order(items)
    lines: list[str] = []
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
    title: str, captions: list[str], widths: Sequence[int], bars: int = 1
) -> tuple["Figure", list["Axes"], Floats]:
    """A figure that needs no display, empty panels of these relative widths, and each row's middle.

    The middles are in lines of text from the top.
    """
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    heights = np.array([max(text.count("\n") + 1, bars) + 1 for text in captions], float)
    places = heights.cumsum() - heights / 2
    figure = Figure((_BAR_INCHES, 1.6 + LINE_INCHES * heights.sum()), layout="constrained")
    grid = figure.subplots(1, len(widths), sharey=True, width_ratios=widths, squeeze=False)
    panels = list(grid[0])
    figure.suptitle(title, fontsize=11, parse_math=False, usetex=False)
    panels[0].set_yticks(places, captions, fontsize=8, parse_math=False, usetex=False)
    panels[0].set_ylim(max(heights.sum(), 1), 0)
    widest = max((c.get_window_extent().width for c in panels[0].get_yticklabels()), default=0)
    figure.set_figwidth(_BAR_INCHES + widest / figure.dpi)
    for panel in panels:
        panel.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        panel.tick_params(axis="y", length=0)
        panel.spines[["top", "right"]].set_visible(False)
        for place, height in zip(places[1::2], heights[1::2], strict=True):
            panel.axhspan(place - height / 2, place + height / 2, color="#F4F4F4", lw=0, zorder=0)
    return figure, panels, places


def paired_bars(
    panel: "Axes",
    places: Floats,
    pairs: list[tuple[float, float]],
    notes: list[str],
    series: list[str],
) -> None:
    """At each place a share as a wide bar with its note, and a thin bar to set it against."""
    shares = np.reshape(pairs, (-1, 2))
    bars = panel.barh(places, shares[:, 0], 1.3, color=COLOURS[0])
    panel.barh(places, shares[:, 1], 0.5, color=COLOURS[1])
    panel.bar_label(bars, notes, padding=3, fontsize=8)
    as_shares(panel, series, shares.max(initial=0), spare=0.35)


def as_shares(panel: "Axes", series: list[str], largest: float, spare: float) -> None:
    """An axis of percentages with `spare` room for the bars' labels, and a legend above it."""
    from matplotlib.ticker import PercentFormatter

    end = (largest or 1) * (1 + spare)
    panel.set_xlim(0, end)
    panel.set_xticks([tick for tick in panel.get_xticks() if tick <= min(end, 1)])
    panel.xaxis.set_major_formatter(PercentFormatter(1))
    panel.set_xlabel("share of the rows")
    if largest:
        legend = panel.legend(
            panel.containers,
            series,
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=2,
            frameon=False,
        )
        for text in legend.get_texts():
            text.set(fontsize=9, parse_math=False, usetex=False)


def to_image(figure: "Figure", kind: str) -> bytes:
    """The figure as a png, pdf or svg file."""
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=150, metadata=_NO_DATE.get(kind))
    return image.getvalue()
