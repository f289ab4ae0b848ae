"""Cubes: candidates in bulk. A core plus any subset of the free items, all of one support.

An itemset's *prefix* is a number whose digits are its first few items, padded with zeros. Among
itemsets of one length a smaller prefix comes first, which spares most comparisons of items.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Int32s, Int64s, Records, starts_of
from krimp.jit.instructions import prefetch
from krimp.jit.kernels import inline, kernel

# The cube has `size` items: the core and then the free items, each ascending. They are packed from
# `start` on. The members' prefixes lie between `low`, cut to their length, and `high`.
CUBE = np.dtype([("start", "u4")] + [(n, "i4") for n in ("support", "core", "size", "low", "high")])
PREFIX_BITS = 31
PREFETCHED_CUBES = 8


class Cubes(NamedTuple):
    records: Records
    packed: NDArray[np.uint8]
    """For each cube the lowest byte of its items, then their next byte if need be, and so on."""
    digit_bits: int
    item_bytes: int


# Mines the cubes of one support again on each call, and yields as many at a time as fit in memory.
Parts = Callable[[], Iterator[Cubes]]


def new_cubes(count: int, items: int, last_rank: int) -> Cubes:
    """Room for `count` cubes with so many items in all, none of which is above `last_rank`."""
    bits = max(1, last_rank.bit_length())
    size = (bits + 7) // 8
    return Cubes(np.empty(count, CUBE), np.empty(items * size, np.uint8), bits, size)


def in_order(cubes: Cubes, keep: Int64s, highest: int) -> Cubes:
    """The cubes with the indices `keep`, by falling support from `highest`, and then by `low`.

    The items of one support come to lie together, since the scan reads them again for each length.
    This uses up both arguments.
    """
    counts, sizes = np.zeros((2, highest + 1), np.int64)
    _count(cubes, keep, counts, sizes)
    places, starts = len(keep) - counts.cumsum(), starts_of(sizes)
    ordered = cubes._replace(
        records=np.empty(len(keep), CUBE), packed=np.empty(starts[-1], np.uint8)
    )
    _move_items(cubes, keep, starts, ordered)
    # Sorting numbers is much faster than sorting by them, so each carries its index.
    keep.sort()
    _distribute(cubes.records, keep, places, ordered.records)
    return ordered


def listed_cubes(starts: Int64s, items: Int32s, supports: Int64s, places: Int64s | None) -> Cubes:
    """Each itemset as a cube without free items. With listed ties, its place is its prefix."""
    cubes = new_cubes(len(supports), len(items), int(items.max(initial=0)))
    _pack_each(cubes, starts, items, supports)
    if places is not None:
        cubes.records["low"] = cubes.records["high"] = places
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


@inline
def pack(cubes: Cubes, number: int, start: int, items: Int32s, core: int, support: int) -> int:
    """Store a cube, and return where its items end."""
    cube, size, bits = cubes.records[number], len(items), cubes.digit_bits
    cube.start, cube.support, cube.core, cube.size = start, support, core, size
    for byte in range(cubes.item_bytes):
        for i in range(size):
            cubes.packed[start + byte * size + i] = items[i] >> 8 * byte
    # In each place a member has at least the whole cube's item, and at most the core's.
    cube.high = prefix(items, core, bits) | padding(core, bits)
    low, i, j = 0, 0, core
    for place in range(min(size, PREFIX_BITS // bits)):
        in_core = j == size or (i < core and items[i] < items[j])
        low |= items[i if in_core else j] << PREFIX_BITS - (place + 1) * bits
        i, j = i + in_core, j + (not in_core)
    cube.low = low
    return start + cubes.item_bytes * size


@inline
def unpack(cubes: Cubes, number: int, items: Int32s) -> int:
    """Write the cube's items, and return how many they are."""
    start, size = cubes.records[number].start, cubes.records[number].size
    for i in range(size):
        items[i] = cubes.packed[start + i]
    for byte in range(1, cubes.item_bytes):
        for i in range(size):
            items[i] |= cubes.packed[start + byte * size + i] << 8 * byte
    return int(size)


@kernel
def _pack_each(cubes: Cubes, starts: Int64s, items: Int32s, supports: Int64s) -> None:
    end = 0
    for i in range(len(supports)):
        itemset = items[starts[i] : starts[i + 1]]
        end = pack(cubes, i, end, itemset, len(itemset), supports[i])


@kernel
def _count(cubes: Cubes, keep: Int64s, counts: Int64s, sizes: Int64s) -> None:
    """By support, the cubes and the bytes of their items."""
    for number in keep:
        cube = cubes.records[number]
        counts[cube.support] += 1
        sizes[cube.support] += cube.size * cubes.item_bytes


@kernel
def _move_items(cubes: Cubes, keep: Int64s, starts: Int64s, ordered: Cubes) -> None:
    """Move each cube's items to the next start for its support, and put `low` above its index."""
    for i in range(len(keep)):
        cube = cubes.records[keep[i]]
        source, target, size = cube.start, starts[cube.support], cube.size * cubes.item_bytes
        for j in range(size):
            ordered.packed[target + j] = cubes.packed[source + j]
        cube.start, starts[cube.support] = target, target + size
        keep[i] |= np.int64(cube.low) << 32


@kernel
def _distribute(records: Records, keys: Int64s, places: Int64s, ordered: Records) -> None:
    """Move the cubes, in the order of the keys, each to the next place for its support."""
    for i in range(len(keys)):
        prefetch(records, keys[min(i + 2 * PREFETCHED_CUBES, len(keys) - 1)] & 0xFFFFFFFF)
        cube = records[keys[i] & 0xFFFFFFFF]
        ordered[places[cube.support]] = cube
        places[cube.support] += 1
