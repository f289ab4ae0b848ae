"""Run Slim on one dataset with more and more of its steps."""

import pandas as pd

import krimp
from lib.benchmark.steps import bits_by_step
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    bits = bits_by_step(krimp.read(job.input.data))
    write_csv(pd.DataFrame([bits]), job.output[0], dataset=job.wildcards.name)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
