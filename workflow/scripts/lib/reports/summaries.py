"""What the reports say about the tables, worked out here so that the templates only print."""

import statistics

import pandas as pd

from lib.experiment import SIZES
from lib.slides import RUN


def tie_ranges(ties: pd.DataFrame, comparison: pd.DataFrame) -> pd.DataFrame:
    """For each cell: its range over the item orders, and whether the slides' value lies in it."""
    values = ties.melt(RUN, list(SIZES), "size").groupby([*RUN, "size"])["value"]
    ranges = comparison.merge(values.agg(low="min", high="max").reset_index())
    # The slides give whole bits.
    ranges["inside"] = ranges["slides"].between(ranges["low"].round(), ranges["high"].round())
    ranges["spread_percent"] = 100 * (ranges["high"] / ranges["low"] - 1)
    return ranges


def pruning_effect(ties: pd.DataFrame, comparison: pd.DataFrame) -> pd.DataFrame:
    """How many elements pruning saves per source: on the slides, here, and over the item orders."""
    cells = comparison[comparison["size"] == "c_items"].set_index("source")
    seeded = _saved(ties.set_index(["source", "seed"]), ["c_items"]).groupby("source")["c_items"]
    effect = _saved(cells, ["slides", "ours"]).join(seeded.agg(low="min", high="max"))
    return effect.dropna().reset_index()


def noise_totals(noise: pd.DataFrame) -> pd.DataFrame:
    """The planted-noise runs pooled over their rates."""
    return noise.groupby(["dataset", "kind", "search"], sort=False, as_index=False).agg(
        planted=("planted", "sum"),
        flagged=("flagged", "sum"),
        found=("found", "sum"),
        among_longest=("among_longest", "sum"),
        best_recall=("recall_percent", "max"),
        best_saved=("saved_percent", "max"),
    )


def accuracies(folds: pd.DataFrame) -> pd.DataFrame:
    """Each classifier's accuracy over all folds, and on its worst and best fold."""
    folds = folds.assign(percent=100 * folds["correct"] / folds["rows"])
    summary = folds.groupby(["dataset", "classifier"], sort=False).agg(
        rows=("rows", "sum"),
        correct=("correct", "sum"),
        worst=("percent", "min"),
        best=("percent", "max"),
    )
    return summary.assign(percent=100 * summary["correct"] / summary["rows"]).reset_index()


def _saved(runs: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    naive, pruned = (runs[runs["algorithm"] == name] for name in ("Naive", "Naive&Prune"))
    return naive[columns] - pruned[columns]


def geometric_mean(ratios: "pd.Series[float]") -> float:
    return statistics.geometric_mean(ratios)
