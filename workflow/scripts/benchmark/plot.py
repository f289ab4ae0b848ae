"""Draw time against min-support, for the datasets that the benchmark runs at several."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from lib.figures.style import BLUE, ORANGE, WIDTH, drawing, legend_below, plain_numbers
from lib.job import Job, run
from lib.tables import read_csv


def curve(runs: pd.DataFrame, dataset: str) -> "pd.Series[float]":
    """The seconds at each min-support, of the finished runs that have no other option."""
    runs = runs[(runs["dataset"] == dataset) & runs["finished"]]
    support = runs["options"].fillna("").str.extract(r"^--min-support (\d+)$")[0].astype(float)
    return (runs["milliseconds"] / 1000).groupby(support).min()


def draw_times(figure: Figure, times: pd.DataFrame, authors: pd.DataFrame | None) -> None:
    names = times.loc[times["part"] == "curve", "dataset"].unique()
    figure.set_size_inches(WIDTH, 3.6)
    figure.suptitle("Krimp with pruning on all itemsets")
    panels = figure.subplots(1, max(len(names), 1), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=False):
        ours = curve(times, name)
        axes.plot(ours, "o-", color=BLUE, label="krimp")
        if authors is not None:
            axes.plot(curve(authors, name), "s--", color=ORANGE, label="The authors' C++ program")
        wide = ours.index.max() > 10 * ours.index.min()
        axes.set(xscale="log" if wide else "linear", yscale="log", title=name)
        axes.set_xlabel("Min-support (rows)")
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 3)))
        axes.invert_xaxis()
        axes.grid()
        plain_numbers(axes.xaxis)
        plain_numbers(axes.yaxis)
    panels[0].set_ylabel("Whole process (seconds)")
    legend_below(figure, panels[0])


def main(job: Job) -> None:
    authors = read_csv(job.input.authors) if job.input.authors else None
    with drawing(job.output) as figure:
        draw_times(figure, read_csv(job.input.times), authors)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
