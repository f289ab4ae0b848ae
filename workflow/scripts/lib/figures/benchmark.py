"""Time against min-support, for the datasets that the benchmark runs at several."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from lib.figures.style import BLUE, ORANGE, WIDTH, legend_below, plain_numbers


def draw_times(figure: Figure, times: pd.DataFrame) -> None:
    runs = times[(times["source"] == "all") & times["prune"] & (times["copies"] == 1)]
    names = runs.loc[runs["group"] == "curve", "dataset"].unique()
    figure.set_size_inches(WIDTH, 3.6)
    figure.suptitle("Krimp with pruning on all itemsets")
    panels = figure.subplots(1, max(len(names), 1), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=False):
        curve = runs[runs["dataset"] == name].sort_values("min_support")
        axes.plot(curve["min_support"], curve["seconds"], "o-", color=BLUE, label="krimp")
        if len(theirs := curve.dropna(subset="authors_bits")):
            points = theirs["min_support"], theirs["authors_seconds"]
            axes.plot(*points, "s--", color=ORANGE, label="The authors' C++ program")
        wide = curve["min_support"].max() > 10 * curve["min_support"].min()
        axes.set(xscale="log" if wide else "linear", yscale="log", title=name)
        axes.set_xlabel("Min-support (rows)")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.invert_xaxis()
        axes.grid()
        plain_numbers(axes.xaxis)
        plain_numbers(axes.yaxis)
    panels[0].set_ylabel("Whole process (seconds)")
    legend_below(figure, panels[0])
