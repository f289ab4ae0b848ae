"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.panels import draw_groups
from lib.figures.style import WIDTH, legend_below


def draw(figure: Figure, segments: pd.DataFrame) -> None:
    figure.suptitle("Segments: do they agree with the known kinds?")
    figure.set_size_inches(WIDTH, 7)
    is_planted = segments["data"].str.startswith("planted")
    counts = segments["segments"].astype(str) + segments["asked"].map(
        {True: " asked for", False: " found"}
    )
    shown = segments.assign(
        panel=segments["data"].where(is_planted, "real data, against its classes"),
        case=(segments["kinds"].astype(str) + " kinds").where(
            is_planted, segments["data"] + "\n" + counts
        ),
    )
    groups = shown[shown["kinds"] > 1].groupby("panel", sort=False)
    for axes, (title, rows) in zip(figure.subplots(len(groups)), groups, strict=True):
        draw_groups(axes, rows, "case", "method", rows["rand_index"], "{:.2f}", "KrimpSegments")
        axes.set(title=title, ylabel="adjusted Rand index", ylim=(0, 1.12))
    legend_below(figure, axes)
