"""Go through the members of one cube that some row would take, and price them."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Int32s, Record
from krimp.base.settings import MARGIN
from krimp.engine.ledger import compare
from krimp.engine.mining.cubes import Cubes
from krimp.engine.rows.find import find_cube_rows
from krimp.engine.rows.price import price_rows
from krimp.engine.rows.state import Change, Scratch, State
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline

# What pricing a cube ends with. No member of a spent cube, of this length or less, has a taker.
GAINS, NO_GAIN, SPENT = range(3)


class Expansion(NamedTuple):
    """A thread's memory for going through the members of one cube."""

    after: Int32s
    best: Int32s
    chosen: Int32s
    """Which free items the member has, ascending."""
    counts: Int32s
    """How many of `scratch.found` can take a member that starts with that many chosen items."""
    slots: Int32s
    """Beside `scratch.found`: where the row's part of `left` starts."""
    left: Int32s
    """For each row and free item, how many free items from that one on are in the residual."""


def new_expansion(state: State, after: Int32s) -> Expansion:
    rows = len(state.blocks)
    best, chosen, counts = np.empty((3, len(after)), np.int32)
    left = np.empty(len(state.rows.items) + rows, np.int32)
    return Expansion(after, best, chosen, counts, np.empty(rows, np.int32), left)


@inline
def price_members(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    cubes: Cubes,
    cube: Record,
    length: int,
    after: bool,
    gain: bool,
) -> tuple[int, int, int]:
    """Price the cube's members of this length that some row would take, lexicographically.

    Stops at the first gain, or at `expansion.best` if there has been one. Returns the
    outcome, and how many members and rows it looked at.
    """
    items = cubes.items[cube.start : cube.start + cube.size]
    core, need = cube.core, length - cube.core
    if not need:
        items = items[:core]
    if gain and _compare_member(scratch, expansion, items, core, need, 0, expansion.best) > 0:
        return NO_GAIN, 0, 0
    last = len(items) - length
    if after and _compare_member(scratch, expansion, items, core, need, last, expansion.after) <= 0:
        return NO_GAIN, 0, 0
    count = find_cube_rows(state, scratch, items, core, last, length)
    if count > 0 and last:
        count = _count_left(state, scratch, expansion, items, core, length, count)
    if count <= 0:
        return SPENT if count == NONE else NO_GAIN, 0, 0
    # With one member only, it is chosen whole and its rows are known.
    depth = 0 if last else need
    for i in range(depth):
        expansion.chosen[i] = i
    expansion.counts[depth] = count
    more = not last or _next_member(scratch, expansion, len(items) - core, need, 0, 0)
    priced = rows = 0
    while more and not stopped(state.signals):
        _write_member(scratch, expansion, items, core, need)
        if gain and compare(scratch.itemset, expansion.best, length) > 0:
            break
        if not after or compare(scratch.itemset, expansion.after, length) > 0:
            takers = expansion.counts[need]
            priced, rows = priced + 1, rows + takers
            if price_rows(state, scratch, Change(length, cube.support, NONE), takers) < -MARGIN:
                for i in range(length):
                    expansion.best[i] = scratch.itemset[i]
                return GAINS, priced, rows
        more = last > 0 and _next_member(
            scratch, expansion, len(items) - core, need, need - 1, expansion.chosen[need - 1] + 1
        )
    return NO_GAIN, priced, rows


@inline
def _compare_member(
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
    return compare(scratch.itemset, other, core + need)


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
    items: Int32s,
    core: int,
    length: int,
    count: int,
) -> int:
    """Fill `expansion.left`, and keep the found rows whose residual fits some member.

    Returns their number, or NONE if no row's residual has the core.
    """
    for i in range(len(items)):
        scratch.marks[items[i]] = 1 if i < core else 2
    kept, free, spent = 0, len(items) - core, True
    for row in scratch.found[:count]:
        slot = kept * (free + 1)
        j, in_core = slot + free, 0
        expansion.left[j] = 0
        for at in range(state.rows.starts[row + 1] - 1, state.rows.starts[row] - 1, -1):
            role, uncovered = scratch.marks[state.rows.items[at]], state.covered_by[at] < length
            in_core += role == 1 and uncovered
            if role == 2:
                j -= 1
                expansion.left[j] = expansion.left[j + 1] + uncovered
        spent &= in_core < core
        if in_core == core and expansion.left[slot] >= length - core:
            scratch.found[kept], expansion.slots[kept] = row, slot
            kept += 1
    for item in items:
        scratch.marks[item] = 0
    return NONE if spent else kept


@inline
def _next_member(
    scratch: Scratch, expansion: Expansion, free: int, need: int, depth: int, j: int
) -> bool:
    """Keep `depth` chosen items, and choose on from free item `j`, backing up when stuck.

    A row stays at the front of `scratch.found` only if it can complete the member, so there are
    no dead ends.
    """
    found, slots, left = scratch.found, expansion.slots, expansion.left
    while depth < need:
        if j > free - (need - depth):
            if not depth:
                return False
            depth -= 1
            j = expansion.chosen[depth] + 1
            continue
        kept = 0
        for i in range(expansion.counts[depth]):
            remaining = left[slots[i] + j]
            if remaining >= need - depth and remaining > left[slots[i] + j + 1]:
                found[i], found[kept] = found[kept], found[i]
                slots[i], slots[kept] = slots[kept], slots[i]
                kept += 1
        if kept:
            expansion.chosen[depth] = j
            depth += 1
            expansion.counts[depth] = kept
        j += 1
    return True
