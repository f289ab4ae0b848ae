"""Time one case of the benchmark."""

import pandas as pd

from lib.benchmark.cases import time_case
from lib.job import Job, run
from lib.tables import write_csv


def main(job: Job) -> None:
    case = job.params.case
    program = job.input.program if case["authors"] == "true" else None
    figures = time_case(job.input.data, case, program, job.params.repeats, job.params.timeout)
    write_csv(pd.DataFrame([case | figures]).drop(columns="authors"), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
