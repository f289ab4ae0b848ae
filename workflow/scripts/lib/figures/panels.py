"""Panels and groups of bars, which most figures of the extensions are made of."""

from collections.abc import Iterator
from itertools import cycle

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    SKY,
    WIDTH,
)


def panels(
    figure: Figure, table: pd.DataFrame, titles: "pd.Series[str]"
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    """A panel for each title, two to a line, with the rows that have this title."""
    groups = table.groupby(titles, sort=False)
    lines = (len(groups) + 1) // 2
    figure.set_size_inches(WIDTH, 0.6 + 2.8 * lines)
    for place, (title, rows) in enumerate(groups, 1):
        axes = figure.add_subplot(lines, min(2, len(groups)), place, title=title)
        yield axes, rows


def draw_groups(
    axes: Axes,
    rows: pd.DataFrame,
    group: str,
    bar: str,
    values: "pd.Series[float]",
    form: str,
    ours: str,
) -> None:
    """Labelled bars: a group for each value of the column `group`, a bar for each of `bar`.

    The bar named `ours` is what the figure is about, and has the same colour in every figure.
    """
    places, groups = pd.factorize(rows[group])
    names = rows[bar].unique()
    width = 0.8 / len(names)
    others = cycle([ORANGE, SKY, GREY, PALE])
    for index, name in enumerate(names):
        chosen = (rows[bar] == name).to_numpy()
        x = places[chosen] + (index + 0.5) * width - 0.4
        color = BLUE if name == ours else next(others)
        bars = axes.bar(x, values[chosen], 0.92 * width, color=color, label=name)
        axes.bar_label(bars, fmt=form, padding=2, fontsize=8)
    axes.set_xticks(range(len(groups)), groups)
