"""Fill in hidden numbers of five small tables, by each method."""

import pandas as pd

from lib.evaluation.filling_numbers import IMPUTERS, TABLES, error_percent, load_table
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    results = [
        (dataset, name, error_percent(imputer, load_table(dataset), job.params.seed, job.threads))
        for dataset in TABLES
        for imputer, name in IMPUTERS.items()
    ]
    write_csv(pd.DataFrame(results, columns=["dataset", "method", "percent"]), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
