"""A classifier's decisions as a data frame, with a line for each symbol of each row and class."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from krimp.answers.classifying import Coder, Coders, log_chances
from krimp.base.arrays import Floats, Int32s, Int64s, row_of_each, starts_of, take_rows
from krimp.data.database import Database
from krimp.model.covers import covers


def decisions_frame(
    coders: Coders, weights: Floats, classes: NDArray[Any], database: Database
) -> pd.DataFrame:
    lengths, rows = coders.bits(database), np.arange(len(database))[:, None, None]
    chances = np.exp(log_chances(coders.signs(lengths), weights))
    ranking = np.argsort(-chances, axis=1, kind="stable")[:, :, None]
    totals, codes = lengths[:2].sum(axis=0)[rows, ranking], np.arange(1 + bool(coders.evidence))
    symbols: list[tuple[tuple[str, ...], int, float]] = []
    written = (_written(coder, database, symbols) for coder in (*coders.talk, *coders.evidence))
    counts, lines = map(np.concatenate, zip(*written, strict=True))
    # A part is one row's lines under one coder. Parts go by row, then likeliest class, then code.
    parts = (ranking + len(classes) * codes) * len(rows) + rows
    lines, counts = take_rows(starts_of(counts), lines, parts.ravel())[1], counts[parts]
    patterns, usages, bits = zip(*symbols, strict=True)
    line_bits = np.array(bits)[lines]
    if coders.evidence:  # A class's last line has the bits that its other lines leave.
        starts = starts_of(counts.sum(axis=2))
        rest = totals.ravel() - np.add.reduceat(line_bits, starts[:-1])
        line_bits[starts[1:] - 1] = rest.round(9) + 0.0

    def by_line(values: NDArray[Any]) -> NDArray[Any]:
        return np.broadcast_to(values, counts.shape).repeat(counts.ravel())

    def named(numbers: Int64s, names: Any) -> Any:
        narrow = numbers.astype(np.min_scalar_type(-len(names) - 2))
        return pd.Categorical.from_codes(by_line(narrow), pd.Index(names), validate=False)

    columns = {
        "row": by_line(rows),
        "class": named(ranking, classes),
        "total_bits": by_line(totals),
        "pattern": pd.Series(np.fromiter(patterns, object).take(lines), dtype=object, copy=False),
        "usage": np.array(usages, np.int32)[lines],
        "bits": line_bits,
        "code": named(codes, ["total", "evidence"]),
        "probability": by_line(chances[rows, ranking]),
    }
    return pd.DataFrame(columns, copy=False)


def _written(coder: Coder, rows: Database, symbols: list[Any]) -> tuple[Int64s, Int32s]:
    """Each row's number of lines, and each line's place in `symbols`.

    That gets all that the coder can write: its elements, any item by escape, and what a row lacks.
    """
    (table, lengths, _), found = coder, covers(coder.table, rows)
    lines, counts = found.elements + len(symbols), np.diff(found.starts) + found.unseen
    lines[found.escaped] += table.items
    priced = zip(table.elements, lengths.elements, strict=True)
    symbols += ((element.items, element.usage, bits) for element, bits in priced)
    symbols += (((label,), 0, lengths.escape) for label in (*table.supports, *rows.labels))
    if found.unseen.any():
        is_unseen = np.array([label not in table.supports for label in rows.labels])[rows.items]
        ends = found.starts[1:][row_of_each(rows.starts)[is_unseen]]
        lines = np.insert(lines, ends, len(symbols) - len(rows.labels) + rows.items[is_unseen])
    if table.settings.objective == "evidence":
        lines, counts = np.insert(lines, counts.cumsum(), len(symbols)), counts + 1
        symbols.append(((), 0, 0.0))
    return counts, lines
