"""Hold the benchmark's measurements against the project's targets.

A target whose measurements are absent is left out. A run that was stopped has no figure, and
misses its target: NaN passes no comparison.
"""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from benchmark.quality.task import Goal, load_task
from lib.job import Job, run
from lib.reports.summaries import scores_of
from lib.tables import read_csv, write_csv

Case = tuple[str, str]
"""A dataset and the options of `krimp compress`."""

TIME, MEMORY = "milliseconds", "megabytes"
MOST, LEAST = "at most", "at least"
REFERENCE = ("mushroom", "--min-support 406")
INVOICES = "--transaction InvoiceNo --item Description"
DEADLINE = 15
CUT_SHORT = f"--max-seconds {DEADLINE}"

# The most time for a hard setting, as a multiple of the authors' time on REFERENCE.
HARD = {
    ("letrecog", "--min-support 1"): 3,
    ("ionosphere", "--min-support 35"): 5,
    ("pendigits", "--min-support 1"): 5,
    ("bms1", "--min-support 32"): 7,
    ("chess", "--min-support 319"): 30,
}
# The most seconds and the most gigabytes for a large input.
LARGE = {
    "Default search, connect": (("connect", ""), 8, None),
    "Default search, Online Retail": (("real/online-retail", INVOICES), 8, None),
    "Default search, a million baskets": (("generated/baskets-1000000.dat", ""), 20, 1.5),
    "Default search, a million rows of 20 columns": (("generated/groups-1000000.csv", ""), 80, 2),
    "Default search, 200 rows of 5,000 columns": (("generated/wide-200.csv", ""), 40, None),
    "Default search, a basket file of 250 MB": (("generated/baskets-4000000.dat", ""), None, 2),
    "Krimp, five equal rows": (("generated/equal-5.dat", "--min-support 2"), 3, None),
}
AT_THE_LIMITS = {
    "cells": ("generated/groups-7499999.csv", CUT_SHORT),
    "rows and items": ("generated/short-20000000.dat", CUT_SHORT),
    "items in a row": ("generated/long-20.dat", CUT_SHORT),
}
TENFOLD = {
    "connect": (("connect", ""), ("tenfold/connect", "")),
    "Online Retail": (("tenth/real/online-retail", INVOICES), ("real/online-retail", INVOICES)),
    "baskets": (("generated/baskets-100000.dat", ""), ("generated/baskets-1000000.dat", "")),
    "20 columns": (("generated/groups-100000.csv", ""), ("generated/groups-1000000.csv", "")),
    "5,000 columns": (("generated/wide-200.csv", ""), ("generated/wide-2000.csv", "")),
    "Krimp on retail": (("retail", "--min-support 20"), ("tenfold/retail", "--min-support 200")),
}
# The most seconds for a measurement of timing/processes.py.
SECONDS = {
    "krimp segments, Online Retail": 10,
    "krimp changes, Online Retail": 10,
    "krimp segments, baskets": 60,
    "krimp changes, orders": 60,
    "krimp generate, adult": 10,
}
# The most time for one such measurement, as a multiple of another's.
MULTIPLES = [
    ("krimp.find_rules, groceries", "mlxtend, groceries", 1),
    ("krimp fill, broad", "krimp compress, broad", 5),
    ("krimp score --cover", "krimp score", 2),
    ("Krimp at min-support 1", "Python, importing numba", 1.4),
    ("krimp.read, words", "pandas.read_csv, words", 1.5),
    ("krimp.read, words, second call", "pandas.read_csv, words, second call", 1.5),
    ("krimp.read, numbers", "pandas.read_csv, numbers", 1.5),
]


class Target(NamedTuple):
    what: str
    figure: Callable[[], float]
    """Raises KeyError if it was not measured."""
    unit: str
    bound: str
    limit: float


class Measurements:
    """Each public method is a figure that some target bounds."""

    def __init__(self, tables: Mapping[str, pd.DataFrame]) -> None:
        self._tables = tables

    def _runs(self, table: str, *keys: str) -> pd.DataFrame:
        runs = self._tables[table].fillna({"options": ""}).set_index(list(keys))
        return runs.select_dtypes("number").where(runs["finished"], axis=0)

    def value(self, key: Case | str, column: str, per: float = 1) -> float:
        """A case's figure from `times`, or a named measurement's from `processes`."""
        where = ("processes", "case") if isinstance(key, str) else ("times", "dataset", "options")
        return float(self._runs(*where)[column].to_dict()[key]) / per

    def _authors(self, case: Case, column: str) -> float:
        return float(self._runs("authors", "dataset", "options")[column].to_dict()[case])

    def ratio(self, key: Case | str, base: Case | str, column: str) -> float:
        return self.value(key, column) / self.value(base, column)

    def over_reference(self, case: Case) -> float:
        return self.value(case, TIME) / self._authors(REFERENCE, TIME)

    def ahead(self, case: Case, column: str) -> float:
        return self._authors(case, column) / self.value(case, column)

    def krimp_ahead(self, summary: Callable[[Any], float]) -> float:
        cases = self._runs("times", "part", "dataset", "options").loc["krimp"].index
        return summary([self.ahead(case, TIME) for case in cases])

    def hard_gigabytes(self) -> float:
        runs = self._runs("times", "part")[MEMORY]
        if (hard := runs[runs.index.str.startswith("hard")]).empty:
            raise KeyError("hard")
        return float(hard.max(skipna=False)) / 1000

    def seconds_after_reading(self, case: Case) -> float:
        return (self.value(case, TIME) - self.value(Path(case[0]).name, TIME)) / 1000

    def one_row(self, method: str) -> float:
        calls = self._runs("calls", "call")[TIME].groupby("call").max()
        return float(calls[f"{method}, one row"])

    def explain_memory(self) -> float:
        explain, predict = "KrimpClassifier.explain", "KrimpClassifier.predict"
        extra = self.value(explain, MEMORY) - self.value(predict, MEMORY)
        return extra / self.value(explain, "result_megabytes")


