"""Compile the engine into its cache, so that jobs side by side do not each compile it."""

from pathlib import Path

import krimp
from lib.job import Job, run


def main(job: Job) -> None:
    rows = [list(row) for row in ("ABCD", "ABD", "AC", "AD", "A", "D")]
    krimp.compress(rows, min_support=1, objective="data", sanitize=True)
    krimp.compress(rows, candidates=[("A", "D")])
    krimp.count(rows, 1)
    Path(job.output[0]).touch()


if __name__ == "__main__":
    run(main, globals()["snakemake"])
