"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import WIDTH, legend_below

METHODS = {"right": "krimp.changes", "test_right": "chi-squared test"}


def draw(figure: Figure, changes: pd.DataFrame) -> None:
    figure.suptitle("Changes: is the item with a step named, and no other?")
    figure.set_size_inches(WIDTH, 3.4)
    axes = figure.subplots()
    kinds = changes["has_step"].map({True: "a step:\n", False: "no step:\n"})
    named = changes.rename(columns=METHODS).assign(case=kinds + changes["case"].str.wrap(12))
    rows = named.melt("case", list(METHODS.values()), "method")
    draw_groups(axes, rows, "case", "method", rows["value"], "{:.0f}", "krimp.changes")
    seeds = changes["seeds"].max()
    axes.set(ylabel=f"right, of {seeds} datasets", ylim=(0, 1.1 * seeds))
    axes.locator_params(axis="y", integer=True)
    legend_below(figure, axes)
