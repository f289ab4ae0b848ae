"""The top patterns of a code table as a bar chart."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from krimp.errors import KrimpError
from krimp.plaintable import PlainTable
from krimp.show.ranking import Entry, ranked, rarest_first
from krimp.show.summary import one_line
from krimp.show.text import wrap

TOP = 15
MOST = 200
_LINES, _COLUMNS = 3, 90  # Room for one pattern's items.
_LINE_INCHES, _BAR_INCHES = 0.15, 7
_BLUE, _ORANGE, _GREY = "#0072B2", "#E69F00", "#D0D0D0"  # Distinct for colour-blind readers too.
_NO_DATE: dict[str, dict[str, None]] = {"pdf": {"CreationDate": None}, "svg": {"Date": None}}


def plot(table: PlainTable, *, top: int = TOP, singletons: bool = False) -> Figure:
    """A figure that belongs to no window, so that it needs no display."""
    if not 1 <= top <= MOST:
        raise KrimpError(f"a plot holds 1 to {MOST} patterns, not {top}")
    entries = rarest_first(table, ranked(table, singletons=singletons)[:top])
    names = [_name(entry) for entry in entries]
    heights = np.array([name.count("\n") + 2 for name in names], float)
    places = heights.cumsum() - heights / 2
    figure = Figure((_BAR_INCHES, 1.5 + _LINE_INCHES * heights.sum()), layout="constrained")
    saving, usage = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    figure.suptitle(_title(table, entries), fontsize=11)
    saving.barh(places, [entry.saves for entry in entries], 1.3, color=_BLUE)
    saving.set_yticks(places, names, fontsize=8, parse_math=False, usetex=False)
    saving.set_ylim(max(heights.sum(), 1), 0)
    usage.barh(places, [entry.support for entry in entries], 1.3, color=_GREY, label="support")
    usage.barh(places, [entry.usage for entry in entries], 1.3, color=_ORANGE, label="usage")
    if entries:
        usage.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False, fontsize=9)
    name_widths = [name.get_window_extent().width for name in saving.get_yticklabels()]
    figure.set_figwidth(_BAR_INCHES + max(name_widths, default=0) / figure.dpi)
    _style(saving, "saving (bits)")
    _style(usage, "rows")
    return figure


def to_image(figure: Figure, kind: str) -> bytes:
    """The figure as a png, pdf or svg file."""
    image = io.BytesIO()
    figure.savefig(image, format=kind, dpi=150, metadata=_NO_DATE.get(kind))
    return image.getvalue()


def _name(entry: Entry) -> str:
    lines = wrap(entry.items, _COLUMNS)
    shown = [line if len(line) <= _COLUMNS else f"{line[:_COLUMNS]}..." for line in lines[:_LINES]]
    return "\n".join(shown) + (f" ... ({len(entry.items):,} items)" if lines[_LINES:] else "")


def _title(table: PlainTable, entries: list[Entry]) -> str:
    shown = sum(len(entry.items) > 1 for entry in entries)
    return f"Top {shown} of {one_line(table)}" if shown < table.itemsets else one_line(table)


def _style(axes: Axes, label: str) -> None:
    axes.set_xlabel(label)
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=True))
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.tick_params(axis="y", length=0)
    axes.spines[["top", "right"]].set_visible(False)
