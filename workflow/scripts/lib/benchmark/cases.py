"""One line of the benchmark: both programs on one dataset and setting, taking turns."""

import json
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

import krimp
from krimp.arrays import as_sets
from lib.benchmark.authors import AuthorsProgram, total_bits
from lib.benchmark.timing import KRIMP, Timing, summarise, time_once
from lib.job import Refusal


def resample(database: krimp.Database, copies: int) -> krimp.Database:
    """So many times the rows, drawn at random; in each, one item gives way to a random one."""
    random = np.random.default_rng(0)
    drawn = database.take(random.integers(len(database), size=copies * len(database)))
    items = drawn.items.copy()
    items[random.integers(drawn.starts[:-1], drawn.starts[1:])] = random.choice(items, len(drawn))
    return krimp.Database(database.labels, *as_sets(drawn.starts, items))


def time_case(
    path: str, case: Mapping[str, str], program: str | None, repeats: int, timeout: float
) -> dict[str, Any]:
    source, support, prune = case["source"], int(case["min_support"]), case["prune"] == "true"
    options = [] if source == "slim" else ["--candidates", source, "--min-support", str(support)]
    options += ["--json"] if prune else ["--json", "--no-prune"]
    database = krimp.read(path)
    ours: list[Timing] = []
    theirs: list[Timing] = []
    with TemporaryDirectory() as folder:
        if case["copies"] != "1":
            database, path = resample(database, int(case["copies"])), f"{folder}/resampled.dat"
            Path(path).write_text("".join(" ".join(row) + "\n" for row in database), "utf-8")
        authors = AuthorsProgram(program, database, Path(folder)) if program else None
        for _ in range(repeats):
            ours.append(time_once([*KRIMP, "compress", path, *options], timeout))
            if authors and all(run.output for run in theirs):
                theirs.append(authors.time(source, support, prune, timeout))
    return {"distinct_rows": len(set(database)), **_ours(summarise(ours)), **_theirs(theirs)}


def _ours(timing: Timing) -> dict[str, Any]:
    if timing.output is None:
        raise Refusal("krimp ran out of time; raise benchmark.timeout")
    figures = json.loads(timing.output)
    return {
        **{name: figures[name] for name in ("rows", "candidates", "total_bits")},
        "seconds": timing.seconds,
        "megabytes": timing.megabytes,
    }


def _theirs(runs: list[Timing]) -> dict[str, Any]:
    """Nothing where it did not run, and no bits where it ran out of time."""
    seconds, megabytes, output = summarise(runs) if runs else (None, None, None)
    return {
        "authors_bits": output and total_bits(output),
        "authors_seconds": seconds,
        "authors_megabytes": megabytes,
    }
