"""Add baskets of random items to made ones, and see how each detector ranks them."""

import pandas as pd

from lib.evaluation.outliers import BASKET_DETECTORS, rank_random_baskets
from lib.evaluation.synthetic import PLANTINGS, planted
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    seed, results = job.params.seed, []
    for case in job.params.cases:
        database, _ = planted(PLANTINGS[case], seed)
        for detector, name in BASKET_DETECTORS.items():
            auc, correlation = rank_random_baskets(detector, database, seed, job.threads)
            results.append((case, len(database), name, 100 * auc, correlation))
    columns = ["case", "rows", "method", "auc_percent", "length_correlation"]
    write_csv(pd.DataFrame(results, columns=columns), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
