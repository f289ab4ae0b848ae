"""Time one of the parts that set a process beside a like one, such as reading beside pandas."""

import pickle
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import krimp
from benchmark.timing.timer import (
    KRIMP,
    PROJECT,
    Timer,
    Timing,
    absolute,
    compile_bytecode,
    warm_up,
)
from lib.job import Job, run
from lib.tables import write_csv

PYTHON = [sys.executable, "-c"]
CLASSIFY = """import pickle, sys, pandas
with open(sys.argv[1], "rb") as file:
    result = getattr(pickle.load(file), sys.argv[3])(pandas.read_csv(sys.argv[2]).iloc[:, 1:])
print(pandas.DataFrame(result).memory_usage().sum() / 1e6)
"""


def searches(small: str) -> dict[str, list[str]]:
    default = [*KRIMP, "compress", small]
    return {"default": default, "krimp": [*default, "--min-support", "1"]}


def start_up(timer: Timer, small: str) -> dict[str, Timing]:
    commands = {"help": [*KRIMP, "--help"], "numba": [*PYTHON, "import numba"], **searches(small)}
    return {case: timer.process(command) for case, command in commands.items()}


def first_runs(timer: Timer, small: str, project: Path = PROJECT) -> dict[str, Timing]:
    """One search after the other, from an empty cache."""
    compile_bytecode(project)
    with TemporaryDirectory() as cache:
        return {
            case: timer.once(command, project, NUMBA_CACHE_DIR=cache)
            for case, command in searches(small).items()
        }


def reading(timer: Timer, words: str, numbers: str) -> dict[str, Timing]:
    return {
        f"{kind} {module}": timer.process([*PYTHON, f"import {module}; {module}.{read}({path!r})"])
        for kind, path in (("words", words), ("numbers", numbers))
        for module, read in (("krimp", "read"), ("pandas", "read_csv"))
    }


def bulk(timer: Timer, training: str, large: str, bulk: str) -> dict[str, Timing]:
    """Each long answer beside the short one. The classifier's process prints its result's MB."""
    frame = pd.read_csv(training)
    classifier = krimp.KrimpClassifier().fit(frame.iloc[:, 1:], frame.iloc[:, 0])
    with TemporaryDirectory() as folder:
        model, pickled = f"{folder}/model.json", Path(folder, "classifier.pickle")
        krimp.compress(training).save(model)
        pickled.write_bytes(pickle.dumps(classifier))
        score = [*KRIMP, "score", model, bulk, "-o", f"{folder}/scores.csv"]
        timings = {"score": timer.process(score), "cover": timer.process([*score, "--cover"])}
        for method in ("predict", "explain"):
            timings[method] = timer.process([*PYTHON, CLASSIFY, str(pickled), large, method])
    return timings


def measure(part: str, timer: Timer, data: Sequence[str]) -> dict[str, Timing]:
    if part == "previous_release":
        return first_runs(timer, data[0], project=Path(data[1]).parents[1])
    warm_up()
    if part == "first_runs":
        return first_runs(timer, data[0])
    if part == "start_up":
        return start_up(timer, *data)
    return reading(timer, *data) if part == "reading" else bulk(timer, *data)


def main(job: Job) -> None:
    data = [absolute(path) for path in job.input.data]
    lines = [
        {
            "case": case,
            "milliseconds": 1000 * timing.seconds,
            "megabytes": timing.megabytes,
            "result_megabytes": float(timing.output or "nan") if case == "explain" else None,
            "finished": timing.output is not None,
        }
        for case, timing in measure(job.wildcards.part, Timer(**job.params.timer), data).items()
    ]
    write_csv(pd.DataFrame(lines), job.output[0], part=job.wildcards.part)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