def beside_the_authors(m: Measurements) -> Iterator[Target]:
    what = "Krimp's speed over that of the authors' program"
    mean = partial(m.krimp_ahead, lambda ratios: np.exp(np.log(ratios).mean()))
    yield Target(f"{what}, geometric mean", mean, "times", LEAST, 15)
    yield Target(f"{what}, worst case", partial(m.krimp_ahead, np.min), "times", LEAST, 3)
    for case, limit in HARD.items():
        what = f"Krimp on {case[0]} at min-support {case[1].split()[1]}"
        yield Target(what, partial(m.over_reference, case), "times the reference", MOST, limit)
    yield Target("The most memory in any hard setting", m.hard_gigabytes, "GB", MOST, 2)
    slim = partial(m.ahead, ("letrecog", "--objective total"))
    yield Target("Slim's speed over slimMJ's, letrecog", partial(slim, TIME), "times", LEAST, 10)
    bits = partial(slim, "total_bits")
    yield Target("slimMJ's bits over Slim's, letrecog", bits, "times", "above", 1)


def large_inputs(m: Measurements) -> Iterator[Target]:
    for what, (case, seconds, gigabytes) in LARGE.items():
        if seconds:
            yield Target(what, partial(m.value, case, TIME, 1000), "seconds", MOST, seconds)
        if gigabytes:
            yield Target(what, partial(m.value, case, MEMORY, 1000), "GB", MOST, gigabytes)
    for name, case in AT_THE_LIMITS.items():
        what = f"At the limit of {name}"
        yield Target(what, partial(m.value, case, MEMORY, 1000), "GB", MOST, 8)
        # A tenth more, as this is the difference of two long runs.
        after = partial(m.seconds_after_reading, case)
        yield Target(f"{what}, {CUT_SHORT}", after, "seconds after reading", MOST, 1.1 * DEADLINE)
    for name, (base, case) in TENFOLD.items():
        for column, unit, limit in ((TIME, "times the time", 12), (MEMORY, "times the memory", 10)):
            growth = partial(m.ratio, case, base, column)
            yield Target(f"Ten times the rows, {name}", growth, unit, MOST, limit)


def other_calls(m: Measurements) -> Iterator[Target]:
    for what, seconds in SECONDS.items():
        yield Target(what, partial(m.value, what, TIME, 1000), "seconds", MOST, seconds)
    for what, base, limit in MULTIPLES:
        unit = f"times the time of {base.partition(',')[0] if ',' in what else base}"
        yield Target(what, partial(m.ratio, what, base, TIME), unit, MOST, limit)
    for kind in ("words", "numbers"):
        what = f"krimp.read, {kind}"
        memory = partial(m.ratio, what, f"pandas.read_csv, {kind}", MEMORY)
        yield Target(what, memory, "times the memory of pandas.read_csv", MOST, 1.5)
    what = "rules.suggest, one basket of Online Retail"
    yield Target(what, partial(m.value, what, TIME), "ms", MOST, 5)
    for method in ("table.score", "Slim.transform", "KrimpClassifier.predict"):
        yield Target(f"{method}, one row", partial(m.one_row, method), "ms", MOST, 3)
    what = "Memory that explain adds to predict"
    yield Target(what, m.explain_memory, "times its result", MOST, 2)


def judge(tables: Mapping[str, pd.DataFrame], tasks: Iterable[str] = ()) -> pd.DataFrame:
    """A line for each target that was measured, and for each goal of these quality tasks."""
    goals = []
    for group in (beside_the_authors, large_inputs, other_calls):
        for what, measure, unit, bound, limit in group(Measurements(tables)):
            with suppress(KeyError):
                goals.append(Goal(what, measure(), unit, bound, limit))
    for task in tasks:
        goals += load_task(task).goals(scores_of(tables["quality"], task))
    compare = {MOST: operator.le, LEAST: operator.ge, "above": operator.gt}
    met = [compare[goal.bound](goal.figure, goal.limit) for goal in goals]
    return pd.DataFrame(goals, columns=list(Goal._fields)).assign(met=met)


def main(job: Job) -> None:
    tables = {Path(path).stem: read_csv(path) for path in job.input.tables}
    write_csv(judge(tables, job.params.tasks), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
