"""Score the package, or its baselines, at one task."""

import pandas as pd

from benchmark.quality.task import Dataset, load_task
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    task, paths, lines = load_task(job.wildcards.task), iter(job.input.data), []
    measure = task.ours if job.wildcards.side == "ours" else task.baselines
    for name in job.params.datasets:
        scores = measure(Dataset(name, "" if name.startswith("own/") else next(paths)))
        print(name, scores)
        lines += [(name, method, float(score)) for method, score in scores.items()]
    frame = pd.DataFrame(lines, columns=["dataset", "method", "score"])
    write_csv(frame, job.output[0], task=job.wildcards.task)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
