"""List a dataset's frequent or closed itemsets, at the min-support that was found to fit."""

import json
from pathlib import Path

import numpy as np

from lib.job import Job, read_data, run
from talk.mining import mine


def main(job: Job) -> None:
    min_support = json.loads(Path(job.input.counted).read_text())["min_support"]
    itemsets = mine(read_data(job), min_support, job.wildcards.source)
    np.savez(job.output[0], **itemsets._asdict())


if __name__ == "__main__":
    run(main, globals()["snakemake"])
