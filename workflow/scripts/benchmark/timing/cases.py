"""Time `krimp compress` on the cases of one part of the benchmark."""

import json
from typing import Any

import pandas as pd

from benchmark.timing.timer import KRIMP, Timer, absolute, warm_up
from lib.job import Job, run
from lib.tables import write_csv

FIGURES = (
    "rows",
    "items",
    "candidates",
    "itemsets",
    "standard_bits",
    "total_bits",
    "rules",
    "rule_bits",
)


def time_case(path: str, options: str, timer: Timer) -> dict[str, Any]:
    """Without figures if the process ran out of time."""
    timing = timer.process([*KRIMP, "compress", absolute(path), "--json", *options.split()])
    figures = json.loads(timing.output or "{}")
    if figures.get("candidates", 0) > 2**53:  # Equal rows have more subsets than a float holds.
        del figures["candidates"]
    return {
        **{name: figures.get(name) for name in FIGURES},
        "milliseconds": 1000 * timing.seconds,
        "megabytes": timing.megabytes,
        "finished": timing.output is not None,
    }


def main(job: Job) -> None:
    warm_up()
    timer, lines = Timer(**job.params.timer), []
    for case, path in zip(job.params.cases, job.input.data, strict=True):
        figures = time_case(path, case["options"], timer)
        lines.append({"dataset": case["dataset"], "options": case["options"], **figures})
        print(lines[-1])
    write_csv(pd.DataFrame(lines), job.output[0], part=job.wildcards.part)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
