"""What the reports say about the tables, worked out here so that the templates only print."""

import statistics
from typing import NamedTuple

import pandas as pd


class Removals(NamedTuple):
    """How many elements the pruned table of one source has fewer than Naive's."""

    source: str
    slides: int
    ours: int | None
    counts: "pd.Series[int]"
    """The number of shuffles for each number of elements."""


def removals(tie_pruning: pd.DataFrame, table: pd.DataFrame) -> list[Removals]:
    found = []
    for source, rows in tie_pruning.groupby("source", sort=False):
        elements = table[table["source"] == source].set_index("algorithm")["c_items"].to_dict()
        both = elements.keys() >= {"Naive", "Naive&Prune"}
        ours = elements["Naive"] - elements["Naive&Prune"] if both else None
        counts = rows.groupby("elements")["shuffles"].sum()
        found.append(Removals(str(source), rows["slides_elements"].iloc[0], ours, counts))
    return found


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
        log_loss=("log_loss", "sum"),
        worst=("percent", "min"),
        best=("percent", "max"),
    )
    return summary.assign(percent=100 * summary["correct"] / summary["rows"]).reset_index()


def mean_f1(planted: pd.DataFrame) -> "pd.Series[float]":
    """By search, from the counts, as the table's own column is rounded."""
    f1 = 2 * planted["matched"] / (planted["planted"] + planted["reported"])
    return f1.groupby(planted["search"], sort=False).mean()


class Standing(NamedTuple):
    """Where one method is ahead of every other, level with the best other, and behind it."""

    ahead: list[str]
    level: list[str]
    behind: list[tuple[str, str]]
    """Each task with its winner."""


def standing(
    tasks: "pd.Series[str]", methods: "pd.Series[str]", scores: "pd.Series[float]"
) -> Standing:
    """How the first method fares against the others; a higher score is better."""
    result = Standing([], [], [])
    for task, rows in scores.set_axis(pd.Index(methods)).groupby(tasks.to_numpy(), sort=False):
        ours, others = rows.iloc[0], rows.iloc[1:]
        if ours < others.max():
            result.behind.append((str(task), str(others.idxmax())))
        else:
            (result.ahead if ours > others.max() else result.level).append(str(task))
    return result


def scores_of(quality: pd.DataFrame, task: str) -> pd.DataFrame:
    """One task of the benchmark, with a row for each dataset and a column for each method."""
    lines = quality[quality["task"] == task]
    scores = lines.pivot(index="dataset", columns="method", values="score")
    return scores.reindex(index=lines["dataset"].unique(), columns=lines["method"].unique())


def geometric_mean(ratios: "pd.Series[float]") -> float:
    return statistics.geometric_mean(ratios)
