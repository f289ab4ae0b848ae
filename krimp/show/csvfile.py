"""Patterns and scores as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence

from krimp.plaintable import PlainTable
from krimp.show.ranking import ranked
from krimp.show.spelling import spell


def patterns_csv(table: PlainTable, *, top: int | None = None, singletons: bool = False) -> str:
    rows = (
        (spell(items), len(items), usage, support, bits, saves)
        for items, usage, support, bits, saves in ranked(table, singletons=singletons)[:top]
    )
    return to_csv(("pattern", "length", "usage", "support", "bits", "saves"), rows)


def to_csv(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([f"{c:.3f}" if isinstance(c, float) else c for c in row] for row in rows)
    return text.getvalue()
