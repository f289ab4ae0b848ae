"""Draw a dataset's top patterns, with its items' names if it has any."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import krimp
from krimp import CodeTable
from krimp.answers.listing.names import names_of
from krimp.answers.listing.patterns import ListedPattern, ranked
from krimp.base.spelling import printable
from krimp.data.reading import shortened
from lib.figures.style import BLUE, GREY, PALE, drawing, plain_numbers
from lib.job import Job, Refusal, run

TOP = 12
# Only free text gets this long.
LONGEST_NAME = 200


def main(job: Job) -> None:
    names = read_names(job.input.names) if job.input.names else {}
    with drawing(job.output) as figure:
        draw_patterns(figure, job.wildcards.dataset, krimp.load(job.input.model), names)


def read_names(path: str | Path) -> dict[str, str]:
    """The name to show for each item."""
    names = pd.read_csv(path, dtype=str, keep_default_na=False)
    if not {"item", "name"} <= set(names.columns):
        raise Refusal(f"{path} needs the columns item and name")
    return dict(zip(names["item"], names["name"], strict=True))


def draw_patterns(figure: Figure, dataset: str, table: CodeTable, names: Mapping[str, str]) -> None:
    patterns = ranked(table)[:TOP]
    if not patterns:
        figure.set_size_inches(7, 1)
        figure.suptitle(f"No pattern compresses {dataset} at this min-support", y=0.6)
        return
    shown = {item: _name(item, table, names) for pattern in patterns for item in pattern.items}
    # By name, which keeps the values of a column together; numbers by their value.
    items = sorted(shown, key=lambda item: shown[item].zfill(20 * shown[item].isdigit()))
    heights = [1.1, 0.17 * len(items) + 0.2]
    figure.set_size_inches(max(7, 5.2 + 0.065 * max(map(len, shown.values()))), sum(heights) + 0.9)
    figure.suptitle(f"The patterns that save most bits: {dataset}, all itemsets, Naive&Prune")
    usages, matrix = figure.subplots(2, sharex=True, height_ratios=heights)
    _draw_usages(usages, patterns)
    _draw_matrix(matrix, patterns, items)
    matrix.set_yticks(range(len(items)), [shown[item] for item in items], fontsize=8)


def _draw_usages(axes: Axes, patterns: Sequence[ListedPattern]) -> None:
    bars = axes.bar(range(len(patterns)), [e.usage for e in patterns], 0.6, color=GREY)
    axes.bar_label(bars, fmt="{:,.0f}", padding=1, fontsize=7)
    axes.set_ylabel("Usage (rows)")
    axes.margins(y=0.15)
    axes.tick_params(bottom=False)
    plain_numbers(axes.yaxis, 3)


def _draw_matrix(axes: Axes, patterns: Sequence[ListedPattern], items: Sequence[str]) -> None:
    for x, pattern in enumerate(patterns):
        rows = [items.index(item) for item in pattern.items]
        axes.axvline(x, color=PALE, linewidth=0.8, zorder=1)
        axes.plot([x] * len(rows), rows, "o", color=BLUE, markersize=6)
    for y in range(0, len(items), 2):
        axes.axhspan(y - 0.5, y + 0.5, color=PALE, alpha=0.5, linewidth=0, zorder=0)
    axes.set_xticks(range(len(patterns)), [str(rank + 1) for rank in range(len(patterns))])
    axes.set(
        xlabel="Pattern, ranked by the bits it saves", ylabel="Item", ylim=(len(items) - 0.5, -0.5)
    )
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _name(item: str, table: CodeTable, names: Mapping[str, str]) -> str:
    question, answer = table.derived(names_of).of(item)
    name = printable(names[item]) if item in names else "=".join(filter(None, [question, answer]))
    return shortened(name, LONGEST_NAME)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
