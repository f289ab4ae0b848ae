"""Repeat one run under many seeded item orders, which differ only in how ties fall."""

import pandas as pd

import krimp
from lib.experiment import ALGORITHMS, SOURCES, sizes
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    database, source, selection = read_data(job), job.wildcards.source, job.wildcards.selection
    rows = []
    for seed in range(1, job.params.seeds + 1):
        table = krimp.compress(
            database,
            min_support=job.params.min_support,
            candidates=source,
            prune=selection == "pruned",
            item_order=seed,
            objective=job.params.objective,
            threads=job.threads,
        )
        rows.append({"seed": seed, **sizes(table)})
    frame = pd.DataFrame(rows)
    write_csv(frame, job.output[0], source=SOURCES[source], algorithm=ALGORITHMS[selection])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
