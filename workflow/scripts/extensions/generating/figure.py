"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import WIDTH, legend_below


def draw(figure: Figure, table: pd.DataFrame) -> None:
    figure.suptitle("Telling made-up rows from real ones (50 is a guess)")
    figure.set_size_inches(WIDTH, 3.2)
    axes = figure.subplots()
    draw_groups(axes, table, "dataset", "method", table["percent"], "{:.0f}", "krimp generate")
    axes.set(ylabel="Area under the ROC curve (%)", ylim=(0, 1.1 * table["percent"].max()))
    legend_below(figure, axes)
