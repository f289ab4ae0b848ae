"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import (
    WIDTH,
    legend_below,
)


def draw(figure: Figure, filling: pd.DataFrame) -> None:
    figure.suptitle("Hidden cells that are filled in rightly")
    figure.set_size_inches(WIDTH, 3.2)
    axes = figure.subplots()
    draw_groups(
        axes,
        filling,
        "dataset",
        "method",
        100 * filling["correct"] / filling["cells"],
        "{:.1f}",
        "KrimpImputer",
    )
    axes.set(ylabel="Right (%)", ylim=(0, 108))
    legend_below(figure, axes)
