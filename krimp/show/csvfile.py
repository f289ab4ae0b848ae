"""Patterns and scores as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from krimp.show.ranking import COLUMNS, Entry
from krimp.show.spelling import spell


def patterns_csv(entries: Iterable[Entry]) -> str:
    # Three decimals suit bits, but not shares and lifts, which can be of any size.
    rows = ((spell(e.items), *e.numbers[:5], *(f"{n:.6g}" for n in e.numbers[5:])) for e in entries)
    return to_csv(COLUMNS, rows)


def to_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([f"{c:.3f}" if isinstance(c, float) else c for c in row] for row in rows)
    return text.getvalue()
