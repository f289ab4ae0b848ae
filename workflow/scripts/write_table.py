"""Write the results table in the slides' layout."""

from pathlib import Path

from lib.experiment import load_runs, results_table
from lib.job import Job, run
from lib.reports.render import render
from lib.tables import write_csv


def main(job: Job) -> None:
    table = results_table(load_runs(job.input.models), job.params.algorithms)
    write_csv(table, job.output.csv)
    Path(job.output.markdown).write_text(render("table.md.j2", table=table), encoding="utf-8")


if __name__ == "__main__":
    run(main, globals()["snakemake"])
