"""Select a code table from mined candidates: Naive, or Naive & Prune."""

from pathlib import Path

import krimp
from lib.job import Job, read_data, run
from lib.mining import load_candidates


def main(job: Job) -> None:
    database = read_data(job)
    table = krimp.compress(
        database,
        candidates=load_candidates(Path(job.input.candidates), database),
        prune=job.wildcards.selection == "pruned",
        threads=job.threads,
        **job.params.options,
    )
    table.save(job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
