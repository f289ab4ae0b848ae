"""Score the classifier, the imputer or the outlier detector on one dataset, beside baselines."""

import gzip
import io
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

import krimp
from krimp.base.arrays import Bools
from lib.classification import CLASSIFIERS, cross_validate, split_classes
from lib.filling import FILLERS, as_table, fill_in
from lib.job import Job, run
from lib.outliers import DETECTORS, outlier_auc
from lib.tables import write_csv

FOLDS, SEED = 5, 0
Scores = Iterator[tuple[str, float]]


def classes(path: str, class_items: Iterable[object], threads: int) -> Scores:
    rows, labels = split_classes(krimp.read(path), class_items)
    for method in CLASSIFIERS:
        folds = cross_validate(method, rows, labels, FOLDS, SEED, threads)
        yield method, folds["correct"].sum() / len(rows)


def filling(path: str, threads: int) -> Scores:
    table = as_table(krimp.read(path))
    for method in FILLERS:
        counts = pd.Series(fill_in(method, table, SEED, threads))
        yield method, counts["correct"] / counts["cells"]


def outliers(path: str, threads: int) -> Scores:
    database, truth = labelled_outliers(path)
    for method in DETECTORS:
        yield method, outlier_auc(method, database, truth, SEED, threads)


def labelled_outliers(path: str) -> tuple[krimp.Database, Bools]:
    """An ARFF file's rows without their last cell, and whether that cell has the rarer value."""
    content = Path(path).read_bytes()
    text = (gzip.decompress(content) if path.endswith(".gz") else content).decode()
    data = io.StringIO(re.split(r"(?im)^@data", text)[1])
    frame = pd.read_csv(data, header=None, dtype=str, keep_default_na=False, comment="%")
    labels = frame.iloc[:, -1]
    # As words, every value is an item of its column, and none a number or a flag.
    words = ("is " + frame.iloc[:, :-1]).add_prefix("column ")
    return krimp.read(words, layout="table"), (labels == labels.value_counts().idxmin()).to_numpy()


def main(job: Job) -> None:
    task, path = job.wildcards.task, job.input.data
    if task == "classes":
        names, scores = CLASSIFIERS, classes(path, job.params.class_items, job.threads)
    elif task == "filling":
        names, scores = FILLERS, filling(path, job.threads)
    else:
        names, scores = DETECTORS, outliers(path, job.threads)
    lines = [(key if key == "krimp" else names[key], 100 * score) for key, score in scores]
    frame = pd.DataFrame(lines, columns=["method", "percent"])
    write_csv(frame, job.output[0], task=task, dataset=job.wildcards.name)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
