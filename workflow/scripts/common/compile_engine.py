"""Compile the engine into its cache, so that jobs side by side do not each compile it."""

from pathlib import Path

from krimp.precompile import compile_all
from lib.job import Job, run


def main(job: Job) -> None:
    compile_all()
    Path(job.output[0]).touch()


if __name__ == "__main__":
    run(main, globals()["snakemake"])
