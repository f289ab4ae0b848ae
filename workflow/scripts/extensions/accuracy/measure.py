"""Cross-validate one classifier on one dataset."""

from lib.evaluation.classification import cross_validate, split_classes
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    rows, classes = split_classes(read_data(job), job.params.class_items)
    folds = cross_validate(
        job.wildcards.classifier, rows, classes, job.params.folds, job.params.seed, job.threads
    )
    write_csv(folds, job.output[0], dataset=job.wildcards.dataset)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
