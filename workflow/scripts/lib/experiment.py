"""The talk's experiment: its runs under the slides' names, and its table."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

import krimp
from krimp import CodeTable
from krimp.arrays import Int64s

# From the names in paths and columns to those on the slides.
SOURCES = {"all": "All", "closed": "Closed"}
ALGORITHMS = {
    "naive": "Naive",
    "naive-sanitized": "Naive+Sanit",
    "pruned": "Naive&Prune",
    "pruned-sanitized": "All",
}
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


def results_table(runs: Mapping[str, Runs], algorithms: Sequence[str]) -> pd.DataFrame:
    """The slides' table for each dataset, followed by what it leaves out."""
    return pd.DataFrame(
        {"dataset": dataset, "source": source, "algorithm": algorithm}
        | _columns(runs[dataset][source, algorithm])
        for dataset, source, algorithm in product(runs, SOURCES.values(), algorithms)
    )


def _columns(table: CodeTable) -> dict[str, object]:
    return {
        **sizes(table),
        "min_support": table.settings.min_support,
        "candidates": table.candidates,
        "itemsets": table.itemsets,
        "singletons": table.singletons,
        "standard_bits": table.standard_bits,
        "rows": table.rows,
        "items": table.items,
        "noise_rows": len(table.noise_rows),
    }
