"""Join the tables of several jobs."""

from collections.abc import Sequence
from pathlib import Path

from lib.job import Job, run


def main(job: Job) -> None:
    Path(job.output[0]).write_text(concatenate(job.input.parts), encoding="utf-8")


def concatenate(parts: Sequence[str]) -> str:
    """CSV files with the same header, as one."""
    files = [Path(part).read_text(encoding="utf-8").partition("\n") for part in parts]
    return files[0][0] + "\n" + "".join(body for _, _, body in files)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
