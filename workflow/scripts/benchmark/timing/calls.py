"""Time each command, function and estimator on a generated table, or on generated orders."""

import warnings
from collections.abc import Callable, Iterator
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
ORDER_LINES = ["--transaction", "order", "--item", "item"]


def with_gaps(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.mask(np.random.default_rng(0).random(frame.shape) < GAPS)


def commands(table: str, orders: str, folder: Path) -> dict[str, list[str]]:
    """In an order in which each finds what it needs."""
    model, shop, gaps, output = (
        str(folder / name) for name in ("model.json", "shop.json", "gaps.csv", "output.csv")
    )
    frame, lines = pd.read_csv(table), [orders, *ORDER_LINES]
    with_gaps(frame).to_csv(gaps, index=False)
    return {
        "preview": ["preview", table],
        "compress": ["compress", table, "-o", model],
        "compress, orders": ["compress", *lines, "-o", shop],
        "rules": ["rules", table],
        "rules --target": ["rules", table, "--target", CLASS],
        "show -o report.html": ["show", model, "-o", str(folder / "report.html")],
        "show --rules": ["show", model, "--rules"],
        "score": ["score", model, table, "-o", output],
        "compare --by": ["compare", table, "--by", CLASS],
        "compare --by, orders": ["compare", *lines, "--by", "item 1"],
        "fill --model": ["fill", gaps, "--model", model, "-o", output],
        "suggest, one basket": ["suggest", shop, "item 1", "item 2"],
        "suggest --data, orders": ["suggest", shop, "--data", orders, "-o", output],
        "generate": ["generate", model, "--rows", str(len(frame)), "-o", output],
        "segments": ["segments", table, "-o", output],
        "changes, orders": ["changes", *lines, "--by", "date"],
    }


def functions(frame: pd.DataFrame, orders: pd.DataFrame, timeout: float) -> Calls:
    row, tables = frame.head(1), []
    yield "read", partial(krimp.read, frame)
    yield "compress", lambda: tables.append(krimp.compress(frame, max_seconds=timeout))
    table = tables[0]
    yield "compare", partial(krimp.compare, frame, by=CLASS, max_seconds=timeout)
    yield "table.score", partial(table.score, frame)
    yield "table.match", partial(table.match, frame)
    yield "table.score, one row", partial(table.score, row)
    yield "table.explain, one row", partial(table.explain, row)

    found = []
    yield "find_rules", lambda: found.append(krimp.find_rules(frame, max_seconds=timeout))
    rules = found[0]
    yield "rules.to_frame", rules.to_frame
    yield "rules.score", partial(rules.score, frame)
    yield "rules.score, one row", partial(rules.score, row)
    yield "rules.sample", partial(rules.sample, len(frame))

    baskets = krimp.read(orders, transaction="order", item="item")
    yield "rules.suggest, orders", partial(krimp.find_rules(baskets).suggest, baskets)
    changes = partial(krimp.changes, orders, by="date", transaction="order", item="item")
    yield "changes, orders", changes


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
    segments = krimp.KrimpSegments()
    yield "KrimpSegments.fit", partial(segments.fit, frame)
    yield "KrimpSegments.predict", partial(segments.predict, frame)


def python_calls(interface: str, frame: pd.DataFrame, orders: pd.DataFrame, timer: Timer) -> Calls:
    if interface == "estimators":
        return estimators(frame, timer.timeout)
    return functions(frame, orders, timer.timeout)


def time_commands(table: str, orders: str, timer: Timer) -> Iterator[tuple[str, float, bool]]:
    """Each command's name, its milliseconds, and whether it finished."""
    with TemporaryDirectory() as folder:
        for name, words in commands(table, orders, Path(folder)).items():
            timing = timer.process([*KRIMP, *words])
            yield f"krimp {name}", 1000 * timing.seconds, timing.output is not None


def time_calls(calls: Calls, timer: Timer) -> Iterator[tuple[str, float, bool]]:
    for name, call in calls:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            seconds = (timer.quick_call if name.endswith("one row") else timer.call)(call).seconds
        # An estimator shares its time out among its searches, and warns if one ran out.
        stopped = any(issubclass(warning.category, ConvergenceWarning) for warning in caught)
        yield name, 1000 * seconds, seconds < timer.timeout and not stopped


def main(job: Job) -> None:
    warm_up()
    interface, timer = job.wildcards.part, Timer(**job.params.timer)
    table, orders = absolute(job.input.table), absolute(job.input.orders)
    if interface == "commands":
        lines = time_commands(table, orders, timer)
    else:
        frame, order_lines = pd.read_csv(table), pd.read_csv(orders)

        for _, call in python_calls(interface, frame[:50], order_lines[:2000], timer):
            call()  # A first call pays for imports.
        lines = time_calls(python_calls(interface, frame, order_lines, timer), timer)
    timings = pd.DataFrame(list(lines), columns=["call", "milliseconds", "finished"])
    write_csv(timings, job.output[0], interface=interface, size=job.wildcards.size)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
