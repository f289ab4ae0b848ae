"""Put outliers of a known kind into one dataset, and see how each detector ranks them."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
import pandas as pd

import krimp
from krimp import Database
from lib.evaluation.classification import split_classes
from lib.evaluation.independent import independent_table
from lib.evaluation.outliers import DETECTORS, outlier_auc
from lib.evaluation.synthetic import shuffled
from lib.job import Job, read_data, run
from lib.tables import write_csv

Baskets = Sequence[Sequence[str]]


def main(job: Job) -> None:
    seed, results = job.params.seed, []
    rng = np.random.default_rng(seed)
    for kind, usual, odd in kinds(read_data(job), job.params.class_items, seed):
        count = min(len(odd), ceil(len(usual) * job.params.percent / 100))
        mixed = krimp.read(
            [*usual, *(odd[row] for row in rng.choice(len(odd), count, False))], layout="baskets"
        )
        outliers = np.arange(len(mixed)) >= len(usual)
        for detector, name in DETECTORS.items():
            auc = outlier_auc(detector, mixed, outliers, seed, job.threads)
            results.append((kind, len(mixed), count, name, 100 * auc))
    frame = pd.DataFrame(results, columns=["kind", "rows", "outliers", "method", "auc_percent"])
    write_csv(frame, job.output[0], dataset=job.wildcards.dataset)


def kinds(
    database: Database, class_items: Sequence[object], seed: int
) -> Iterator[tuple[str, Baskets, Baskets]]:
    """Each kind of outlier, with the usual rows and the rows to draw the outliers from."""
    columns = independent_table(database).columns
    yield "shuffled rows", list(database), list(shuffled(database, seed, columns))
    if class_items:
        rows, classes = split_classes(database, class_items)
        commonest = pd.Series(classes).mode()[0]
        usual = [row for row, label in zip(rows, classes, strict=True) if label == commonest]
        others = [row for row, label in zip(rows, classes, strict=True) if label != commonest]
        yield "another class", usual, others


if __name__ == "__main__":
    run(main, globals()["snakemake"])
