"""Sanitize a code table that is already selected."""

import krimp
from lib.job import Job, read_data, run


def main(job: Job) -> None:
    krimp.sanitize(krimp.load(job.input.model), read_data(job)).save(job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
