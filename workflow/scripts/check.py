"""The reproduction check: fail unless every cell is within its tolerance of the slides'."""

from pathlib import Path

from lib.job import Job, run
from lib.slides import check
from lib.tables import read_csv


def main(job: Job) -> None:
    check(read_csv(job.input.comparison))
    Path(job.output[0]).touch()


if __name__ == "__main__":
    run(main, globals()["snakemake"])
