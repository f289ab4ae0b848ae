"""A classifier's decisions as a data frame, with a line for each symbol of each row and class."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from krimp.answers.classifying import Coder, Coders, log_chances
from krimp.base.arrays import Floats, Int32s, Int64s, blocks, row_of_each, starts_of, take_rows
from krimp.data.database import Database
from krimp.model.covers import Prices, covers, row_bits

CODES = ("total", "evidence")


class _Symbols(NamedTuple):
    """What a coder can write: its elements, the database's items by escape, and all else."""

    patterns: NDArray[np.object_]
    usages: Int32s
    bits: Floats


def decisions_frame(
    coders: Coders, weights: Floats, classes: NDArray[Any], database: Database
) -> pd.DataFrame:
    totals = coders.lengths(database)
    chances = np.exp(log_chances(coders.signs(database, totals), weights))
    ranking = np.argsort(-chances, axis=1, kind="stable")
    codes = [code for code in (coders.talk, coders.evidence) if code]
    each = [code[number] for number in range(len(classes)) for code in codes]
    symbols = [_symbols(coder, database) for coder in each]
    offsets = starts_of([len(own.bits) for own in symbols])[:-1].tolist()
    patterns, usages, bits = map(np.concatenate, zip(*symbols, strict=True))

    # A part is one row's lines under one coder.
    coder_of = (len(codes) * ranking[:, :, None] + np.arange(len(codes))).reshape(len(database), -1)
    counts, lines = _lines(each, offsets, coder_of, database)
    per_class = counts.reshape(-1, len(codes)).sum(axis=1)
    line_bits = bits[lines]
    if coders.evidence:
        lacking = np.column_stack([_lacking_bits(coder, database) for coder in coders.evidence])
        line_bits[per_class.cumsum() - 1] = np.take_along_axis(lacking, ranking, 1).ravel()

    def by_class(values: NDArray[Any]) -> NDArray[Any]:
        return np.take_along_axis(values, ranking, 1).ravel().repeat(per_class)

    small = np.min_scalar_type(-len(classes) - 2)
    columns = {
        "row": np.arange(len(database)).repeat(counts.sum(axis=1)),
        "class": _categories(ranking.astype(small).ravel().repeat(per_class), classes),
        "total_bits": by_class(totals),
        "pattern": pd.Series(patterns.take(lines), dtype=object, copy=False),
        "usage": usages[lines],
        "bits": line_bits,
        "code": _categories((coder_of % len(codes)).astype(np.int8).repeat(counts.ravel()), CODES),
        "probability": by_class(chances),
    }
    return pd.DataFrame(columns, copy=False)


def _categories(codes: NDArray[Any], names: Any) -> Any:
    return pd.Categorical.from_codes(codes, pd.Index(names), validate=False)


def _lines(
    coders: list[Coder], offsets: list[int], coder_of: Int64s, database: Database
) -> tuple[Int64s, Int32s]:
    """How many lines each part has, and each line's symbol; in blocks, to spare memory."""
    counts, lines = [], []
    for first, end in blocks(database.starts * len(coders) // 8):
        rows = database.take(np.arange(first, end))
        written = [_written(coder, at, rows) for coder, at in zip(coders, offsets, strict=True)]
        lengths, symbols = map(np.concatenate, zip(*written, strict=True))
        parts = (coder_of[first:end] * len(rows) + np.arange(len(rows))[:, None]).ravel()
        counts.append(lengths[parts])
        lines.append(take_rows(starts_of(lengths), symbols, parts)[1])
    return np.concatenate(counts).reshape(coder_of.shape), np.concatenate(lines)


def _symbols(coder: Coder, database: Database) -> _Symbols:
    elements = coder.table.elements
    escaping = [*coder.table.supports, *database.labels]
    patterns = [*(e.items for e in elements), *((label,) for label in escaping), ()]
    return _Symbols(
        np.fromiter(patterns, object, len(patterns)),
        np.array([e.usage for e in elements] + [0] * (len(escaping) + 1), np.int32),
        np.array([*coder.lengths.elements, *[coder.lengths.escape] * len(escaping), 0]),
    )


def _written(coder: Coder, offset: int, rows: Database) -> tuple[Int64s, Int32s]:
    """Each row's number of symbols, and the symbols as `_symbols` lists them."""
    table, found = coder.table, covers(coder.table, rows)
    symbols, lengths = found.elements, np.diff(found.starts) + found.unseen
    symbols[found.escaped] += table.items
    first_unseen = len(table.elements) + table.items
    if found.unseen.any():
        is_unseen = np.array([label not in table.supports for label in rows.labels])[rows.items]
        ends = found.starts[1:][row_of_each(rows.starts)[is_unseen]]
        symbols = np.insert(symbols, ends, first_unseen + rows.items[is_unseen])
    if len(coder.lengths.none):
        symbols = np.insert(symbols, lengths.cumsum(), first_unseen + len(rows.labels))
        lengths += 1
    return lengths, symbols + offset


def _lacking_bits(coder: Coder, database: Database) -> Floats:
    """What each row pays for the columns in which it has nothing."""
    with np.errstate(invalid="ignore"):  # An unused pattern has no length, and is never taken.
        spared = coder.prices.elements - coder.lengths.elements
    return row_bits(coder.table, database, Prices(coder.prices.base, spared, 0.0))[0].round(9) + 0.0
