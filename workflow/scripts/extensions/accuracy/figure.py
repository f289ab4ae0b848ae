"""The figure of this study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import panels
from lib.figures.style import (
    BLUE,
    GREY,
    SKY,
    legend_below,
    plain_numbers,
)


def draw(figure: Figure, folds: pd.DataFrame) -> None:
    figure.suptitle(f"Accuracy in stratified {folds['fold'].max()}-fold cross-validation")
    for axes, rows in panels(figure, folds, folds["dataset"]):
        totals = rows.groupby("classifier", sort=False)[["correct", "rows"]].sum()
        means = 100 * totals["correct"] / totals["rows"]
        x = rows["classifier"].map(totals.index.get_loc)
        spread = 0.4 * ((rows["fold"] - 0.5) / rows["fold"].max() - 0.5)
        accuracy = 100 * rows["correct"] / rows["rows"]
        axes.scatter(x + spread, accuracy, 16, SKY, edgecolors=BLUE, zorder=3, label="One fold")
        centres = np.arange(len(means))
        axes.hlines(means, centres - 0.26, centres + 0.26, GREY, label="All folds")
        axes.set_xticks(centres, [f"{name}\n{mean:.2f}%" for name, mean in means.items()])
        axes.set(ylabel="Accuracy (%)", xlim=(-0.5, len(means) - 0.5))
        axes.set_ylim(min(accuracy.min() - 0.5, 98), 100.3)
        axes.grid(axis="y")
        plain_numbers(axes.yaxis, 6)
    legend_below(figure, figure.axes[0])
