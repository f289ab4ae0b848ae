"""Measure whole processes, and calls within this one."""

import compileall
import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import krimp
from krimp.precompile import compile_all

PROJECT = Path(krimp.__file__).parents[1]
KRIMP = [sys.executable, "-m", "krimp"]
QUICK_REPEATS = 25


class Timing(NamedTuple):
    seconds: float
    megabytes: float | None
    """The peak of a process; None for a call."""
    output: str | None
    """None if the process ran out of time."""


@dataclass(frozen=True)
class Timer:
    repeats: int
    repeat_seconds: float
    timeout: float

    def repeat(self, measure: Callable[[], Timing]) -> Timing:
        """The median time and the largest memory of as many runs as are cheap."""
        runs: list[Timing] = []
        while True:
            runs.append(measure())
            if runs[-1].output is None:
                return runs[-1]
            if len(runs) == self.repeats or sum(run.seconds for run in runs) >= self.repeat_seconds:
                peak = max((run.megabytes for run in runs if run.megabytes), default=None)
                return Timing(median(run.seconds for run in runs), peak, runs[0].output)

    def once(self, command: Sequence[str], **environment: str) -> Timing:
        """One run of a process. Python finds the package in its working folder."""
        stopwatch = [sys.executable, "-S", "-I", str(Path(__file__).with_name("stopwatch.py"))]
        done = subprocess.run(
            [*stopwatch, str(self.timeout), *command],
            cwd=PROJECT,
            env=os.environ | environment,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise ChildProcessError(done.stderr)
        return Timing(*json.loads(done.stdout))

    def process(self, command: Sequence[str]) -> Timing:
        return self.repeat(lambda: self.once(command))

    def call(self, function: Callable[[], object]) -> Timing:
        def measure() -> Timing:
            started = perf_counter()
            function()
            return Timing(perf_counter() - started, None, "")

        return self.repeat(measure)

    def quick_call(self, function: Callable[[], object]) -> Timing:
        """A call of milliseconds needs more runs for a steady median."""
        return replace(self, repeats=QUICK_REPEATS).call(function)


def warm_up() -> None:
    """Leave the package as it is after pip has installed it and it has run once."""
    compileall.compile_dir(PROJECT / "krimp", quiet=1)
    compile_all()


def absolute(path: str) -> str:
    """Timed processes do not run in the workflow's folder."""
    return str(Path(path).absolute())
