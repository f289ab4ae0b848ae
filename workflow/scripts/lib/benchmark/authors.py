"""Run the C++ program of Krimp's authors, which takes its orders from a configuration file."""

import re
import shutil
import subprocess
from pathlib import Path

import krimp
from lib.benchmark.timing import Timing, time_once
from lib.job import Refusal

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

    def time(self, source: str, min_support: int, prune: bool, timeout: float) -> Timing:
        """One run. It mines into memory, which is faster than its default of a file."""
        options = {
            "taskclass": "main",
            "algo": "coverpartial",
            "iscName": f"data-{source}-{min_support}d",
            "pruneStrategy": "pop" if prune else "nop",
        }
        if source == "slim":
            options = {
                "taskclass": "compress_ng",
                "algo": "slimMJ-cccoverpartial-usg",
                "iscName": "data-all-1d",
                "estStrategy": "gain",
                "pruneStrategy": "pep",
            }
        command = self._command(
            command="compress",
            dataType=self._type,
            internalMineTo="memory",
            iscIfMined="zap",
            **options,
        )
        timing = time_once(command, timeout)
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


def total_bits(output: str) -> int:
    """The last number of the program's result line."""
    if not (result := re.search(r"Result:\s*\(.*,(\d+)\)", output)):
        raise Refusal(f"the authors' program gave no result:\n{output[-500:]}")
    return int(result[1])
