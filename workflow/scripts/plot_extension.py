"""Draw the figure of one extension from its table."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.figures.style import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    SKY,
    WIDTH,
    drawing,
    legend_below,
    plain_numbers,
)
from lib.job import Job, run
from lib.tables import read_csv

LEADING = {"Evidence", "Real", "KrimpOutliers", "KrimpImputer"}
"""What a figure is about has the same colour in all."""


def main(job: Job) -> None:
    draw = {
        "searches": draw_searches,
        "chance": draw_chance,
        "planted": draw_planted,
        "noise": draw_noise,
        "outliers": draw_outliers,
        "filling": draw_filling,
        "accuracy": draw_accuracy,
    }
    with drawing(job.output) as figure:
        if (table := read_csv(job.input.table)).empty:
            figure.suptitle("This applies to none of the datasets", y=0.5)
        else:
            draw[job.wildcards.topic](figure, table)


def draw_searches(figure: Figure, searches: pd.DataFrame) -> None:
    figure.suptitle("Size of the compressed database, by search")
    for axes, rows in _panels(figure, searches, searches["dataset"]):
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


def draw_chance(figure: Figure, chance: pd.DataFrame) -> None:
    figure.suptitle("Patterns reported in real data, and in shuffled data that has none")
    chance = chance.assign(data=chance["data"].str.capitalize())
    for axes, rows in _panels(figure, chance, chance["dataset"]):
        _draw_groups(axes, rows, "search", "data", rows["patterns"], "{:,.0f}")
        axes.set_ylabel("Patterns")
        plain_numbers(axes.yaxis, 6)
        axes.margins(y=0.1)
    legend_below(figure, figure.axes[0])


def draw_planted(figure: Figure, planted: pd.DataFrame) -> None:
    figure.suptitle("Planted patterns: does a search report exactly those?")
    figure.set_size_inches(WIDTH, 3.4)
    axes = figure.subplots()
    names = [f"{p.case}\n{p.rows:,} rows, {p.items:,} items" for p in planted.itertuples()]
    _draw_groups(axes, planted.assign(case=names), "case", "search", planted["f1"], "{:.2f}")
    axes.set(ylabel="F1 of exact matches", ylim=(0, 1.08))
    legend_below(figure, axes)


def draw_outliers(figure: Figure, outliers: pd.DataFrame) -> None:
    figure.suptitle("How well known outliers are ranked above the other rows")
    for axes, rows in _panels(figure, outliers, outliers["dataset"]):
        _draw_groups(axes, rows, "kind", "method", rows["auc_percent"], "{:.2f}")
        axes.axhline(50, color=GREY, linewidth=0.8, linestyle=":", label="Guessing", zorder=0)
        axes.set(xlabel="Kind of outlier", ylabel="Area under the ROC curve (%)", ylim=(0, 108))
    legend_below(figure, figure.axes[0])


def draw_filling(figure: Figure, filling: pd.DataFrame) -> None:
    figure.suptitle("Hidden cells that are filled in rightly")
    figure.set_size_inches(WIDTH, 3.2)
    axes = figure.subplots()
    _draw_groups(
        axes, filling, "dataset", "method", 100 * filling["correct"] / filling["cells"], "{:.1f}"
    )
    axes.set(ylabel="Right (%)", ylim=(0, 108))
    legend_below(figure, axes)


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
        plain_numbers(axes.yaxis, 6)
    legend_below(figure, figure.axes[0])


def _draw_groups(
    axes: Axes, rows: pd.DataFrame, group: str, bar: str, values: "pd.Series[float]", form: str
) -> None:
    """Labelled bars: a group for each value of the column `group`, a bar for each of `bar`."""
    places, groups = pd.factorize(rows[group])
    names = rows[bar].unique()
    width = 0.8 / len(names)
    others = iter([ORANGE, SKY])
    for index, name in enumerate(names):
        chosen = (rows[bar] == name).to_numpy()
        x = places[chosen] + (index + 0.5) * width - 0.4
        color = BLUE if name in LEADING else next(others)
        bars = axes.bar(x, values[chosen], 0.92 * width, color=color, label=name)
        axes.bar_label(bars, fmt=form, padding=2, fontsize=8)
    axes.set_xticks(range(len(groups)), groups)


def _panels(
    figure: Figure, table: pd.DataFrame, titles: "pd.Series[str]"
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = table.groupby(titles, sort=False)
    lines = (len(groups) + 1) // 2
    figure.set_size_inches(WIDTH, 0.6 + 2.8 * lines)
    for place, (title, rows) in enumerate(groups, 1):
        axes = figure.add_subplot(lines, min(2, len(groups)), place, title=title)
        yield axes, rows


if __name__ == "__main__":
    run(main, globals()["snakemake"])
