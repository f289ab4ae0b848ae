"""Draw our table beside the slides', and the tie study."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from lib.figures.style import BLUE, GREY, ORANGE, WIDTH, drawing, legend_below, plain_numbers
from lib.job import Job, run
from lib.tables import read_csv

SIZE_LABELS = {
    "c_items": "C-Items (elements)",
    "c_table": "C-Table (bits)",
    "db": "Db (bits)",
    "compress": "Compress (bits)",
}


def main(job: Job) -> None:
    comparison = read_csv(job.input.comparison)
    with drawing(job.output.slides) as figure:
        draw_table(figure, job.params.dataset, comparison)
    with drawing(job.output.ties) as figure:
        marks = read_csv(job.input.ranges).merge(comparison.drop(columns="slides"), how="left")
        draw_ties(figure, job.params.dataset, read_csv(job.input.ties), marks)
    with drawing(job.output.pruning) as figure:
        draw_pruning(
            figure, job.params.dataset, read_csv(job.input.pruning), read_csv(job.input.misprints)
        )


def draw_table(figure: Figure, dataset: str, comparison: pd.DataFrame) -> None:
    figure.suptitle(f"The slides' table and ours: {dataset}")
    figure.set_size_inches(WIDTH, 4.2)
    panels = figure.subplots(1, len(SIZE_LABELS), sharey=True)
    for axes, size in zip(panels, SIZE_LABELS, strict=True):
        _draw_bars(axes, size, comparison[comparison["size"] == size])
    panels[0].invert_yaxis()
    panels[0].set_ylabel("Source, algorithm")
    legend_below(figure, panels[0])


def draw_ties(figure: Figure, dataset: str, ties: pd.DataFrame, marks: pd.DataFrame) -> None:
    figure.suptitle(f"How far ties alone move the result: {dataset}")
    figure.set_size_inches(WIDTH, 4.4)
    grid = figure.subplots(ties["source"].nunique(), len(SIZE_LABELS), sharey=True, squeeze=False)
    for row, (source, runs) in zip(grid, ties.groupby("source", sort=False), strict=True):
        cells = marks[marks["source"] == source]
        for axes, size in zip(row, SIZE_LABELS, strict=True):
            _draw_spread(axes, size, runs, cells[cells["size"] == size])
        row[0].set_ylabel(f"{source} itemsets\n{runs['seed'].max():,} shuffles")
    legend_below(figure, grid[0, 0])


def draw_pruning(
    figure: Figure, dataset: str, losses: pd.DataFrame, misprints: pd.DataFrame
) -> None:
    figure.suptitle(f"What pruning removes when the ties are shuffled: {dataset}")
    figure.set_size_inches(WIDTH, 2.9)
    sources, doubted = (t.groupby("source", sort=False) for t in (losses, misprints))
    panels = iter(figure.subplots(1, len(sources) + len(doubted), squeeze=False)[0])
    for source, rows in sources:
        axes = next(panels)
        _draw_counts(axes, rows, "elements", {"Slides": rows["slides_elements"].iloc[0]})
        axes.set(title=f"{source} itemsets", xlabel="Elements fewer than Naive")
    for source, readings in doubted:
        axes, elements = next(panels), readings["elements"].iloc[0]
        rows = losses[(losses["source"] == source) & (losses["elements"] == elements)]
        names = [f"Slides, {r.reading}\n({r.c_table:,})" for r in readings.itertuples()]
        _draw_counts(
            axes, rows, "table_bits", dict(zip(names, readings["table_bits"], strict=True))
        )
        axes.set(
            title=f"{source} itemsets, {elements} elements fewer",
            xlabel="C-Table bits fewer than Naive",
        )
        axes.margins(x=0.35)


def _draw_counts(axes: Axes, losses: pd.DataFrame, column: str, marks: dict[str, int]) -> None:
    counts = losses.groupby(column)["shuffles"].sum()
    axes.bar(counts.index, counts, 0.8, color=GREY)
    top = max(counts, default=1)
    for name, x in marks.items():
        axes.scatter(x, 1.08 * top, 55, ORANGE, marker="D", edgecolors="black", lw=0.5)
        axes.vlines(x, 0, 1.08 * top, ORANGE, lw=0.8, zorder=0)
        axes.text(x, 1.15 * top, name, ha="center", va="bottom", fontsize=8)
    axes.set(ylabel="Shuffles", ylim=(0, 1.45 * top))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))


def _draw_bars(axes: Axes, size: str, cells: pd.DataFrame) -> None:
    y = np.arange(len(cells))
    for column, offset, color in [("slides", -0.2, ORANGE), ("ours", 0.2, BLUE)]:
        values = cells[column]
        bars = axes.barh(y + offset, values, 0.38, color=color)
        bars.set_label(column.capitalize())
        axes.bar_label(bars, [f"{value:,.0f}" for value in values], padding=2, fontsize=7)
    axes.set_yticks(y, cells["source"] + ", " + cells["algorithm"])
    axes.set_xlabel(SIZE_LABELS[size])
    axes.margins(x=0.4, y=0.02)
    plain_numbers(axes.xaxis, 2)


def _draw_spread(axes: Axes, size: str, runs: pd.DataFrame, cells: pd.DataFrame) -> None:
    rows = {name: y for y, name in enumerate(runs["algorithm"].unique())}
    seeds = runs["seed"].max()
    # Each seed has its own height, so that equal results stay apart.
    y = runs["algorithm"].map(rows) + 0.56 * ((runs["seed"] - 0.5) / seeds - 0.5)
    axes.scatter(
        runs[size], y, 9, GREY, alpha=0.55 if seeds < 100 else 0.25, lw=0, label="One shuffle"
    )
    for column, marker, color, area in [("slides", "D", ORANGE, 55), ("ours", "o", BLUE, 24)]:
        x, y = cells[column], cells["algorithm"].map(rows)
        label = column.capitalize()
        axes.scatter(x, y, area, color, marker=marker, edgecolors="black", lw=0.5, label=label)
    axes.set_yticks(list(rows.values()), list(rows))
    axes.set(xlabel=SIZE_LABELS[size], ylim=(len(rows) - 0.5, -0.5))
    axes.margins(x=0.1)
    axes.grid(axis="x")
    plain_numbers(axes.xaxis, 3)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
