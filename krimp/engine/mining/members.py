"""Go through the members of one cube that some row would take, and put them in the batch."""

from typing import NamedTuple

import numpy as np
from numpy import uint64

from krimp.base.arrays import NONE, Int32s
from krimp.engine.ledger import compare_itemsets
from krimp.engine.mining.batch import BATCH, Batch, price_batch
from krimp.engine.mining.ceilings import Ceilings, entry_bits, set_ceilings
from krimp.engine.mining.cubes import Cubes
from krimp.engine.rows.find import find_cube_rows, has_exact_bitmaps, in_residual
from krimp.engine.rows.state import PADDING, Scratch, State
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline

# What is priced beyond a gain is wasted. So a batch ends at this many rows, plus a quarter of the
# steps since the last gain.
FIRST_ROWS = 32
ROW, CEILING, LEFT = range(3)


class Expansion(NamedTuple):
    """A thread's memory for going through the members of one cube."""

    after: Int32s
    """The last gain."""
    chosen: Int32s
    """Which free items the member has, ascending."""
    left: Int32s
    """For each row: its number, its ceiling, and how many free items it has left from each on."""
    takers: Int32s
    """For each number of chosen items, the rows that can complete them, as places in `left`."""
    ends: Int32s
    """Where each part of `takers` ends, after a 0."""


def new_expansion(state: State, after: Int32s) -> Expansion:
    chosen, ends = np.zeros((2, len(after) + PADDING), np.int32)
    left, takers = np.empty((2, len(state.rows.items) + 3 * len(state.blocks)), np.int32)
    return Expansion(after, chosen, left, takers, ends)


@inline
def add_members(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    batch: Batch,
    ceilings: Ceilings,
    cubes: Cubes,
    number: int,
    after: bool,
) -> bool:
    """Add the cube's members of the batch's length, lexicographically, pricing each full batch.

    Leaves out those beyond `batch.best`, and with `after` those up to `expansion.after`.
    Returns whether the cube is *spent*: no row's residual has its core.
    """
    cube, status = cubes.records[number], batch.status[0]
    core, length = cube.core, status.length
    items = cubes.items[cube.start : cube.start + (cube.size if length > core else core)]
    need, spare = length - core, len(items) - length
    if status.gain and _compare_run(scratch, expansion, items, core, need, 0, batch.best) > 0:
        return False
    if after and _compare_run(scratch, expansion, items, core, need, spare, expansion.after) <= 0:
        return False
    bounded = status.most_saved != NONE
    cost = entry_bits(state, items, core, length, cube.support) if bounded else 0
    if bounded and status.most_saved <= cost:
        return False
    count = find_cube_rows(state, scratch, items, core, spare, length)
    if count <= 0:
        return count == NONE
    while True:
        # Without ceilings, every row counts as 1 and a member has to beat 0.
        of_row = ceilings.of_row if bounded else ceilings.of_row[:0]
        saved = _count_left(state, scratch, expansion, of_row, items, core, length, count)
        if saved <= cost:
            # With nothing to spare, the rows found were only those that also have every free item.
            return saved == NONE and spare > 0
        status.ceilings_at -= _count_members(need, spare)
        if bounded or status.ceilings_at >= status.steps or len(state.written):
            break
        status.most_saved = set_ceilings(state, scratch, ceilings, cube.support, length)
        bounded, cost = True, entry_bits(state, items, core, length, cube.support)
    depth = j = 0
    while _next_member(state, expansion, len(items) - core, need, cost, depth, j):
        if after or status.gain:
            _write_member(scratch, expansion, items, core, need)
            if status.gain and compare_itemsets(scratch.itemset, batch.best, length) > 0:
                break
            after = after and compare_itemsets(scratch.itemset, expansion.after, length) <= 0
        if not after:
            _add_member(expansion, batch, items, core, need, number)
            if status.size == BATCH or status.rows > FIRST_ROWS + status.steps // 4:
                price_batch(state, scratch, batch)
        if not need or stopped(state.signals):
            break
        depth, j = need - 1, expansion.chosen[need - 1] + 1
    return False


@inline
def _count_members(need: int, spare: int) -> int:
    """The ways to choose `need` free items and leave `spare`, or a large number if more."""
    ways = 1.0
    for i in range(min(need, spare, 32)):
        ways = min(ways * (need + spare - i) / (i + 1), 1e12)
    return int(ways)


