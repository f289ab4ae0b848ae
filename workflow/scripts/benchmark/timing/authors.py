"""Time the C++ program of Krimp's authors on one case. It takes its orders from a file."""

import re
import shutil
import subprocess
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

import krimp
from benchmark.timing.timer import Timer, Timing
from lib.job import Job, Refusal, run
from lib.tables import write_csv

BITMAP_ITEMS = 128


class AuthorsProgram:
    """The program with one database, converted beforehand, in a scratch folder."""

    def __init__(self, program: str, database: krimp.Database, folder: Path) -> None:
        self._folder = folder
        # It writes logs beside itself.
        self._program = str(shutil.copy(program, folder))
        self._type = "bm128" if len(database.labels) <= BITMAP_ITEMS else "uint16"
        for name in ("datasets", "runs"):
            (folder / name).mkdir()
        lines = "".join(" ".join(sorted(row, key=int)) + "\n" for row in database)
        (folder / "datasets" / "data.dat").write_text(lines, encoding="ascii")
        convert = self._command(
            taskclass="datatrans",
            command="convertdb",
            dbName="data",
            dbInEncoding="fimi",
            dbInExt="dat",
            dbOutEncoding="fic",
            dbOutTranslateFw="1",
            dbOutOrderInTrans="1",
        )
        subprocess.run(convert, check=True, stdout=subprocess.DEVNULL)

    def time(self, options: str, timer: Timer) -> Timing:
        """One run. It mines into memory, which is faster than its default of a file."""
        command = self._command(
            command="compress",
            dataType=self._type,
            internalMineTo="memory",
            maxMemUsage="0.9",  # Of the machine's. By default it sorts on disk beyond 512 MB.
            iscIfMined="zap",
            **orders(options),
        )
        timing = timer.once(command)
        # Candidates left behind would spare the next run its mining.
        shutil.rmtree(self._folder / "runs")
        (self._folder / "runs").mkdir()
        return timing

    def _command(self, **options: str) -> list[str]:
        folders = {"dataDir": f"{self._folder}/", "expDir": f"{self._folder}/runs/"}
        lines = (f"{key} = {value}\n" for key, value in (folders | options).items())
        path = self._folder / "run.conf"
        path.write_text("".join(lines), encoding="utf-8")
        return [self._program, str(path)]


def orders(options: str) -> dict[str, str]:
    """What the program must be told to do what `krimp compress` does with these options."""
    if options == "--objective total":
        return {
            "taskclass": "compress_ng",
            "algo": "slimMJ-cccoverpartial-usg",
            "iscName": "data-all-1d",
            "estStrategy": "gain",
            "pruneStrategy": "pep",
        }
    parser = ArgumentParser()
    parser.add_argument("--min-support", type=int)
    parser.add_argument("--candidates", choices=["all", "closed"], default="all")
    parser.add_argument("--no-prune", action="store_true")
    given, others = parser.parse_known_args(options.split())
    if others or given.min_support is None:
        raise Refusal(f"the authors' program has no search like that of {options!r}")
    return {
        "taskclass": "main",
        "algo": "coverpartial",
        "iscName": f"data-{given.candidates}-{given.min_support}d",
        "pruneStrategy": "nop" if given.no_prune else "pop",
    }


def total_bits(output: str) -> int:
    """The last number of the program's result line."""
    if not (result := re.search(r"Result:\s*\(.*,(\d+)\)", output)):
        raise Refusal(f"the authors' program gave no result:\n{output[-500:]}")
    return int(result[1])


def time_case(program: str, path: str, options: str, timer: Timer) -> dict[str, Any]:
    """Without bits if the program ran out of time."""
    with TemporaryDirectory() as folder:
        authors = AuthorsProgram(program, krimp.read(path), Path(folder))
        timing = timer.repeat(lambda: authors.time(options, timer))
    return {
        "total_bits": None if timing.output is None else total_bits(timing.output),
        "milliseconds": 1000 * timing.seconds,
        "megabytes": timing.megabytes,
        "finished": timing.output is not None,
    }


def main(job: Job) -> None:
    case = {key: job.params.case[key] for key in ("dataset", "options")}
    timer = Timer(**job.params.timer)
    figures = time_case(job.input.program, job.input.data, case["options"], timer)
    write_csv(pd.DataFrame([case | figures]), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
