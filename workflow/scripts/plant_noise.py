"""Score the noise test on random rows planted at several rates."""

import pandas as pd

from lib.job import Job, read_data, run
from lib.noise import detect
from lib.tables import write_csv


def main(job: Job) -> None:
    database, kind = read_data(job), job.wildcards.kind
    frame = pd.DataFrame(
        detect(database, percent, kind, job.params.seed, threads=job.threads, **job.params.options)
        for percent in sorted(job.params.percents)
    )
    write_csv(frame, job.output[0], dataset=job.wildcards.dataset, kind=kind)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
