"""The reproduction check: fail unless every cell is within its tolerance of the slides'."""

from pathlib import Path

import pandas as pd

from lib.job import Job, Refusal, run
from lib.tables import read_csv


def main(job: Job) -> None:
    check(read_csv(job.input.comparison))
    Path(job.output[0]).touch()


def check(comparison: pd.DataFrame) -> None:
    """Refuse a table with any cell out of tolerance."""
    if not (outside := comparison[~comparison["within"]]).empty:
        cells = outside.drop(columns="within").to_string(index=False)
        raise Refusal(f"the slides' table is not reproduced in these cells:\n{cells}")


if __name__ == "__main__":
    run(main, globals()["snakemake"])
