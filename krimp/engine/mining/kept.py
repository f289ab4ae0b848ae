"""The rows that hold a cube are found once and kept, where finding them takes longest."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Int32s, Int64s, starts_of
from krimp.engine.mining.cubes import Cubes
from krimp.engine.rows.find import WHOLE, find_rows, rarest_listed
from krimp.engine.rows.state import Scratch, State
from krimp.jit.kernels import inline

# Above this support, bitmaps find the few rows that take a cube sooner, if its items have them.
LOW_SUPPORT = 16
MOST_ROWS = 1 << 26


class KeptRows(NamedTuple):
    """All lanes share these without a lock, since only one of them ever comes to a cube."""

    rows: Int32s
    """As many places for a cube as its support. Each has a row's number plus 1, or 0."""
    origins: Int64s
    """By support, where the places of cube 0 would start. Higher supports have no room."""
    low_support: int


def new_kept_rows(cubes: Cubes) -> KeptRows:
    counts = np.bincount(cubes.records["support"])
    supports = np.arange(len(counts))
    starts = starts_of(counts * supports)
    origins = starts[:-1] - (len(cubes.records) - counts.cumsum()) * supports
    kept = np.count_nonzero(starts[1:] <= MOST_ROWS)
    return KeptRows(np.zeros(starts[kept], np.int32), origins[:kept], LOW_SUPPORT)


@inline
def recall_rows(
    state: State, scratch: Scratch, kept_rows: KeptRows, cube: int, support: int, core: Int32s
) -> int:
    """Put the cube's rows in `scratch.found`. Returns how many, or NONE if they are not kept."""
    if support >= len(kept_rows.origins):
        return NONE
    if support > kept_rows.low_support and rarest_listed(state, core) == NONE:
        return NONE
    start, count = kept_rows.origins[support] + cube * support, 0
    if not kept_rows.rows[start]:
        for i in range(find_rows(state, scratch, core, WHOLE)):
            kept_rows.rows[start + i] = scratch.found[i] + 1
    while count < support and kept_rows.rows[start + count]:
        scratch.found[count] = kept_rows.rows[start + count] - 1
        count += 1
    return count
