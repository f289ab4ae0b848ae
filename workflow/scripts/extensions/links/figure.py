"""The figure of this study."""

import pandas as pd
from matplotlib.figure import Figure

from lib.figures.style import BLUE, GREY, ORANGE, SKY, WIDTH, legend_below

# A colour, a marker and line, and a size. Larger markers come first, as lines often coincide.
LOOKS = [(ORANGE, "s-", 8), (ORANGE, "^--", 6), (SKY, "D-", 6), (BLUE, "o-", 5), (GREY, "x:", 4)]


def draw(figure: Figure, links: pd.DataFrame) -> None:
    figure.suptitle(
        "One link among ten columns: which search finds it, and what else does it report?"
    )
    figure.set_size_inches(WIDTH, 3.6)
    found, invented = figure.subplots(1, 2, sharey=True)
    searches = links.groupby("search", sort=False)
    for (search, rows), (color, marks, size) in zip(searches, LOOKS, strict=True):
        for axes, share in (
            (found, rows["link_found"] / rows["tables"]),
            (invented, rows["unlinked_reported"] / rows["unlinked_pairs"]),
        ):
            axes.plot(
                rows["smokers_ill_percent"], 100 * share, marks, c=color, ms=size, label=search
            )
    found.set(title="Tables in which the link is reported", ylabel="Share (%)", ylim=(-4, 104))
    invented.set(title="Unlinked pairs of columns that are reported")
    others = links["others_ill_percent"].iloc[0]
    for axes in (found, invented):
        axes.set_xlabel(f"Smokers who are ill (%), against {others}% of the others")
        axes.set_xticks(links["smokers_ill_percent"].unique())
        axes.grid()
    legend_below(figure, found)
