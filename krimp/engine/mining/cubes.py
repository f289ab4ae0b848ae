"""Cubes: candidates in bulk. A core plus any subset of the free items, all of one support.

An itemset's *prefix* is a number whose digits are its first few items, padded with zeros. Among
itemsets of one length a smaller prefix comes first, which spares most comparisons of items.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Int64s, Records
from krimp.jit.instructions import prefetch
from krimp.jit.kernels import inline, kernel

# `items[start:]` has the core and then the free items, each ascending, `size` in all.
# The members' prefixes lie between `low`, cut to their length, and `high`.
CUBE = np.dtype(
    [
        ("start", "u4"),
        ("support", "i4"),
        ("core", "i4"),
        ("size", "i4"),
        ("low", "i4"),
        ("high", "i4"),
    ]
)
PREFIX_BITS = 31
PREFETCHED_CUBES = 8


class Cubes(NamedTuple):
    records: Records
    items: Int32s
    digit_bits: int


# Mines the cubes of one support again on each call, and yields as many at a time as fit in memory.
Parts = Callable[[], Iterator[Cubes]]


def digit_bits(item_count: int) -> int:
    return max(1, (item_count - 1).bit_length())


def in_order(cubes: Cubes, keep: Int64s) -> Cubes:
    """The cubes with the indices `keep`, by falling support and then by `low`."""
    # Sorting numbers is much faster than sorting by them, so each carries its index.
    places = len(keep) - np.bincount(cubes.records["support"][keep]).cumsum()
    keys = cubes.records["low"][keep].astype(np.int64)
    keys <<= 32
    keys |= keep
    keys.sort()
    ordered = np.empty(len(keep), CUBE)
    _distribute(cubes.records, keys, places, ordered)
    return cubes._replace(records=ordered)


def listed_cubes(starts: Int64s, items: Int32s, supports: Int64s, places: Int64s | None) -> Cubes:
    """Each itemset as a cube without free items. With listed ties, its place is its prefix."""
    records = np.empty(len(supports), CUBE)
    records["start"], records["support"] = starts[:-1], supports
    records["core"] = records["size"] = np.diff(starts)
    cubes = Cubes(records, items, digit_bits(int(items.max(initial=0)) + 1))
    if places is None:
        set_bounds(cubes)
    else:
        records["low"] = records["high"] = places
    return cubes


@inline
def prefix(items: Int32s, length: int, bits: int) -> int:
    number = 0
    for i in range(min(length, PREFIX_BITS // bits)):
        number |= items[i] << PREFIX_BITS - (i + 1) * bits
    return number


@inline
def padding(length: int, bits: int) -> int:
    """The bits of a prefix that an itemset of this length leaves 0."""
    return (1 << PREFIX_BITS - min(length, PREFIX_BITS // bits) * bits) - 1


@kernel
def set_bounds(cubes: Cubes) -> None:
    """In each place a member has at least the whole cube's item, and at most the core's."""
    bits = cubes.digit_bits
    for cube in cubes.records:
        items = cubes.items[cube.start : cube.start + cube.size]
        cube.high = prefix(items, cube.core, bits) | padding(cube.core, bits)
        low, i, j = 0, 0, cube.core
        for place in range(min(cube.size, PREFIX_BITS // bits)):
            in_core = j == cube.size or (i < cube.core and items[i] < items[j])
            low |= items[i if in_core else j] << PREFIX_BITS - (place + 1) * bits
            i, j = i + in_core, j + (not in_core)
        cube.low = low


@kernel
def _distribute(records: Records, keys: Int64s, places: Int64s, ordered: Records) -> None:
    """Move the cubes, in the order of the keys, each to the next place for its support."""
    for i in range(len(keys)):
        prefetch(records, keys[min(i + 2 * PREFETCHED_CUBES, len(keys) - 1)] & 0xFFFFFFFF)
        cube = records[keys[i] & 0xFFFFFFFF]
        ordered[places[cube.support]] = cube
        places[cube.support] += 1
