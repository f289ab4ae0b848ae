"""The database: rows, each a set of labelled items."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from krimp.base.arrays import Int32s, Int64s, counts_of, take_rows
from krimp.data.reading import Reading


@dataclass(frozen=True, eq=False, repr=False)
class Database:
    """Rows of items, as `krimp.read` returns them. Iterating gives each row's labels."""

    labels: tuple[str, ...]
    """Distinct item labels. A label need not occur in any row."""
    starts: Int64s
    items: Int32s
    """Row `r` is `items[starts[r]:starts[r + 1]]`: ascending indices into `labels`."""
    lines: Int64s | None = None
    """For a file, the line on which each row starts, from 1."""
    reading: Reading = field(default_factory=Reading)
    """How the source was read; the same reading turns new rows into the same items."""
    ids: tuple[str, ...] | None = None
    """For order lines, each row's transaction."""

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        for start, end in pairwise(self.starts.tolist()):
            yield tuple(self.labels[item] for item in self.items[start:end].tolist())

    def __getitem__(self, rows: Any) -> Any:
        """One row's labels, or a database of the rows that a slice, a mask or indices choose."""
        if isinstance(rows, int | np.integer):
            return next(iter(self.take(np.array([range(len(self))[rows]]))))
        return self.take(np.arange(len(self))[rows])

    def __getstate__(self) -> dict[str, Any]:
        return {"version": 2} | {each.name: getattr(self, each.name) for each in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({each.name: state[each.name] for each in fields(self)})

    def __repr__(self) -> str:
        return f"<Database of {len(self):,} rows and {len(self.labels):,} items>"

    @property
    def shape(self) -> tuple[int]:
        """With this, scikit-learn splits a database by indexing it, as it would an array."""
        return (len(self),)

    @cached_property
    def supports(self) -> Int64s:
        """How many rows hold each item."""
        return counts_of(self.items, len(self.labels))

    @cached_property
    def column_of(self) -> Int32s | None:
        """The position of each item's table column, or -1; None if no item has one."""
        if self.reading.layout != "table":
            return None
        position = {name: at for at, name in enumerate(self.reading.columns)}
        cells = map(self.reading.cell_of, self.labels)
        columns = np.array([position[cell[0]] if cell else -1 for cell in cells], np.int32)
        return columns if (columns >= 0).any() else None

    def take(self, rows: Int64s) -> "Database":
        """The rows with these indices, over the same labels."""
        starts, items = take_rows(self.starts, self.items, rows)
        lines = None if self.lines is None else self.lines[rows]
        ids = None if self.ids is None else tuple(self.ids[row] for row in rows)
        return replace(self, starts=starts, items=items, lines=lines, ids=ids)