@inline
def _add_member(
    expansion: Expansion, batch: Batch, items: Int32s, core: int, need: int, cube: int
) -> None:
    status = batch.status[0]
    itemset, bit, rows = batch.itemsets[status.size], 1 << status.size, status.rows
    for i in range(core):
        itemset[i] = items[i]
    for i in range(need):
        itemset[uint64(core + i)] = items[uint64(core + expansion.chosen[i])]
    for i in range(core + need):
        batch.having[uint64(itemset[i])] |= bit
    takers = expansion.takers[expansion.ends[need] : expansion.ends[need + 1]]
    for i in range(len(takers)):
        row = batch.rows[uint64(rows)] = expansion.left[uint64(takers[i] + ROW)]
        rows += batch.taken[uint64(row)] == 0
        batch.taken[uint64(row)] |= bit
    batch.cubes[status.size] = cube
    status.size, status.rows = status.size + 1, rows


@inline
def _compare_run(
    scratch: Scratch,
    expansion: Expansion,
    items: Int32s,
    core: int,
    need: int,
    offset: int,
    other: Int32s,
) -> int:
    """Compare the member that has `need` consecutive free items from `offset` on."""
    for i in range(need):
        expansion.chosen[i] = offset + i
    _write_member(scratch, expansion, items, core, need)
    return compare_itemsets(scratch.itemset, other, core + need)


@inline
def _write_member(
    scratch: Scratch, expansion: Expansion, items: Int32s, core: int, need: int
) -> None:
    """Merge the core and the chosen items into `scratch.itemset`."""
    i = 0
    for j in range(need):
        free = items[core + expansion.chosen[j]]
        while i < core and items[i] < free:
            scratch.itemset[i + j] = items[i]
            i += 1
        scratch.itemset[i + j] = free
    for rest in range(i, core):
        scratch.itemset[rest + need] = items[rest]


@inline
def _count_left(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    ceilings: Int32s,
    items: Int32s,
    core: int,
    length: int,
    count: int,
) -> int:
    """Fill `expansion.left` for the found rows whose residual fits some member.

    Returns the sum of their ceilings, or NONE if no row's residual has the core.
    """
    unchecked = items[: 0 if has_exact_bitmaps(state, items[:core], length) else core]
    kept, saved, free, spent = 0, 0, len(items) - core, True
    for row in scratch.found[:count]:
        has_core = True
        for item in unchecked:
            has_core &= in_residual(state, row, item, length) > 0
        if has_core:
            slot, left, spent = kept * (LEFT + free + 1), 0, False
            ceiling = ceilings[uint64(row)] if len(ceilings) else 1
            expansion.left[uint64(slot + ROW)] = row
            expansion.left[uint64(slot + CEILING)] = ceiling
            expansion.left[uint64(slot + LEFT + free)] = 0
            for j in range(free - 1, -1, -1):
                left += in_residual(state, row, items[uint64(core + j)], length)
                expansion.left[uint64(slot + LEFT + j)] = left
            expansion.takers[uint64(kept)] = slot
            fits = int(left >= length - core)
            kept, saved = kept + fits, saved + fits * ceiling
    expansion.ends[1] = kept
    return NONE if spent else saved


@inline
def _next_member(
    state: State, expansion: Expansion, free: int, need: int, cost: int, depth: int, j: int
) -> bool:
    """Keep `depth` chosen items, and choose on from free item `j`, backing up when stuck.

    An item is chosen only if the rows that can complete the member might save more than `cost`.
    """
    takers, ends, left = expansion.takers, expansion.ends, expansion.left
    while depth < need:
        if j > free - (need - depth):
            if not depth or stopped(state.signals):
                return False
            depth -= 1
            j = expansion.chosen[uint64(depth)] + 1
            continue
        end, saved = ends[uint64(depth + 1)], 0
        for i in range(ends[uint64(depth)], end):
            slot = takers[uint64(end)] = takers[uint64(i)]
            remaining, beyond = left[uint64(slot + LEFT + j)], left[uint64(slot + LEFT + j + 1)]
            fits = int(remaining >= need - depth) & int(remaining > beyond)
            end, saved = end + fits, saved + fits * left[uint64(slot + CEILING)]
        if saved > cost:
            expansion.chosen[uint64(depth)], ends[uint64(depth + 2)] = j, end
            depth += 1
        j += 1
    return True
