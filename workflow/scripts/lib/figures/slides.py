"""Our results beside the slides': the table itself, and the spread that ties alone cause."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.figures.style import BLUE, GREY, ORANGE, WIDTH, legend_below, plain_numbers

SIZE_LABELS = {
    "c_items": "C-Items (elements)",
    "c_table": "C-Table (bits)",
    "db": "Db (bits)",
    "compress": "Compress (bits)",
}


def draw_table(figure: Figure, dataset: str, comparison: pd.DataFrame) -> None:
    figure.suptitle(f"The slides' table and ours: {dataset}")
    figure.set_size_inches(WIDTH, 4.2)
    panels = figure.subplots(1, len(SIZE_LABELS), sharey=True)
    for axes, size in zip(panels, SIZE_LABELS, strict=True):
        _draw_bars(axes, size, comparison[comparison["size"] == size])
    panels[0].invert_yaxis()
    panels[0].set_ylabel("Source, algorithm")
    legend_below(figure, panels[0])


def draw_ties(figure: Figure, dataset: str, ties: pd.DataFrame, comparison: pd.DataFrame) -> None:
    figure.suptitle(f"How far ties alone move the result: {dataset}")
    figure.set_size_inches(WIDTH, 4.4)
    grid = figure.subplots(ties["source"].nunique(), len(SIZE_LABELS), sharey=True, squeeze=False)
    for row, (source, runs) in zip(grid, ties.groupby("source", sort=False), strict=True):
        cells = comparison[comparison["source"] == source]
        for axes, size in zip(row, SIZE_LABELS, strict=True):
            _draw_spread(axes, size, runs, cells[cells["size"] == size])
        row[0].set_ylabel(f"{source} itemsets")
    legend_below(figure, grid[0, 0])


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
    label = f"{seeds} seeded item orders"
    axes.scatter(runs[size], y, 9, GREY, alpha=0.55, linewidths=0, label=label)
    cells = cells[cells["algorithm"].isin(rows)]
    for column, marker, color, area in [("slides", "D", ORANGE, 55), ("ours", "o", BLUE, 24)]:
        x, y = cells[column], cells["algorithm"].map(rows)
        label = column.capitalize()
        axes.scatter(x, y, area, color, marker=marker, edgecolors="black", lw=0.5, label=label)
    axes.set_yticks(list(rows.values()), list(rows))
    axes.set(xlabel=SIZE_LABELS[size], ylim=(len(rows) - 0.5, -0.5))
    axes.margins(x=0.1)
    axes.grid(axis="x")
    plain_numbers(axes.xaxis, 3)
