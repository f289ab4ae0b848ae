"""Run the built-in search with its default settings: Krimp, or without a min-support Slim."""

import krimp
from lib.job import Job, read_data, run


def main(job: Job) -> None:
    table = krimp.compress(read_data(job), min_support=job.params.min_support, threads=job.threads)
    table.save(job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
