"""The classifier's ten-fold accuracy on one dataset, for each of three shuffles."""

import pandas as pd

import krimp
from lib.classification import cross_validate, split_classes
from lib.job import Job, run
from lib.tables import write_csv

FOLDS, SEEDS = 10, (0, 1, 2)


def main(job: Job) -> None:
    rows, classes = split_classes(krimp.read(job.input.data), job.params.class_items)
    runs = [cross_validate("krimp", rows, classes, FOLDS, seed, job.threads) for seed in SEEDS]
    correct = [folds["correct"].sum() for folds in runs]
    frame = pd.DataFrame({"seed": SEEDS, "rows": len(rows), "correct": correct})
    write_csv(frame, job.output[0], dataset=job.wildcards.name)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
