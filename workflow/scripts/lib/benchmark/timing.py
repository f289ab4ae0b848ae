"""Measure whole processes."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

KRIMP = [sys.executable, "-m", "krimp"]
_TRIVIAL = "import numba\n@numba.njit(cache=True)\ndef same(x): return x\nsame(1)\n"


class Timing(NamedTuple):
    seconds: float
    megabytes: float
    output: str | None
    """None if the process ran out of time."""


def time_once(command: Sequence[str], timeout: float, **environment: str) -> Timing:
    stopwatch = [sys.executable, "-S", "-I", str(Path(__file__).with_name("stopwatch.py"))]
    printed = subprocess.check_output(
        [*stopwatch, str(timeout), *command], env=os.environ | environment
    )
    return Timing(*json.loads(printed))


def summarise(runs: Sequence[Timing]) -> Timing:
    """The median time and the largest memory."""
    seconds, megabytes, outputs = zip(*runs, strict=True)
    return Timing(median(seconds), max(megabytes), None if None in outputs else outputs[0])


def time_start_up(small: str, repeats: int, timeout: float) -> dict[str, Timing]:
    """What a process costs with next to nothing to do, with the engine cached and not."""
    name = Path(small).name.partition(".")[0]
    slim, krimp = [*KRIMP, "compress", small], [*KRIMP, "compress", small, "--min-support", "1"]
    with TemporaryDirectory() as folder:
        trivial = Path(folder, "trivial.py")
        trivial.write_text(_TRIVIAL, encoding="utf-8")
        warm = {
            "krimp --help": [*KRIMP, "--help"],
            "A script that calls one trivial cached numba function": [sys.executable, str(trivial)],
            f"Krimp on {name}": krimp,
            f"Slim on {name}": slim,
        }
        timings = {
            case: summarise([time_once(command, timeout) for _ in range(1 + repeats)][1:])
            for case, command in warm.items()
        }
        for search, command in (("Krimp", krimp), ("Slim", slim)):
            caches = (f"{folder}/{search}{i}" for i in range(repeats))
            timings[f"{search} on {name}, first run ever"] = summarise(
                [time_once(command, timeout, NUMBA_CACHE_DIR=cache) for cache in caches]
            )
    return timings
