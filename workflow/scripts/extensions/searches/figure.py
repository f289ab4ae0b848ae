"""The figure of this study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import panels
from lib.figures.style import (
    BLUE,
    ORANGE,
    PALE,
    SKY,
    legend_below,
    plain_numbers,
)


def draw(figure: Figure, searches: pd.DataFrame) -> None:
    figure.suptitle("Size of the compressed database, by search")
    for axes, rows in panels(figure, searches, searches["dataset"]):
        independent = rows["independent_bits"].iloc[0]
        axes.bar_label(axes.barh(0, independent, 0.6, color=PALE), fmt="{:,.0f}", padding=2)
        y, ends = 1 + np.arange(len(rows)), np.zeros(len(rows))
        for label, bits, color in [
            ("Db", rows["db"], BLUE),
            ("C-Table", rows["c_table"], ORANGE),
            ("Row boundaries", 8 * rows["boundary_bytes"], SKY),
        ]:
            bars = axes.barh(y, bits, 0.6, left=ends, color=color, label=label)
            ends = ends + bits.to_numpy()
        totals = rows["compress"] + 8 * rows["boundary_bytes"]
        axes.bar_label(bars, [f"{total:,.0f}" for total in totals], padding=2)
        axes.set_yticks([0, *y], ["Independent columns", *rows["search"]])
        axes.set(xlabel="Size (bits)", xlim=(0, 1.3 * max(independent, *totals, 1)))
        axes.invert_yaxis()
        plain_numbers(axes.xaxis, 3)
    legend_below(figure, figure.axes[0])
