"""Take an item out of baskets with planted patterns, and see which method suggests it."""

import pandas as pd

from lib.evaluation.suggesting import SUGGESTERS, found_percent
from lib.evaluation.synthetic import PLANTINGS, planted
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    seed, results = job.params.seed, []
    for case in job.params.cases:
        database, _ = planted(PLANTINGS[case], seed)
        for suggester, name in SUGGESTERS.items():
            results.append((case, name, found_percent(suggester, database, seed, job.threads)))
    write_csv(pd.DataFrame(results, columns=["dataset", "method", "percent"]), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
