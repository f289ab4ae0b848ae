"""Run one of the built-in searches, with the package's default settings."""

import krimp
from lib.evaluation.searches import SEARCHES
from lib.job import Job, read_data, run


def main(job: Job) -> None:
    search = job.wildcards.search
    krimp.compress(
        read_data(job),
        min_support=job.params.min_support if search == "krimp" else None,
        objective=SEARCHES[search],
        threads=job.threads,
    ).save(job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
