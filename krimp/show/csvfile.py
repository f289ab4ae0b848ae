"""Tables as CSV. The `csv` module is not used, as it takes longer than scoring the rows does."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.answers.listing.ranking import COLUMNS, ListedPattern
from krimp.base.spelling import csv_cell, spell, spell_label

CsvColumn = NDArray[Any] | Iterable[str]


def patterns_csv(entries: Iterable[ListedPattern]) -> str:
    # Three decimals suit bits, but not shares and lifts, which can be of any size.
    formats = ["d"] * 3 + [".3f"] * 2 + [".6g"] * 3
    rows = ([spell(entry.items), *map(format, entry.numbers, formats)] for entry in entries)
    return to_csv(COLUMNS, zip(*rows, strict=True))


def rules_csv(header: Sequence[str], lines: Iterable[Sequence[Any]]) -> str:
    rows = (
        [spell(conditions), spell_label(outcome)]
        + [f"{cell:.6g}" if isinstance(cell, float) else str(cell) for cell in rest]
        for conditions, outcome, *rest in lines
    )
    return to_csv(header, zip(*rows, strict=True))


def to_csv(header: Sequence[str], columns: Iterable[CsvColumn]) -> str:
    """Columns of numbers, as arrays, and of printable texts.

    >>> print(to_csv(["bits", "cover"], [np.array([1 / 3]), ['{a, "b"}']]), end="")
    bits,cover
    0.333,"{a, ""b""}"
    """
    formatted = list(map(_formatted, columns))
    line = ",".join(style for style, _ in formatted) + "\n"
    rows = zip(*(cells for _, cells in formatted), strict=True)
    return "".join([",".join(map(csv_cell, header)) + "\n", *map(line.__mod__, rows)])


def _formatted(column: CsvColumn) -> tuple[str, Iterable[Any]]:
    if isinstance(column, np.ndarray):
        return "%.3f" if column.dtype.kind == "f" else "%d", column.tolist()
    return "%s", map(csv_cell, column)
