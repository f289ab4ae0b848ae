"""The item order, which breaks every tie between itemsets."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from krimp.base.arrays import Int32s, Int64s
from krimp.base.settings import ItemOrder
from krimp.data.database import Database
from krimp.engine.distinct import Poll, carry_on, flipped, transposed


def order_items(database: Database, order: ItemOrder) -> Int64s:
    """The indices of the database's labels in item order.

    >>> from krimp import read
    >>> database = read([[9, 10, 2], [2]])
    >>> labels_of(database, order_items(database, "frequent"))
    ('2', '10', '9')
    """
    labels = database.labels
    if isinstance(order, int):
        digests = [
            hashlib.sha256(f"{order}:{label}".encode(errors="surrogatepass")).digest()
            for label in labels
        ]
        return np.argsort(np.array(digests, "S32"))
    named = by_name(labels)
    rising = named[np.argsort(database.supports[named], kind="stable")]
    return rising[::-1] if order == "frequent" else rising


def by_name(labels: Sequence[str]) -> Int64s:
    """The labels' indices in ascending order: as numbers if all are plainly written integers."""
    keys: Sequence[Any] = labels
    with suppress(ValueError, OverflowError):
        if list(map(str, numbers := list(map(int, labels)))) == list(labels):
            keys = numbers
            return np.argsort(np.array(numbers, np.int64))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int64)


def labels_of(database: Database, items: Int64s) -> tuple[str, ...]:
    return tuple(np.array(database.labels, object)[items].tolist())


def as_ranks(database: Database, labels: Sequence[str]) -> tuple[Int64s, Int32s]:
    """The rows as ascending positions in `labels`, without the items that it lacks."""
    rank = {label: position for position, label in enumerate(labels)}
    return renumbered(database, np.array([rank.get(label, -1) for label in database.labels], int))


def renumbered(database: Database, numbers: Int64s, poll: Poll = carry_on) -> tuple[Int64s, Int32s]:
    """The rows with these numbers for their items, ascending. Negative ones are left out."""
    count = numbers.max(initial=-1) + 1
    holders = transposed(database.starts, database.items, numbers.astype(np.int32), count, poll)
    return flipped(*holders, len(database), poll)
