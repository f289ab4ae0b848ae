"""Score the package, or its baselines, at one task on one dataset."""

import pandas as pd

from benchmark.quality.task import Dataset, load_task
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    task, name = load_task(job.wildcards.task), job.wildcards.name
    measure = task.ours if job.wildcards.side == "ours" else task.baselines
    scores = measure(Dataset(name, job.input.data or ""))
    frame = pd.DataFrame({"method": list(scores), "score": list(map(float, scores.values()))})
    write_csv(frame, job.output[0], task=job.wildcards.task, dataset=name)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
