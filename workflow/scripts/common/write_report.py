"""Write a Markdown report from the rule's input tables."""

from pathlib import Path

from lib.job import Job, run
from lib.reports.render import render
from lib.tables import read_csv


def main(job: Job) -> None:
    tables = {Path(path).stem: read_csv(path) for path in job.input.tables}
    text = render(job.params.template, config=job.params.config, tables=tables, **tables)
    Path(job.output[0]).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    run(main, globals()["snakemake"])
