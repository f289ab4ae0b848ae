"""Score the noise test on random rows planted at several rates."""

from math import nan
from typing import Any

import numpy as np
import pandas as pd

import krimp
from krimp import Database
from krimp.base.settings import min_support_rows
from lib.experiment import bits_before, gain
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    database, kind, search = read_data(job), job.wildcards.kind, job.wildcards.search
    options = job.params.krimp_options if search == "krimp" else {"objective": "total"}
    frame = pd.DataFrame(
        detect(database, percent, kind, job.params.seed, threads=job.threads, **options)
        for percent in sorted(job.params.percents)
    )
    write_csv(frame, job.output[0], dataset=job.wildcards.dataset, kind=kind, search=search.title())


def random_rows(database: Database, number: int, kind: str, seed: int) -> list[list[str]]:
    """Rows as long as real ones, of items drawn uniformly or weighted by their supports."""
    rng = np.random.default_rng(seed)
    weights = {"uniform": database.supports > 0, "weighted": database.supports}[kind]
    shares = weights / weights.sum()
    lengths = rng.choice(np.diff(database.starts), number).tolist()
    rows = (rng.choice(len(shares), int(length), replace=False, p=shares) for length in lengths)
    return [[database.labels[item] for item in row] for row in rows]


def detect(
    database: Database, percent: float, kind: str, seed: int, **options: Any
) -> dict[str, object]:
    """Add `percent` random rows, compress, and score Sanitize's noise rows against them."""
    planted = min_support_rows(f"{percent:f}%", len(database))
    mixed = krimp.read([*database, *random_rows(database, planted, kind, seed)])
    table = krimp.compress(mixed, **options)
    sanitized = krimp.sanitize(table, mixed)
    flagged = len(sanitized.noise_rows)
    found = sum(row >= len(database) for row in sanitized.noise_rows)
    # Rounded, so that equally long rows keep their order on every machine.
    longest = np.argsort(-table.score(mixed)["bits"].to_numpy().round(6), kind="stable")[:planted]
    return {
        "planted_percent": float(percent),
        "planted": planted,
        "flagged": flagged,
        "found": found,
        "among_longest": np.count_nonzero(longest >= len(database)),
        "precision_percent": 100 * found / flagged if flagged else nan,
        "recall_percent": 100 * found / planted,
        "saved_percent": gain(bits_before(table, sanitized), sanitized.total_bits),
    }


if __name__ == "__main__":
    run(main, globals()["snakemake"])
