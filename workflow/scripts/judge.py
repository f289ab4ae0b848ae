"""Write a verdict on each of the talk's conclusions."""

from lib.experiment import load_runs
from lib.job import Job, run
from lib.tables import write_csv
from lib.verdicts import verdicts


def main(job: Job) -> None:
    write_csv(verdicts(load_runs(job.input.models), **job.params.thresholds), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
