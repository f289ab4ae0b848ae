"""Cover any database with a finished code table, and price its rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, filterfalse, pairwise
from typing import Any, NamedTuple

import numpy as np

from krimp.base.arrays import Bools, Floats, Int64s, blocks, counts_of, starts_of, take_rows
from krimp.data.database import Database
from krimp.engine.covering import (
    BATCH,
    Input,
    Output,
    Patterns,
    cover_all,
    mark_holders,
    new_row_batch,
)
from krimp.model.code import Lengths
from krimp.model.plaintable import PlainTable


class Prices(NamedTuple):
    """A row costs `base`, plus the price of each element of its cover, plus its escapes."""

    base: float
    elements: Floats
    escape: float


def prices(table: PlainTable, lengths: Lengths) -> Prices:
    """An empty row writes *none* in each column; an element spares it that in those it fills."""
    arrays = table.arrays
    spared = arrays.over_items(lengths.none[arrays.column_of]) if len(lengths.none) else 0
    return Prices(float(lengths.none.sum()), lengths.elements - spared, lengths.escape)


def smoothed_prices(table: PlainTable) -> Prices:
    return prices(table, table.code.smoothed())


def score(table: PlainTable, database: Database) -> Floats:
    """Each row's length in bits, smoothed so that it is finite."""
    return row_bits(table, database, table.derived(smoothed_prices))[0]


def singleton_table(table: PlainTable) -> PlainTable:
    """The table of the standard code or, under the evidence code, of independent columns."""
    arrays = table.arrays.only_singletons(table.arrays.item_supports)
    return replace(table, arrays=arrays, noise_rows=())


def row_bits(table: PlainTable, database: Database, prices: Prices) -> tuple[Floats, Int64s]:
    """What each row costs, and how many of its items the table does not know."""
    bits, unseen, *_ = _cover(table, database, prices, 0)
    if unseen.any():
        bits += unseen * prices.escape
    return bits, unseen


def covers(table: PlainTable, database: Database) -> Output:
    """Each row's cover in cover order, as indices into the table's elements.

    Under the evidence code, a row's second item of one column is `escaped`.
    """
    free = Prices(0.0, np.zeros(len(table.arrays.usages)), 0.0)
    out = _cover(table, database, free, len(database.items))
    end = out.starts[-1]
    return out._replace(elements=out.elements[:end], escaped=out.escaped[:end])


def named_covers(
    table: PlainTable, database: Database, name: Callable[[tuple[str, ...]], Any] = tuple
) -> Iterator[list[Any]]:
    """The names of each row's elements in cover order, then those of its unseen items."""
    found, names = covers(table, database), np.empty(len(table.elements), object)
    for number in np.flatnonzero(counts_of(found.elements, len(names))).tolist():
        names[number] = name(table.elements[number].items)
    for first, end in blocks(found.starts):
        starts = found.starts[first : end + 1]
        named = names[found.elements[starts[0] : starts[-1]]].tolist()
        rows = [named[a:b] for a, b in pairwise((starts - starts[0]).tolist())]
        for row in np.flatnonzero(found.unseen[first:end]).tolist():
            items = database.items[database.starts[first + row] : database.starts[first + row + 1]]
            labels = map(database.labels.__getitem__, items.tolist())
            rows[row] += map(name, zip(sorted(filterfalse(table.supports.__contains__, labels))))
        yield from rows


def holders(table: PlainTable, database: Database, itemsets: Sequence[Sequence[str]]) -> Bools:
    """At [row, itemset], whether the row contains that itemset of the table's items."""
    bitmaps = np.empty((len(itemsets), -(-len(database) // BATCH)), np.int64)
    patterns = table.derived(_patterns)._replace(
        starts=starts_of(list(map(len, itemsets))),
        items=table.arrays.ranks_of(chain.from_iterable(itemsets)),
    )
    unseen, batch = np.zeros(len(database), np.int64), new_row_batch(table.items)
    mark_holders(patterns, _input(table, database), batch, unseen, bitmaps)
    bits = np.unpackbits(bitmaps.view(np.uint8), axis=1, count=len(database), bitorder="little")
    return bits.view(bool).T


def _cover(table: PlainTable, database: Database, prices: Prices, room: int) -> Output:
    rows = len(database)
    out = Output(
        bits=np.full(rows, prices.base),
        unseen=np.zeros(rows, np.int64),
        starts=np.zeros(rows + 1, np.int64),
        elements=np.empty(room, np.int32),
        escaped=np.empty(room, bool),
    )
    patterns, batch = table.derived(_patterns), new_row_batch(table.items)
    cover_all(patterns, _input(table, database), prices.elements, prices.escape, batch, out)
    return out


def _input(table: PlainTable, database: Database) -> Input:
    return Input(database.starts, database.items, table.arrays.ranks_of(database.labels))


def _patterns(table: PlainTable) -> Patterns:
    """The evidence code has no symbol for an unused pattern, and the talk's has no columns."""
    arrays, is_talks = table.arrays, table.settings.objective != "evidence"
    coded = np.flatnonzero((arrays.sizes > 1) & ((arrays.usages > 0) | is_talks)).astype(np.int32)
    column_of = np.arange(table.items, dtype=np.int32) if is_talks else arrays.column_of
    starts, ranks = take_rows(arrays.starts, arrays.ranks, coded)
    return Patterns(starts, ranks, coded, len(arrays.itemsets), column_of)
