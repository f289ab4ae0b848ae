"""The item order, which breaks every tie between itemsets."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from krimp.base.arrays import Int32s, Int64s
from krimp.base.settings import ItemOrder
from krimp.data.database import Database
from krimp.engine.distinct import Poll, carry_on, flipped, transposed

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
    by_name = np.array(sorted(range(len(labels)), key=label_keys(labels).__getitem__), np.int64)
    rising: list[int] = by_name[np.argsort(database.supports[by_name], kind="stable")].tolist()
    return rising[::-1] if order == "frequent" else rising


def label_keys(labels: Sequence[str]) -> Sequence[int] | Sequence[str]:
    """What labels are compared by: as numbers if all are plainly written integers."""
    return list(map(int, labels)) if all(map(_PLAIN_INTEGER.fullmatch, labels)) else labels


def as_ranks(
    database: Database, labels: Sequence[str], poll: Poll = carry_on
) -> tuple[Int64s, Int32s]:
    """The rows as ascending positions in `labels`, without the items that it lacks."""
    rank = {label: position for position, label in enumerate(labels)}
    ranks = np.array([rank.get(label, -1) for label in database.labels], np.int32)
    holders = transposed(database.starts, database.items, ranks, len(labels), poll)
    return flipped(*holders, len(database), poll)
