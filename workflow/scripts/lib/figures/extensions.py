"""The figures of the extensions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.figures.style import BLUE, GREY, ORANGE, PALE, SKY, WIDTH, legend_below, plain_numbers


def draw_searches(figure: Figure, searches: pd.DataFrame) -> None:
    figure.suptitle("Size of the compressed database, by search")
    for axes, rows in _panels(figure, searches, searches["dataset"]):
        names = ["Singletons only", *rows["search"]]
        data, table = rows["db"], rows["c_table"]
        standard = rows["standard_bits"].iloc[0]
        axes.bar_label(axes.bar(0, standard, 0.6, color=PALE), fmt="{:,.0f}", padding=2)
        x = np.arange(1, len(names))
        axes.bar(x, data, 0.6, color=BLUE, label="Db")
        bars = axes.bar(x, table, 0.6, bottom=data, color=ORANGE, label="C-Table")
        axes.bar_label(bars, [f"{bits:,.0f}" for bits in rows["compress"]], padding=2)
        axes.set_xticks(range(len(names)), [name.replace(" ", "\n", 1) for name in names])
        axes.set_ylabel("Total size (bits)")
        axes.margins(y=0.1)
    legend_below(figure, figure.axes[0])


def draw_noise(figure: Figure, noise: pd.DataFrame) -> None:
    figure.suptitle("The noise test on planted random rows")
    for axes, rows in _panels(figure, noise, noise["dataset"] + ", " + noise["kind"] + " items"):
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


def draw_accuracy(figure: Figure, folds: pd.DataFrame) -> None:
    figure.suptitle(f"Accuracy in stratified {folds['fold'].max()}-fold cross-validation")
    for axes, rows in _panels(figure, folds, folds["dataset"]):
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
    legend_below(figure, figure.axes[0])


def _panels(
    figure: Figure, table: pd.DataFrame, titles: "pd.Series[str]"
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = table.groupby(titles, sort=False)
    lines = (len(groups) + 1) // 2
    figure.set_size_inches(WIDTH, 0.6 + 2.8 * lines)
    for place, (title, rows) in enumerate(groups, 1):
        axes = figure.add_subplot(lines, min(2, len(groups)), place, title=title)
        plain_numbers(axes.yaxis, 6)
        yield axes, rows
