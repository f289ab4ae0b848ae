"""Time the start-up, and name the machine. This also warms the cache for the other cases."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from lib.benchmark.timing import time_start_up
from lib.job import Job, run
from lib.tables import write_csv


def processor() -> str:
    linux = Path("/proc/cpuinfo")
    name = linux.exists() and re.search(r"model name\s*: (.*)", linux.read_text())
    return name[1] if name else platform.processor()


def main(job: Job) -> None:
    timings = time_start_up(job.input.data, job.params.repeats, job.params.timeout)
    rows = [(case, timing.seconds, timing.megabytes) for case, timing in timings.items()]
    write_csv(pd.DataFrame(rows, columns=["case", "seconds", "megabytes"]), job.output.times)
    machine = {
        "processor": processor(),
        "cores": os.cpu_count(),
        "software": f"{platform.system()}, Python {platform.python_version()} "
        f"and numba {version('numba')}",
    }
    write_csv(pd.DataFrame([machine]), job.output.machine)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
