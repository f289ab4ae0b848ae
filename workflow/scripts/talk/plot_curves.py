"""Draw a dataset's figures "Pruning" and "Closed vs all" against min-support."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from krimp import CodeTable
from krimp.base.arrays import Floats, Int64s
from lib.experiment import Runs, load_runs, load_supports
from lib.figures.style import BLUE, GREY, ORANGE, WIDTH, drawing, legend_below, plain_numbers
from lib.job import Job, run


class Curve(NamedTuple):
    """What a run would have given at each of some min-supports."""

    elements: Floats
    bits: Floats


def main(job: Job) -> None:
    dataset = job.wildcards.dataset
    runs, supports = load_runs(job.input.models)[dataset], load_supports(job.input.itemsets)
    with drawing(job.output.pruning) as figure:
        draw_pruning(figure, dataset, runs, supports)
    with drawing(job.output.closed) as figure:
        draw_closed(figure, dataset, runs, supports)


def curve(table: CodeTable, min_supports: Int64s) -> Curve:
    """Candidates come by falling support, so a run passes through every higher min-support."""
    states = [(table.items, table.standard_bits)] + [
        (step.itemsets + step.singletons, step.table_bits + step.data_bits)
        for step in table.history
    ]
    reached = at_least(np.array([step.support for step in table.history], np.int64), min_supports)
    return Curve(*np.array(states)[reached].T)


def at_least(supports: Int64s, min_supports: Int64s) -> Int64s:
    """How many of the supports reach each min-support."""
    return len(supports) - np.searchsorted(np.sort(supports), min_supports)


def draw_pruning(figure: Figure, dataset: str, runs: Runs, supports: Mapping[str, Int64s]) -> None:
    figure.suptitle(f"Pruning: {dataset}, all frequent itemsets as candidates")
    tables = {name: runs["All", name] for name in ("Naive", "Naive&Prune")}
    _draw(figure, tables, [("Candidates", supports["All"], GREY)])


def draw_closed(figure: Figure, dataset: str, runs: Runs, supports: Mapping[str, Int64s]) -> None:
    figure.suptitle(f"Closed vs all itemsets: {dataset}, Naive&Prune")
    tables = {source: runs[source, "Naive&Prune"] for source in ("Closed", "All")}
    candidates = [
        ("Candidates, Closed", supports["Closed"], ORANGE),
        ("Candidates, All", supports["All"], BLUE),
    ]
    _draw(figure, tables, candidates)


def _draw(
    figure: Figure, tables: Mapping[str, CodeTable], candidates: list[tuple[str, Int64s, str]]
) -> None:
    figure.set_size_inches(WIDTH, 5.6)
    (counts, bits), (elements, difference) = figure.subplots(2, 2, sharex=True)
    x = np.unique(np.concatenate([supports for _, supports, _ in candidates]))
    # A value holds from just above the support before it, up to its own.
    for label, supports, color in candidates:
        counts.step(x, at_least(supports, x), where="pre", color=color, ls="--", label=label)
    curves = {name: curve(table, x) for name, table in tables.items()}
    for (name, line), color, width in zip(curves.items(), [ORANGE, BLUE], [2.6, 1.2], strict=True):
        look = {"where": "pre", "color": color, "linewidth": width}
        counts.step(x, line.elements, label=f"Code table, {name}", **look)
        elements.step(x, line.elements, **look)
        bits.step(x, line.bits, **look)
    counts.set(yscale="log", ylabel="Itemsets (log scale)")
    elements.set(ylabel="Code table (used elements)")
    bits.set(ylabel="Total size (bits)")
    _draw_difference(difference, x, curves)
    for axes in figure.axes:
        _finish(axes, x)
    figure.align_ylabels()
    legend_below(figure, counts)


def _draw_difference(axes: Axes, x: Int64s, curves: Mapping[str, Curve]) -> None:
    (base_name, base), (_, line) = curves.items()
    axes.axhline(0, color=ORANGE, linewidth=2.6)
    axes.step(x, 100 * (line.bits / base.bits - 1), where="pre", color=BLUE, linewidth=1.2)
    axes.set(ylabel=f"Total size vs {base_name} (%)")


def _finish(axes: Axes, x: Int64s) -> None:
    # In sparse data, nearly everything happens far below the highest support.
    scale = "log" if x[-1] > 30 * x[0] else "linear"
    axes.set(xscale=scale, xlabel="Min-support (rows)")
    axes.tick_params(labelbottom=True)
    axes.grid()
    plain_numbers(axes.xaxis, 8)
    plain_numbers(axes.yaxis, 6)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
