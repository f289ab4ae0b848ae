"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import panels
from lib.figures.style import (
    BLUE,
    ORANGE,
    legend_below,
)


def draw(figure: Figure, noise: pd.DataFrame) -> None:
    figure.suptitle("The noise test on planted random rows")
    for axes, rows in panels(figure, noise, noise["dataset"] + ", " + noise["kind"] + " items"):
        # Two sizes, as both searches often lie on the same point.
        for search, color, size in [("Krimp", ORANGE, 7), ("Slim", BLUE, 4)]:
            line = rows[rows["search"] == search]
            for measure, marks in [("Precision", "s--"), ("Recall", "o-")]:
                x, y = line["planted_percent"], line[f"{measure.lower()}_percent"]
                axes.plot(x, y, marks, c=color, ms=size, label=f"{measure}, {search}")
        if not rows["flagged"].any():
            axes.text(0.5, 0.5, "No row is flagged", ha="center", transform=axes.transAxes)
        axes.set(xscale="log", xlabel="Planted rows (% of the real ones, log scale)")
        axes.set(ylabel="Precision or recall (%)", ylim=(-4, 106))
        rates = rows["planted_percent"].unique()
        axes.set_xticks(rates, [f"{rate:g}" for rate in rates])
        axes.minorticks_off()
        axes.grid()
    legend_below(figure, figure.axes[0])
