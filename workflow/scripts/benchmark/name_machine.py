"""Name the machine that the benchmark ran on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import pandas as pd

from lib.job import Job, run
from lib.tables import write_csv


def processor() -> str:
    linux = Path("/proc/cpuinfo")
    name = linux.exists() and re.search(r"model name\s*: (.*)", linux.read_text())
    return name[1] if name else platform.processor()


def main(job: Job) -> None:
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numba", "pandas", "scikit-learn"))
    machine = {
        "processor": processor(),
        "cores": os.cpu_count(),
        "software": f"{platform.system()}, Python {platform.python_version()}, {libraries}",
    }
    write_csv(pd.DataFrame([machine]), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
