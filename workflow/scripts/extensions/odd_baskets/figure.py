"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import WIDTH, legend_below

MEASURES = {
    "auc_percent": ("Area under the ROC curve (%)", "{:.0f}"),
    "length_correlation": ("Rank correlation with the length", "{:.2f}"),
}


def draw(figure: Figure, baskets: pd.DataFrame) -> None:
    figure.suptitle("Are the baskets that seem odd the random ones, or just the long ones?")
    figure.set_size_inches(WIDTH, 3.6)
    for axes, (column, (name, form)) in zip(figure.subplots(1, 2), MEASURES.items(), strict=True):
        draw_groups(axes, baskets, "case", "method", baskets[column], form, "KrimpOutliers")
        axes.set(xlabel="Made baskets", ylabel=name)
        axes.margins(y=0.1)
    legend_below(figure, figure.axes[0])
