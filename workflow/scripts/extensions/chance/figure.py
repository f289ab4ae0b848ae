"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups, panels
from lib.figures.style import (
    legend_below,
    plain_numbers,
)


def draw(figure: Figure, chance: pd.DataFrame) -> None:
    figure.suptitle("Patterns or rules reported in real data, and in shuffled data that has none")
    chance = chance.assign(data=chance["data"].str.capitalize())
    for axes, rows in panels(figure, chance, chance["dataset"]):
        draw_groups(axes, rows, "search", "data", rows["patterns"], "{:,.0f}", "Real")
        axes.set_ylabel("Patterns or rules")
        plain_numbers(axes.yaxis, 6)
        axes.margins(y=0.1)
    legend_below(figure, figure.axes[0])
