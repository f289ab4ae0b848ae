"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import WIDTH, legend_below


def draw(figure: Figure, table: pd.DataFrame) -> None:
    figure.suptitle("Hidden items that are among five suggestions")
    figure.set_size_inches(WIDTH, 3.2)
    axes = figure.subplots()
    draw_groups(axes, table, "dataset", "method", table["percent"], "{:.0f}", "krimp suggest")
    axes.set(ylabel="Found (%)", ylim=(0, 1.1 * table["percent"].max()))
    legend_below(figure, axes)
