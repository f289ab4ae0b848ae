"""The large inputs, seeded, and written as the files that a user would have."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from krimp import Database
from krimp.arrays import Int64s, as_sets
from lib.synthetic import Planting, planted

SEED = 0
GROUPS, NOISE = 10, 0.2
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
    """So many times the rows, drawn at random; in each, one item gives way to a random one."""
    rng = np.random.default_rng(SEED)
    drawn = database.take(rng.integers(len(database), size=copies * len(database)))
    items = drawn.items.copy()
    items[rng.integers(drawn.starts[:-1], drawn.starts[1:])] = rng.choice(items, len(drawn))
    return Database(database.labels, *as_sets(drawn.starts, items))


def write_baskets(database: Database, path: Path) -> None:
    """A line per row, with each item's label between blanks."""
    labels = pa.array(database.labels).take(database.items)
    lines = pc.binary_join(pa.LargeListArray.from_arrays(database.starts, labels), " ")
    _write_csv(pa.table([lines], ["line"]), path, header=False)


def _baskets(rows: int, path: Path) -> None:
    write_baskets(planted(Planting(rows, items=4000, per_row=8, patterns=100), SEED)[0], path)


def _equal_rows(rows: int, path: Path) -> None:
    path.write_text((" ".join(map(str, range(1, 5001))) + "\n") * rows, encoding="ascii")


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
    "equal": _equal_rows,
    "groups": partial(_table, columns=20, values=8),
    "numbers": partial(_table, columns=20, values=8, numbers=10),
    "wide": partial(_table, columns=5000, values=3),
}


def generate(path: Path) -> None:
    """Write the file whose name is KIND-ROWS, with any ending."""
    kind, rows = path.stem.split("-")
    WRITERS[kind](int(rows), path)
