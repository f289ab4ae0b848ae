"""The talk's experiment: its runs under the slides' names, and its table."""

from collections.abc import Iterable, Mapping
from math import fsum
from pathlib import Path

import numpy as np
import pandas as pd

import krimp
from krimp import CodeTable
from krimp.base.arrays import Int64s

# From the names in paths and columns to those on the slides.
SOURCES = {"all": "All", "closed": "Closed"}
ALGORITHMS = {
    "naive": "Naive",
    "naive-sanitized": "Naive+Sanit",
    "pruned": "Naive&Prune",
    "pruned-sanitized": "All",
}
SANITIZED = {"Naive": "Naive+Sanit", "Naive&Prune": "All"}
RUN = ["source", "algorithm"]
SIZES = {"c_items": "C-Items", "c_table": "C-Table", "db": "Db", "compress": "Compress"}

Runs = Mapping[tuple[str, str], CodeTable]
"""One dataset's code tables, by the slides' source and algorithm."""


def load_runs(paths: Iterable[str]) -> dict[str, Runs]:
    """The runs of each dataset, from files named `dataset/source/algorithm.json`."""
    runs: dict[str, dict[tuple[str, str], CodeTable]] = {}
    for path in map(Path, paths):
        dataset, source = path.parts[-3:-1]
        runs.setdefault(dataset, {})[SOURCES[source], ALGORITHMS[path.stem]] = krimp.load(path)
    return dict(runs)


def load_supports(paths: Iterable[str]) -> dict[str, Int64s]:
    """The support of each mined itemset, by source, from files named `source.npz`."""
    supports = {}
    for path in map(Path, paths):
        with np.load(path) as saved:
            supports[SOURCES[path.stem]] = saved["supports"]
    return supports


def sizes(table: CodeTable) -> dict[str, float]:
    """The four columns of the slides' table."""
    return {
        "c_items": table.itemsets + table.singletons,
        "c_table": table.table_bits,
        "db": table.data_bits,
        "compress": table.total_bits,
    }


def cells(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """A table in the slides' layout as a row for each cell, whose value is in the column `name`."""
    melted = table.melt(RUN, list(SIZES), "size", name, ignore_index=False)
    return melted.sort_index(kind="stable")


def bits_before(table: CodeTable, sanitized: CodeTable) -> float:
    """What the rows that Sanitize keeps cost under the table from before it.

    Setting rows aside always shrinks the total, so only this may be compared with the new one.
    """
    bits = dict(zip((e.items for e in table.elements), table.code_lengths, strict=True))
    return table.table_bits + fsum(e.usage * bits[e.items] for e in sanitized.elements if e.usage)


def gain(before: float, after: float) -> float:
    """The percentage of bits saved."""
    # A database of one item costs no bits at all.
    return 100 * (1 - after / before) if before else 0.0
