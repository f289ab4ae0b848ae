"""What the reports say about the tables, worked out here so that the templates only print."""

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


def pruning_effect(comparison: pd.DataFrame) -> pd.DataFrame:
    """By how many elements pruning shrinks each source's table, on the slides and for us."""
    cells = comparison[comparison["size"] == "c_items"].set_index("source")
    naive, pruned = (cells[cells["algorithm"] == name] for name in ("Naive", "Naive&Prune"))
    return (naive[["slides", "ours"]] - pruned[["slides", "ours"]]).dropna().reset_index()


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
