"""Hold the benchmark's measurements against the project's targets.

A target whose measurements are absent is left out. A run that was stopped has no figure, and
misses its target: NaN passes no comparison.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lib.job import Job, run
from lib.tables import read_csv, write_csv

Key = tuple[str, str]
YARD = ("mushroom", "--min-support 406")
INVOICES = "--transaction InvoiceNo --item Description"
CUT_SHORT = "--max-seconds 15"
SLIM = "--objective total"
SEARCHES = {  # The case, and its most yards and gigabytes.
    "Default search, connect": (("connect", ""), 0.5, None),
    "Default search, Online Retail": (("real/online-retail", INVOICES), 0.5, None),
    "Default search, a million baskets": (("generated/baskets-1000000.dat", ""), 1.2, 1.5),
    "Default search, a million rows of 20 columns": (("generated/groups-1000000.csv", ""), 5, 2),
    "Default search, 200 rows of 5,000 columns": (("generated/wide-200.csv", ""), 2.5, None),
    "Default search, a basket file of 250 MB": (("generated/baskets-4000000.dat", ""), None, 2),
    "Krimp, five equal rows": (("generated/equal-5.dat", "--min-support 2"), 0.2, None),
    "At the limit of cells": (("generated/groups-7499999.csv", CUT_SHORT), None, 8),
    "At the limit of rows and items": (("generated/short-20000000.dat", CUT_SHORT), None, 8),
    "At the limit of items in a row": (("generated/long-20.dat", CUT_SHORT), None, 8),
}
TENFOLD = {
    "connect": (("connect", ""), ("tenfold/connect", "")),
    "Online Retail": (("tenth/real/online-retail", INVOICES), ("real/online-retail", INVOICES)),
    "baskets": (("generated/baskets-100000.dat", ""), ("generated/baskets-1000000.dat", "")),
    "20 columns": (("generated/groups-100000.csv", ""), ("generated/groups-1000000.csv", "")),
    "5,000 columns": (("generated/wide-200.csv", ""), ("generated/wide-2000.csv", "")),
    "Krimp on adult": (("adult", "--min-support 500"), ("tenfold/adult", "--min-support 5000")),
    "Krimp on retail": (("retail", "--min-support 20"), ("tenfold/retail", "--min-support 200")),
}
QUALITY = {  # The number of datasets that the target is set for, and the least mean.
    "classes": ("Classifier, mean accuracy", 14, 88.7),
    "filling": ("Filling in, mean accuracy", 10, 76),
    "outliers": ("Outliers, mean AUC", 7, 73),
}
TIME, MEMORY = "milliseconds", "megabytes"


class Target(NamedTuple):
    what: str
    figure: Callable[[], float]
    """Raises KeyError if it was not measured."""
    unit: str
    bound: str
    limit: float


class Measurements:
    """Each method is a figure that some target bounds."""

    def __init__(self, tables: Mapping[str, pd.DataFrame]) -> None:
        self._tables = tables

    def _runs(self, topic: str, *keys: str) -> pd.DataFrame:
        table = self._tables[topic].fillna({"options": ""}).set_index(list(keys))
        return table.select_dtypes("number").where(table["finished"], axis=0)

    def _value(self, topic: str, key: Key, column: str) -> float:
        keys = ("part", "case") if topic == "processes" else ("dataset", "options")
        return float(self._runs(topic, *keys)[column].to_dict()[key])

    def ratio(self, topic: str, column: str, key: Key, base: Key) -> float:
        return self._value(topic, key, column) / self._value(topic, base, column)

    def yards(self, case: Key) -> float:
        return self._value("times", case, TIME) / self._value("authors", YARD, TIME)

    def gigabytes(self, case: Key) -> float:
        return self._value("times", case, MEMORY) / 1000

    def ahead(self, case: Key, column: str) -> float:
        return self._value("authors", case, column) / self._value("times", case, column)

    def krimp_ahead(self, summary: Callable[[Any], float]) -> float:
        cases = self._runs("times", "part", "dataset", "options").loc["krimp"].index
        return summary([self.ahead(case, TIME) for case in cases])

    def first_runs(self) -> float:
        ours, previous = (
            sum(self._value("processes", (part, case), TIME) for case in ("default", "krimp"))
            for part in ("first_runs", "previous_release")
        )
        return ours / previous

    def one_row(self, method: str) -> float:
        calls = self._runs("calls", "call")[TIME].groupby("call").max()
        return float(calls[f"{method}, one row"])

    def explain_memory(self) -> float:
        explain, predict = (("bulk", method) for method in ("explain", "predict"))
        value = partial(self._value, "processes")
        extra = value(explain, MEMORY) - value(predict, MEMORY)
        return extra / value(explain, "result_megabytes")

    def quality(self, task: str, datasets: int) -> float:
        scores = self._tables["quality"].groupby(["task", "method"])["percent"]
        if scores.size()[task, "krimp"] != datasets:
            raise KeyError(task)
        return float(scores.mean()[task, "krimp"])


def targets(m: Measurements) -> Iterator[Target]:
    most, least = "at most", "at least"
    what = "Krimp's speed over the authors'"
    mean = partial(m.krimp_ahead, lambda ratios: np.exp(np.log(ratios).mean()))
    yield Target(f"{what}, geometric mean", mean, "times", least, 12)
    yield Target(f"{what}, worst case", partial(m.krimp_ahead, np.min), "times", least, 3)
    for name in ("letrecog", "connect"):
        ahead = partial(m.ahead, (name, SLIM))
        yield Target(
            f"Slim's speed over slimMJ's, {name}", partial(ahead, TIME), "times", least, 10
        )
        yield Target(
            f"Its bits over ours, {name}", partial(ahead, "total_bits"), "times", "above", 1
        )

    process = partial(m.ratio, "processes")
    start_up = partial(process, TIME, ("start_up", "krimp"), ("start_up", "numba"))
    yield Target("Start-up over importing numba", start_up, "times", most, 1.4)
    yield Target("First runs over those of version 0.1", m.first_runs, "times", most, 0.6)

    for what, (case, yards, gigabytes) in SEARCHES.items():
        if yards:
            yield Target(what, partial(m.yards, case), "yards", most, yards)
        if gigabytes:
            yield Target(what, partial(m.gigabytes, case), "GB", most, gigabytes)
    for name, (base, case) in TENFOLD.items():
        for column, unit, limit in ((TIME, "times the time", 12), (MEMORY, "times the memory", 10)):
            growth = partial(m.ratio, "times", column, case, base)
            yield Target(f"Ten times the rows, {name}", growth, unit, most, limit)

    for kind in ("words", "numbers"):
        ours, theirs = (("reading", f"{kind} {module}") for module in ("krimp", "pandas"))
        for column, unit in ((TIME, "times the time"), (MEMORY, "times the memory")):
            reading = partial(process, column, ours, theirs)
            yield Target(f"Reading a table of {kind}, over pandas", reading, unit, most, 1.5)
    for method in ("table.score", "Slim.transform", "KrimpClassifier.predict"):
        yield Target(f"One row, {method}", partial(m.one_row, method), "ms", most, 3)
    cover = partial(process, TIME, ("bulk", "cover"), ("bulk", "score"))
    yield Target("score --cover over score", cover, "times", most, 2)
    yield Target(
        "Memory that explain adds to predict", m.explain_memory, "times its result", most, 2
    )
    for task, (what, datasets, percent) in QUALITY.items():
        yield Target(what, partial(m.quality, task, datasets), "percent", least, percent)


def judge(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    lines = []
    for what, measure, unit, bound, limit in targets(Measurements(tables)):
        with suppress(KeyError):
            figure = measure()
            met = {"at most": figure <= limit, "at least": figure >= limit, "above": figure > limit}
            lines.append((what, figure, unit, bound, limit, met[bound]))
    return pd.DataFrame(lines, columns=["what", "figure", "unit", "bound", "limit", "met"])


def main(job: Job) -> None:
    write_csv(judge({Path(path).stem: read_csv(path) for path in job.input.tables}), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
