"""Select a code table from mined candidates, by Naive or Naive & Prune, and sanitize it."""

from pathlib import Path

import krimp
from lib.job import Job, read_data, run
from talk.mining import load_candidates


def main(job: Job) -> None:
    database = read_data(job)
    table = krimp.compress(
        database,
        candidates=load_candidates(Path(job.input.candidates), database),
        prune=job.wildcards.selection == "pruned",
        threads=job.threads,
        **job.params.options,
    )
    table.save(job.output.selected)
    krimp.sanitize(table, database).save(job.output.sanitized)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
