"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups, panels
from lib.figures.style import (
    GREY,
    legend_below,
)


def draw(figure: Figure, outliers: pd.DataFrame) -> None:
    figure.suptitle("How well known outliers are ranked above the other rows")
    for axes, rows in panels(figure, outliers, outliers["dataset"]):
        draw_groups(axes, rows, "kind", "method", rows["auc_percent"], "{:.2f}", "KrimpOutliers")
        axes.axhline(50, color=GREY, linewidth=0.8, linestyle=":", label="Guessing", zorder=0)
        axes.set(xlabel="Kind of outlier", ylabel="Area under the ROC curve (%)", ylim=(0, 108))
    legend_below(figure, figure.axes[0])
