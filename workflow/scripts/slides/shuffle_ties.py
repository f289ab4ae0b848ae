"""Repeat one run with the tied candidates in seeded random orders."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import krimp
from krimp import Database
from lib.experiment import ALGORITHMS, SOURCES, sizes
from lib.job import Job, read_data, run
from lib.tables import write_csv
from talk.mining import load_candidates


def main(job: Job) -> None:
    database, source, selection = read_data(job), job.wildcards.source, job.wildcards.selection
    candidates = load_candidates(Path(job.input.candidates), database)
    options = job.params.options | {"prune": selection == "pruned", "threads": job.threads}
    frame = shuffled_runs(database, candidates, job.params.seeds, **options)
    write_csv(frame, job.output[0], source=SOURCES[source], algorithm=ALGORITHMS[selection])


def shuffled_runs(
    database: Database, candidates: Database, seeds: int, **options: Any
) -> pd.DataFrame:
    """The sizes for each seed from 1. A seed gives the same order with and without pruning."""
    rows = []
    for seed in range(1, seeds + 1):
        # The search sorts the list by support and length, so only the ties stay shuffled.
        listed = candidates.take(np.random.default_rng(seed).permutation(len(candidates)))
        table = krimp.compress(database, candidates=listed, ties="listed", **options)
        rows.append({"seed": seed, **sizes(table)})
    return pd.DataFrame(rows)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
