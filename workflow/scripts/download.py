"""Download a dataset."""

from pathlib import Path

from lib.fetch import download
from lib.job import Job, run


def main(job: Job) -> None:
    download(job.params.url, job.params.sha256, Path(job.output[0]), job.params.timeout)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
