"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import (
    WIDTH,
    legend_below,
)


def draw(figure: Figure, planted: pd.DataFrame) -> None:
    figure.suptitle("Planted patterns: does a search report exactly those?")
    figure.set_size_inches(WIDTH, 3.4)
    axes = figure.subplots()
    names = [f"{p.case}\n{p.rows:,} rows, {p.items:,} items" for p in planted.itertuples()]
    draw_groups(
        axes, planted.assign(case=names), "case", "search", planted["f1"], "{:.2f}", "Evidence"
    )
    axes.set(ylabel="F1 of exact matches", ylim=(0, 1.08))
    legend_below(figure, axes)
