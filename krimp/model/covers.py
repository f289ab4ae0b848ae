"""Cover any database with a finished code table, for scores, features, classes and filling in."""

from collections.abc import Callable, Iterator, Sequence
from itertools import filterfalse, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from krimp.base.arrays import Bools, Floats, Int32s, Int64s, blocks, starts_of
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
from krimp.model.plaintable import PlainTable

Cover = list[tuple[str, ...]]
Name = TypeVar("Name")


class Covers(NamedTuple):
    starts: Int64s
    elements: Int32s
    """Each row's cover in cover order, as indices into the table's elements."""
    unseen: Int64s
    """How many of each row's items the table does not know."""
    escaped: Bools
    """Beside `elements`: under the evidence code, a row's second item of one column."""


class Prices(NamedTuple):
    """A row costs `base`, plus the price of each element of its cover, plus its escapes."""

    base: float
    elements: Floats
    escape: float


def covers(table: PlainTable, database: Database) -> Covers:
    free = Prices(0.0, np.zeros(len(table.elements)), 0.0)
    _, unseen, starts, elements, escaped = _cover(table, database, free, len(database.items))
    return Covers(starts, elements[: starts[-1]], unseen, escaped[: starts[-1]])


def row_bits(table: PlainTable, database: Database, prices: Prices) -> tuple[Floats, Int64s]:
    """What each row costs, and how many of its items the table does not know."""
    bits, unseen, *_ = _cover(table, database, prices, 0)
    if unseen.any():
        bits += unseen * prices.escape
    return bits, unseen


def labelled_covers(table: PlainTable, database: Database) -> Iterator[Cover]:
    """Each row's elements in cover order, then its unseen items."""
    return named_covers(table, database, table.derived(_itemsets), lambda label: (label,))


def named_covers(
    table: PlainTable, database: Database, names: Sequence[Name], name: Callable[[str], Name]
) -> Iterator[list[Name]]:
    """As `labelled_covers`, with these names for the elements, and `name` for an unseen item."""
    found, by_element = covers(table, database), np.fromiter(names, object, len(names))
    for first, end in blocks(found.starts):
        starts = found.starts[first : end + 1]
        named = by_element[found.elements[starts[0] : starts[-1]]].tolist()
        rows = [named[a:b] for a, b in pairwise((starts - starts[0]).tolist())]
        for row in np.flatnonzero(found.unseen[first:end]).tolist():
            items = database.items[database.starts[first + row] : database.starts[first + row + 1]]
            labels = map(database.labels.__getitem__, items.tolist())
            rows[row] += map(name, sorted(filterfalse(table.supports.__contains__, labels)))
        yield from rows


def holders(table: PlainTable, database: Database, itemsets: Sequence[Sequence[str]]) -> Bools:
    """At [row, itemset], whether the row contains that itemset of the table's items."""
    bitmaps = np.empty((len(itemsets), -(-len(database) // BATCH)), np.int64)
    patterns = _as_patterns(table, itemsets, range(len(itemsets)))
    unseen = np.zeros(len(database), np.int64)
    mark_holders(patterns, _input(table, database), new_row_batch(table.items), unseen, bitmaps)
    bits = np.unpackbits(bitmaps.view(np.uint8), axis=1, count=len(database), bitorder="little")
    return bits.view(bool).T


def column_numbers(table: PlainTable) -> Int32s:
    """By rank, the item's column. The talk's code has no columns, so each item is alone there."""
    numbers = np.arange(table.items, dtype=np.int32)
    if table.settings.objective == "evidence":
        rank = table.derived(_ranks)
        ranks = [rank[item] for column in table.columns for item in column]
        numbers[ranks] = np.repeat(np.arange(len(table.columns)), list(map(len, table.columns)))
    return numbers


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
    rank = table.derived(_ranks)
    ranks = np.array([rank.get(label, -1) for label in database.labels], np.int32)
    return Input(database.starts, database.items, ranks)


def _patterns(table: PlainTable) -> Patterns:
    """The evidence code has no symbol for an unused pattern."""
    itemsets = table.elements[: len(table.elements) - table.items]
    coded = [i for i, e in enumerate(itemsets) if e.usage or table.settings.objective != "evidence"]
    return _as_patterns(table, [itemsets[i].items for i in coded], coded)


def _as_patterns(
    table: PlainTable, itemsets: Sequence[Sequence[str]], elements: Sequence[int]
) -> Patterns:
    rank = table.derived(_ranks)
    return Patterns(
        starts=starts_of(list(map(len, itemsets))),
        items=np.array([rank[item] for items in itemsets for item in items], np.int32),
        elements=np.array(elements, np.int32),
        first_singleton=len(table.elements) - table.items,
        column_of=table.derived(column_numbers),
    )


def _ranks(table: PlainTable) -> dict[str, int]:
    return {label: rank for rank, label in enumerate(table.supports)}


def _itemsets(table: PlainTable) -> list[tuple[str, ...]]:
    return [element.items for element in table.elements]
