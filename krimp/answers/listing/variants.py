"""Fold the little used variants of a pattern under it, so that a listing says each thing once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from math import fsum
from typing import NamedTuple

from krimp.answers.listing.ranking import ListedPattern, surprisals
from krimp.answers.listing.rules import ListedRule
from krimp.model.plaintable import PlainTable

# A main pattern is used at least this many times as often as a variant.
DOMINANCE = 3


class Family(NamedTuple):
    main: ListedPattern
    variants: list[ListedPattern]
    rules: list[ListedRule]
    """Those that the main pattern says already."""


def families(table: PlainTable, entries: list[ListedPattern]) -> Iterator[Family]:
    """Each entry is in one family, and the families keep the entries' order.

    A variant ranks below its main pattern and is used far less. They share at least two items,
    which make up half of each. Items weigh by their rarity, so that those of nearly every row
    make no two patterns alike.
    """
    weight = table.derived(surprisals)
    itemsets = [frozenset(entry.items) for entry in entries]
    halves = [fsum(map(weight.__getitem__, items)) / 2 for items in itemsets]
    free = defaultdict[str, set[int]](set)
    for index, items in enumerate(itemsets):
        for item in items:
            free[item].add(index)

    def is_variant(index: int, main: int) -> bool:
        if entries[index].usage * DOMINANCE > entries[main].usage:
            return False
        shared = itemsets[index] & itemsets[main]
        half = max(halves[index], halves[main])
        return len(shared) > 1 and fsum(map(weight.__getitem__, shared)) >= half

    for main, entry in enumerate(entries):
        if main in free[entry.items[0]]:
            near = set[int]().union(*(free[item] for item in _weightier_half(entry, weight)))
            variants = sorted(index for index in near if is_variant(index, main))
            for index in (main, *variants):
                for item in itemsets[index]:
                    free[item].remove(index)
            yield Family(entry, [entries[index] for index in variants], [])


def _weightier_half(entry: ListedPattern, weight: Mapping[str, float]) -> Iterator[str]:
    """Items of which every variant has at least one."""
    left = fsum(map(weight.__getitem__, entry.items)) / 2
    for item in sorted(entry.items, key=weight.__getitem__, reverse=True):
        yield item
        left -= weight[item]
        if left < -1e-9:
            return
