"""The elements of a code table. There may be a million, so they are held in arrays."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from krimp.base.arrays import NONE, Int32s, starts_of

Columns = tuple[tuple[str, ...], ...]


class Element(NamedTuple):
    """An itemset of a code table, with its items in item order."""

    items: tuple[str, ...]
    usage: int
    support: int


class ElementArrays:
    """First the `itemsets` of two or more items in cover order, then every item on its own.

    Items go by their *rank*, which is their place in the item order and in `labels`. `usages` and
    `supports` are by element. `column_of` is by rank, and empty for a model of version 1.
    """

    def __init__(
        self,
        labels: tuple[str, ...],
        itemsets: Sequence[Sequence[int]],
        usages: ArrayLike,
        supports: ArrayLike,
        column_of: Int32s,
    ) -> None:
        self.labels, self.itemsets, self.column_of = labels, itemsets, column_of
        self.usages, self.supports = np.asarray(usages, np.int64), np.asarray(supports, np.int64)
        self.item_supports = self.supports[len(itemsets) :]
        self.sizes = np.ones(len(self.usages), np.int64)
        self.sizes[: len(itemsets)] = list(map(len, itemsets))
        # The items of all elements, as a ragged array.
        self.starts = starts_of(self.sizes)
        in_itemsets = np.fromiter(chain.from_iterable(itemsets), np.int32)
        self.ranks = np.append(in_itemsets, np.arange(len(labels), dtype=np.int32))

    @classmethod
    def of(cls, elements: Sequence[Element], columns: Columns) -> "ElementArrays":
        labels = tuple(e.items[0] for e in elements if len(e.items) == 1)
        rank = {label: at for at, label in enumerate(labels)}
        itemsets = [[rank[item] for item in e.items] for e in elements if len(e.items) > 1]
        column_of = np.zeros(len(labels) if columns else 0, np.int32)
        ranks = [rank[item] for column in columns for item in column]
        column_of[ranks] = np.repeat(range(len(columns)), list(map(len, columns)))
        usages, supports = [e.usage for e in elements], [e.support for e in elements]
        return cls(labels, itemsets, usages, supports, column_of)

    def __eq__(self, other: Any) -> bool:
        return (self.listed, self.columns) == (other.listed, other.columns)

    def __hash__(self) -> int:
        return hash(self.labels)

    @cached_property
    def listed(self) -> tuple[Element, ...]:
        counts = (each[len(self.itemsets) :].tolist() for each in (self.usages, self.supports))
        return (*self.listed_itemsets, *map(Element, zip(self.labels), *counts))

    @cached_property
    def listed_itemsets(self) -> list[Element]:
        labelled = [tuple([self.labels[rank] for rank in ranks]) for ranks in self.itemsets]
        return list(map(Element, labelled, self.usages.tolist(), self.supports.tolist()))

    @cached_property
    def columns(self) -> Columns:
        ordered = [self.labels[at] for at in np.argsort(self.column_of, kind="stable").tolist()]
        bounds = starts_of(np.bincount(self.column_of)).tolist()
        return tuple(tuple(ordered[start:end]) for start, end in pairwise(bounds))

    def ranks_of(self, labels: Iterable[str]) -> Int32s:
        """NONE for an item that the table lacks."""
        if labels is self.labels:
            return np.arange(len(self.labels), dtype=np.int32)
        return np.array([self._rank.get(label, NONE) for label in labels], np.int32)

    def over_items(self, by_rank: NDArray[Any], join: np.ufunc = np.add) -> NDArray[Any]:
        """For each element, the sum of its items' values, or what else joins them."""
        return join.reduceat(by_rank[self.ranks], self.starts[:-1])

    def covered(self) -> NDArray[Any]:
        """For each item, the rows whose cover has it."""
        return np.bincount(self.ranks, self.usages.repeat(self.sizes))

    def only_singletons(self, supports: ArrayLike) -> "ElementArrays":
        """The table without itemsets, for rows in which the items have these supports."""
        return ElementArrays(self.labels, [], supports, self.item_supports, self.column_of)

    @cached_property
    def _rank(self) -> dict[str, int]:
        return {label: rank for rank, label in enumerate(self.labels)}
