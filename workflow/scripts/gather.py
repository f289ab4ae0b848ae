"""Join the tables of several jobs."""

from pathlib import Path

from lib.job import Job, run
from lib.tables import concatenate


def main(job: Job) -> None:
    Path(job.output[0]).write_text(concatenate(job.input.parts), encoding="utf-8")


if __name__ == "__main__":
    run(main, globals()["snakemake"])
