"""How odd a row's bits are among those of the training rows.

Any long basket takes many bits, but is not odd. So a table knows what is usual at each length.
"""

from dataclasses import replace

import numpy as np

from krimp.base.arrays import Floats, Int64s, starts_of
from krimp.data.database import Database
from krimp.model.covers import score
from krimp.model.plaintable import Norm, PlainTable, Table

# Baskets of neighbouring lengths are taken together until there are this many,
LEAST_ROWS = 30
# and until the next length is shorter by this factor, which keeps the norms few.
_LEAST_STEP = 1.1
# A model keeps the percentiles of at most about this many scores, half of them in the upper tail.
PERCENTILES = 400
_DECIMALS = 6


def with_percentiles(table: Table, database: Database, weights: Floats | None = None) -> Table:
    """The table, knowing how the scores of its training rows, with these weights, are spread."""
    bits = score(table, database)
    weights = np.ones(len(database)) if weights is None else weights
    table = replace(table, norms=norms_of(basket_lengths(table, database), bits, weights))
    odd, places = np.unique(oddness(table, database, bits).round(_DECIMALS), return_inverse=True)
    counts = np.bincount(places, weights)
    up_to = counts.cumsum()
    ranks = (100 * (up_to - counts / 2) / table.rows).round(_DECIMALS)
    if len(odd) > PERCENTILES:
        evenly = np.linspace(0, table.rows, PERCENTILES // 2)
        tail = table.rows + 1 - np.geomspace(1, table.rows, PERCENTILES // 2)
        spaced = np.searchsorted(up_to, np.concatenate([evenly, tail]) - 0.5)
        # The rank jumps at a score that many rows share, so its neighbours cannot be interpolated.
        jumps = np.flatnonzero(np.diff(ranks) > 100 / len(evenly))
        kept = sorted({*spaced.tolist(), *jumps.tolist(), *(jumps + 1).tolist()})
        odd, ranks = odd[kept], ranks[kept]
    return replace(table, percentiles=tuple(zip(odd.tolist(), ranks.tolist(), strict=True)))


def percentile(table: PlainTable, odd: Floats) -> Floats:
    """The percentage of training rows of a lower `oddness`, equal ones counting half."""
    if not table.percentiles:
        return np.full(len(odd), np.nan)
    known, ranks = table.derived(_percentile_curve)
    return np.asarray(np.interp(odd.round(_DECIMALS), known, ranks, left=0, right=100))


def _percentile_curve(table: PlainTable) -> Floats:
    return np.array(table.percentiles).T.copy()


def basket_lengths(table: PlainTable, database: Database) -> Int64s:
    """How many items each row has, without those of a table's cells, whose number is no choice."""
    reading = table.reading
    if reading.layout != "table":
        return np.diff(database.starts)
    if not reading.having("flag", "list"):
        return np.zeros(len(database), np.int64)
    is_loose = np.array([reading.cell_of(item) is None for item in database.labels], bool)
    return np.diff(starts_of(is_loose[database.items])[database.starts])


def norms_of(lengths: Int64s, bits: Floats, weights: Floats) -> tuple[Norm, ...]:
    """A norm for each band of lengths, or none if the rows make only one band."""
    firsts = _bands(np.bincount(lengths, weights).astype(np.int64))
    if len(firsts) < 2:
        return ()
    band = np.searchsorted(firsts, lengths, "right") - 1

    def means(values: Floats | Int64s) -> Floats:
        return np.bincount(band, weights * values) / np.bincount(band, weights)

    middles, usual = means(lengths), means(bits)
    # One bit more, so that a band of equal baskets does not make any other infinitely odd.
    spreads = np.sqrt(1 + means((bits - _usual_bits(lengths, middles, usual)) ** 2))
    return tuple(Norm(*norm) for norm in np.array([middles, usual, spreads]).T.round(6).tolist())


def oddness(table: PlainTable, database: Database, bits: Floats) -> Floats:
    """What rows are ranked by: the bits or, for baskets, their standard score at that length."""
    if not table.norms:
        return bits
    lengths, (middles, usual, spreads) = basket_lengths(table, database), np.array(table.norms).T
    # Past the last norm, the spread grows as that of a sum does: with the root of the length.
    spread = np.interp(lengths, middles, spreads) * np.sqrt((lengths / middles[-1]).clip(1))
    return np.asarray((bits - _usual_bits(lengths, middles, usual)) / spread)


def _usual_bits(lengths: Int64s, middles: Floats, usual: Floats) -> Floats:
    """Straight lines between the norms. Beyond them, each item adds what one does on average."""
    per_item = max(0, (usual[-1] - usual[0]) / (middles[-1] - middles[0]))
    beyond = lengths - lengths.clip(middles[0], middles[-1])
    return np.asarray(np.interp(lengths, middles, usual) + per_item * beyond)


def _bands(rows: Int64s) -> list[int]:
    """From the number of rows of each length, the first length of each band, ascending."""
    firsts: list[int] = []
    count, longest = 0, 0
    for length in np.flatnonzero(rows)[::-1].tolist():
        count, longest = count + rows[length], max(longest, length)
        if count >= LEAST_ROWS and (length - 1) * _LEAST_STEP <= longest:
            firsts.insert(0, length)
            count, longest = 0, 0
    return [0, *firsts[1:]]
