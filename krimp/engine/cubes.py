"""Cubes: candidates in bulk. A core plus any subset of the free items, all of one support."""

from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s, Int64s
from krimp.engine.state import Records

# `items[start:]` has the core and then the free items, each ascending, `size` in all.
CUBE = np.dtype([("start", "i8"), ("support", "i8"), ("core", "i4"), ("size", "i4")])


class Cubes(NamedTuple):
    records: Records
    items: Int32s


def by_falling_support(cubes: Cubes) -> Cubes:
    keys = -cubes.records["support"] << 32 | np.arange(len(cubes.records))
    keys.sort()
    return Cubes(cubes.records.take(keys & 0xFFFFFFFF), cubes.items)


def listed_cubes(starts: Int64s, items: Int32s, supports: Int64s, keep: Int64s) -> Cubes:
    """The itemsets with the indices `keep`, each a cube without free items."""
    records = np.empty(len(keep), CUBE)
    records["start"], records["support"] = starts[keep], supports[keep]
    records["core"] = records["size"] = np.diff(starts)[keep]
    return by_falling_support(Cubes(records, items))
