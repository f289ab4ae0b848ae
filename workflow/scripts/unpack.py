"""Unpack a dataset's bundled copy."""

from pathlib import Path

from lib.fetch import unpack
from lib.job import Job, run


def main(job: Job) -> None:
    unpack(Path(job.input.bundled), job.params.sha256, Path(job.output[0]))


if __name__ == "__main__":
    run(main, globals()["snakemake"])
