"""Fill in hidden cells of one dataset, by each method."""

import pandas as pd

from lib.evaluation.filling import FILLERS, as_table, fill_in
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    table = as_table(read_data(job))
    # In baskets, every column is one item, and a cell that is known to be hidden gives it away.
    is_table = (table.nunique() > 1).any()
    rows = [fill_in(filler, table, job.params.seed, job.threads) for filler in FILLERS if is_table]
    frame = pd.DataFrame(rows, columns=["method", "cells", "correct"])
    write_csv(frame, job.output[0], dataset=job.wildcards.dataset)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
