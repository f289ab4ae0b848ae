"""The item order, which breaks every tie between itemsets."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from krimp.base.arrays import Int32s, Int64s
from krimp.base.settings import ItemOrder
from krimp.data.database import Database
from krimp.engine.distinct import flipped, transposed

_PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,999}")


def order_items(database: Database, order: ItemOrder) -> list[int]:
    """The indices of the database's labels in item order.

    >>> from krimp import read
    >>> database = read([[9, 10, 2], [2]])
    >>> [database.labels[i] for i in order_items(database, "frequent")]
    ['2', '10', '9']
    """
    labels = database.labels
    if isinstance(order, int):
        digests = [
            hashlib.sha256(f"{order}:{label}".encode(errors="surrogatepass")).digest()
            for label in labels
        ]
        return sorted(range(len(labels)), key=digests.__getitem__)
    names = label_keys(labels)
    keys = list(zip(database.supports.tolist(), names, strict=True))
    return sorted(range(len(labels)), key=keys.__getitem__, reverse=order == "frequent")


def label_keys(labels: Sequence[str]) -> Sequence[int] | Sequence[str]:
    """What labels are compared by: as numbers if all are plainly written integers."""
    return list(map(int, labels)) if all(map(_PLAIN_INTEGER.fullmatch, labels)) else labels


def as_ranks(database: Database, labels: Sequence[str]) -> tuple[Int64s, Int32s]:
    """The rows as ascending positions in `labels`, without the items that it lacks."""
    rank = {label: position for position, label in enumerate(labels)}
    ranks = np.array([rank.get(label, -1) for label in database.labels], np.int32)
    rows = np.arange(len(database))
    holders = transposed(database.starts, database.items, ranks, rows, len(labels))
    return flipped(*holders, len(database))
