"""Time each command, function and estimator on one generated table."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning

import krimp
from benchmark.timing.timer import KRIMP, Timer, absolute, warm_up
from lib.job import Job, run
from lib.tables import write_csv

Calls = Iterator[tuple[str, Callable[[], object]]]
CLASS = "q1"
GAPS = 0.05
ONE_ROW_REPEATS = 25


def with_gaps(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.mask(np.random.default_rng(0).random(frame.shape) < GAPS)


def commands(data: str, folder: Path) -> dict[str, list[str]]:
    """In an order in which each finds what it needs."""
    model, gaps = str(folder / "model.json"), str(folder / "gaps.csv")
    with_gaps(pd.read_csv(data)).to_csv(gaps, index=False)
    return {
        "preview": ["preview", data],
        "compress": ["compress", data, "-o", model],
        "show -o report.html": ["show", model, "-o", str(folder / "report.html")],
        "score": ["score", model, data, "-o", str(folder / "scores.csv")],
        "compare --by": ["compare", data, "--by", CLASS],
        "fill --model": ["fill", gaps, "--model", model, "-o", str(folder / "filled.csv")],
    }


def functions(frame: pd.DataFrame, timeout: float) -> Calls:
    row, tables = frame.head(1), []
    yield "read", partial(krimp.read, frame)
    yield "compress", lambda: tables.append(krimp.compress(frame, max_seconds=timeout))
    table = tables[0]
    yield "compare", partial(krimp.compare, frame, by=CLASS, max_seconds=timeout)
    yield "table.score", partial(table.score, frame)
    yield "table.match", partial(table.match, frame)
    yield "table.score, one row", partial(table.score, row)
    yield "table.explain, one row", partial(table.explain, row)


def estimators(frame: pd.DataFrame, timeout: float) -> Calls:
    """An estimator's first call fits it for the others."""
    features, gaps = frame.drop(columns=CLASS), with_gaps(frame)
    slim, outliers = krimp.Slim(max_seconds=timeout), krimp.KrimpOutliers(max_seconds=timeout)
    imputer = krimp.KrimpImputer(max_seconds=timeout)
    classifier = krimp.KrimpClassifier(max_seconds=timeout)
    yield "Slim.fit", partial(slim.fit, frame)
    yield "Slim.transform", partial(slim.transform, frame)
    yield "Slim.transform, one row", partial(slim.transform, frame.head(1))
    yield "KrimpOutliers.fit", partial(outliers.fit, frame)
    yield "KrimpOutliers.predict", partial(outliers.predict, frame)
    yield "KrimpImputer.fit", partial(imputer.fit, gaps)
    yield "KrimpImputer.transform", partial(imputer.transform, gaps)
    yield "KrimpClassifier.fit", partial(classifier.fit, features, frame[CLASS])
    yield "KrimpClassifier.predict", partial(classifier.predict, features)
    yield "KrimpClassifier.predict, one row", partial(classifier.predict, features.head(1))


def time_calls(interface: str, data: str, timer: Timer) -> Iterator[tuple[str, float, bool]]:
    """Each call's name, its milliseconds, and whether it finished."""
    if interface == "commands":
        with TemporaryDirectory() as folder:
            for name, words in commands(data, Path(folder)).items():
                timing = timer.process([*KRIMP, *words])
                yield f"krimp {name}", 1000 * timing.seconds, timing.output is not None
        return
    calls, frame = functions if interface == "functions" else estimators, pd.read_csv(data)
    for _, call in calls(frame.head(50), timer.timeout):  # A first call pays for imports.
        call()
    for name, call in calls(frame, timer.timeout):
        repeats = ONE_ROW_REPEATS if name.endswith("one row") else timer.repeats
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            seconds = replace(timer, repeats=repeats).call(call).seconds
        # An estimator shares its time out among its searches, and warns if one ran out.
        stopped = any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
        yield name, 1000 * seconds, seconds < timer.timeout and not stopped


def main(job: Job) -> None:
    warm_up()
    interface, size = job.wildcards.interface, job.wildcards.size
    lines = time_calls(interface, absolute(job.input.data), Timer(**job.params.timer))
    frame = pd.DataFrame(list(lines), columns=["call", "milliseconds", "finished"])
    write_csv(frame, job.output[0], interface=interface, size=size)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
