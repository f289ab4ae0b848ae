"""Count a dataset's frequent itemsets, and stop the workflow if they would not fit in memory."""

import json
from pathlib import Path

from krimp.base.settings import min_support_rows
from lib.job import Job, read_data, run
from talk.mining import count


def main(job: Job) -> None:
    database = read_data(job)
    min_support = min_support_rows(job.params.min_support, len(database))
    size = count(database, min_support, job.params.memory_mb)
    Path(job.output[0]).write_text(json.dumps(size._asdict()))


if __name__ == "__main__":
    run(main, globals()["snakemake"])
