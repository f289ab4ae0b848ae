"""The rows that hold a cube of low support are found once, and kept for all its lengths."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Int32s, Int64s, starts_of
from krimp.engine.mining.cubes import Cubes
from krimp.engine.rows.find import WHOLE, find_rows
from krimp.engine.rows.state import Scratch, State
from krimp.jit.kernels import inline

# Above this support, the bitmaps find the few rows that take a cube sooner.
HIGHEST_SUPPORT = 16
MOST_ROWS = 1 << 26


class Holders(NamedTuple):
    rows: Int32s
    """As many places for a cube as its support. Each has a row's number plus 1, or 0."""
    origins: Int64s
    """By support, where the places of cube 0 would start. Higher supports are not kept."""


def new_holders(cubes: Cubes) -> Holders:
    supports = np.arange(HIGHEST_SUPPORT + 1)
    counts = np.bincount(cubes.records["support"], minlength=len(supports))[supports]
    starts = starts_of(counts * supports)
    origins = starts[:-1] - (len(cubes.records) - counts.cumsum()) * supports
    kept = np.count_nonzero(starts[1:] <= MOST_ROWS)
    return Holders(np.zeros(starts[kept], np.int32), origins[:kept])


@inline
def recall_rows(
    state: State, scratch: Scratch, holders: Holders, cube: int, support: int, items: Int32s
) -> int:
    """Put the cube's rows in `scratch.found`, and return how many they are."""
    start, count = holders.origins[support] + cube * support, 0
    if not holders.rows[start]:
        for i in range(find_rows(state, scratch, items, WHOLE)):
            holders.rows[start + i] = scratch.found[i] + 1
    for i in range(support):
        scratch.found[i] = holders.rows[start + i] - 1
        count += scratch.found[i] != NONE
    return count
