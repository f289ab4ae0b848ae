"""Score the noise test on random rows planted at several rates."""

import pandas as pd

from lib.job import Job, read_data, run
from lib.noise import detect
from lib.tables import write_csv


def main(job: Job) -> None:
    database, kind, search = read_data(job), job.wildcards.kind, job.wildcards.search
    options = job.params.krimp_options if search == "krimp" else {}
    frame = pd.DataFrame(
        detect(database, percent, kind, job.params.seed, threads=job.threads, **options)
        for percent in sorted(job.params.percents)
    )
    write_csv(frame, job.output[0], dataset=job.wildcards.dataset, kind=kind, search=search.title())


if __name__ == "__main__":
    run(main, globals()["snakemake"])
