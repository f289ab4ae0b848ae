"""Write one of the benchmark's inputs: from a seed, or as a tenth or ten times a dataset."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

import krimp
from krimp import Database
from krimp.base.arrays import Int64s, as_sets
from lib.evaluation.synthetic import Planting, planted
from lib.job import Job, run

SEED = 0
GROUPS, NOISE = 10, 0.2
DAYS, NEW_ITEMS = 730, 20
MOST_ITEMS, LONGEST_ROW = 1_000_000, 100_000
WORDS = ["amber", "blue", "cherry", "dove", "emerald", "fawn", "green", "hazel"]


def hidden_groups(rows: int, columns: int, values: int) -> Int64s:
    """A row of codes per column. Each group has its own value there, unless noise replaces it."""
    rng = np.random.default_rng(SEED)
    typical = rng.integers(values, size=(columns, GROUPS))
    codes = typical[:, rng.integers(GROUPS, size=rows)]
    noisy = rng.random(codes.shape) < NOISE
    codes[noisy] = rng.integers(values, size=noisy.sum())
    return codes


def resample(database: Database, copies: int) -> Database:
    """So many times the rows, drawn at random, and each changed so that few are equal.

    One item gives way to that in the same place of another row, which in a table is its column.
    """
    rng = np.random.default_rng(SEED)
    drawn = database.take(rng.integers(len(database), size=copies * len(database)))
    starts, lengths = drawn.starts[:-1], np.diff(drawn.starts)
    place, other = rng.integers(lengths), rng.permutation(len(drawn))
    items = drawn.items.copy()
    items[starts + place] = drawn.items[starts[other] + place % lengths[other]]
    return Database(database.labels, *as_sets(drawn.starts, items))


def write_baskets(database: Database, path: Path) -> None:
    """A line per row, with each item's label between blanks."""
    labels = pa.array(database.labels).take(database.items)
    lines = pc.binary_join(pa.LargeListArray.from_arrays(database.starts, labels), " ")
    _write_csv(pa.table([lines], ["line"]), path, header=False)


def _baskets(rows: int, path: Path) -> None:
    write_baskets(planted(Planting(rows, items=4000, per_row=8, patterns=100), SEED)[0], path)


def _orders(rows: int, path: Path) -> None:
    """A shop's export: a line for each item of an order. Some items are new in the second year."""
    database, _ = planted(Planting(rows, items=1000, per_row=6, patterns=40), SEED + 2)
    orders = np.repeat(np.arange(rows), np.diff(database.starts))
    days = orders * DAYS // rows
    sold = (days >= DAYS // 2) | (database.items % (len(database.labels) // NEW_ITEMS) != 5)
    columns = {
        "order": orders[sold] + 1,
        "date": np.datetime64("2020-01-01") + days[sold],
        "item": pa.array([f"item {label}" for label in database.labels]).take(database.items[sold]),
    }
    _write_csv(pa.table(columns), path, header=True)


def _equal_rows(rows: int, path: Path) -> None:
    path.write_text((" ".join(map(str, range(1, 5001))) + "\n") * rows, encoding="ascii")


def _short_rows(rows: int, path: Path, length: int = 7) -> None:
    """Rows of so many draws from as many items as can be read, the lower numbers more often."""
    rng = np.random.default_rng(SEED)
    drawn = (MOST_ITEMS * rng.random(rows * length) ** 2).astype(np.int32)
    starts = np.arange(rows + 1) * length
    write_baskets(Database(tuple(map(str, range(MOST_ITEMS))), *as_sets(starts, drawn)), path)


def _long_rows(rows: int, path: Path) -> None:
    """Rows as long as can be read, which take turns through as many items as can be read."""
    with path.open("w", encoding="ascii") as file:
        for first in np.arange(rows) * LONGEST_ROW % MOST_ITEMS:
            print(*range(first, first + LONGEST_ROW), file=file)


def _table(rows: int, path: Path, columns: int, values: int, numbers: int = 0) -> None:
    """The last `numbers` columns hold measurements around their code, and the others words."""
    codes = hidden_groups(rows, columns, values)
    rng = np.random.default_rng(SEED + 1)
    cells = [pa.array(WORDS).take(column) for column in codes[: columns - numbers]]
    cells += [rng.normal(100 + 10 * column, 5).round(2) for column in codes[columns - numbers :]]
    _write_csv(pa.table(cells, [f"q{i + 1}" for i in range(columns)]), path, header=True)


def _write_csv(table: pa.Table, path: Path, header: bool) -> None:
    with path.open("wb") as file:
        if header:  # Arrow would quote the names.
            file.write(",".join(table.column_names).encode() + b"\n")
        csv.write_csv(table, file, csv.WriteOptions(include_header=False, quoting_style="none"))


WRITERS: dict[str, Callable[[int, Path], None]] = {
    "baskets": _baskets,
    "broad": partial(_table, columns=300, values=4),
    "equal": _equal_rows,
    "groups": partial(_table, columns=20, values=8),
    "long": _long_rows,
    "numbers": partial(_table, columns=20, values=8, numbers=10),
    "orders": _orders,
    "short": _short_rows,
    "wide": partial(_table, columns=5000, values=3),
}


def generate(path: Path) -> None:
    """Write the file whose name is KIND-ROWS, with any ending."""
    kind, rows = path.stem.split("-")
    WRITERS[kind](int(rows), path)


def main(job: Job) -> None:
    path = Path(job.output[0])
    if job.wildcards.how == "generated":
        generate(path)
    elif job.wildcards.how == "tenfold":
        write_baskets(resample(krimp.read(job.input.data), 10), path)
    else:
        lines = pd.read_csv(job.input.data, dtype=str, keep_default_na=False)
        lines.head(len(lines) // 10).to_csv(path, index=False)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
