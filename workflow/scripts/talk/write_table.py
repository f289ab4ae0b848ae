"""Write the results table in the slides' layout."""

from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path

import pandas as pd

from krimp import CodeTable
from lib.experiment import SANITIZED, SOURCES, Runs, bits_before, gain, load_runs, sizes
from lib.job import Job, run
from lib.reports.render import render
from lib.tables import write_csv


def main(job: Job) -> None:
    runs = load_runs(job.input.models)
    table, sanitize = results_table(runs, job.params.algorithms), sanitize_table(runs)
    write_csv(table, job.output.csv)
    write_csv(sanitize, job.output.sanitize)
    text = render("talk/table.md.j2", table=table, sanitize=sanitize)
    Path(job.output.markdown).write_text(text, encoding="utf-8")


def sanitize_table(runs: Mapping[str, Runs]) -> pd.DataFrame:
    """The rows that each Sanitize keeps, and their bits before and after it."""
    rows = []
    for dataset, source, (selection, algorithm) in product(
        runs, SOURCES.values(), SANITIZED.items()
    ):
        table = runs[dataset][source, algorithm]
        before, after = bits_before(runs[dataset][source, selection], table), table.total_bits
        kept = table.rows - len(table.noise_rows)
        rows.append((dataset, source, algorithm, kept, before, after, gain(before, after)))
    columns = ["kept_rows", "bits_before", "bits_after", "saved_percent"]
    return pd.DataFrame(rows, columns=["dataset", "source", "algorithm", *columns])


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


if __name__ == "__main__":
    run(main, globals()["snakemake"])
