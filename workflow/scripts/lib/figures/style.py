"""One look for every figure, and files that are the same on every run."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, StrMethodFormatter

# Okabe and Ito's palette, which colour-blind readers can tell apart.
BLUE, ORANGE, SKY = "#0072B2", "#E69F00", "#56B4E9"
GREY, PALE = "#555555", "#E4E4E4"

WIDTH = 9.0  # inches

_SETTINGS = {
    "text.parse_math": False,  # An item may be called $x$.
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": PALE,
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "figure.titlesize": 10.5,
    "figure.constrained_layout.use": True,
    "figure.constrained_layout.wspace": 0.05,
    "figure.constrained_layout.hspace": 0.05,
    "savefig.dpi": 170,
    "pdf.fonttype": 42,
}
_NO_STAMPS = {".png": {"Software": None}, ".pdf": dict.fromkeys(["CreationDate", "Creator"])}


@contextmanager
def drawing(paths: Iterable[str]) -> Iterator[Figure]:
    """A figure to draw on, which is then saved to each path."""
    with style.context(["default", _SETTINGS]):
        figure = Figure()
        yield figure
        for path in paths:
            figure.savefig(path, metadata=_NO_STAMPS[Path(path).suffix])


def plain_numbers(axis: Axis, ticks: int = 5) -> None:
    """Label ticks like 10,000, on a log scale too, whose default labels are typeset as math."""
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(ticks, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(StrMethodFormatter("{x:,.10g}"))
    axis.set_minor_formatter(NullFormatter())


def legend_below(figure: Figure, axes: Axes) -> None:
    """One legend for the whole figure, with the entries of these axes."""
    handles, labels = axes.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels))
