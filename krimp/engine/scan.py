"""Find the next candidate, in Krimp's order, that would shorten the objective.

A rejected candidate changes nothing, so the candidates up to the next gain can be priced in any
order and on any thread. Those of one support and length form a group. Within a group the cubes
are scanned as they come, and the lexicographically first gain wins; with listed ties, the first.
"""

from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s
from krimp.engine.cover import compare
from krimp.engine.cubes import Cubes
from krimp.engine.find import find_cube_rows
from krimp.engine.jit import inline, kernel
from krimp.engine.machine import atomic_load, atomic_min
from krimp.engine.price import price_rows
from krimp.engine.state import FRONT, NONE, SUPPORT, Change, Record, Scratch, State, stopped
from krimp.settings import MARGIN

# What a scan ends with.
GAIN, PAUSED, EXHAUSTED = range(3)
# As a length: the scan has yet to enter this support.
FRESH = 1 << 24


class Position(NamedTuple):
    first: int
    """The first cube of the support."""
    length: int
    cube: int
    after: bool
    """Whether the group's members up to `Expansion.after` are behind us."""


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


@kernel
def scan(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    cubes: Cubes,
    position: Position,
    lane: int,
    lanes: int,
    patience: int,
) -> tuple[int, int, int, int, int]:
    """Scan every `lanes`-th cube from the position on, pausing after about `patience` steps.

    Returns the outcome, the position reached, and the number of candidates priced. On GAIN the
    itemset is in `expansion.best`.
    """
    first, length, at, after = position
    records, tried = cubes.records, 0
    while first < len(records):
        end, longest, shortest = _support_span(cubes, first)
        state.signals[SUPPORT] = records[first].support
        length = min(length, longest)
        while length >= shortest:
            group, gain = first * FRESH - length, False
            for i in range(at + lane, end, lanes):
                if records[i].core <= length <= records[i].size:
                    if stopped(state.signals) or atomic_load(state.signals, FRONT) < group:
                        return EXHAUSTED, first, length, i, tried
                    if patience < 0 and not gain:
                        return PAUSED, first, length, i, tried
                    gain, priced, rows = _scan_cube(
                        state, scratch, expansion, cubes, records[i], length, after, gain
                    )
                    tried += priced
                    patience -= 1 + rows
                    if gain and state.totals[0].ties_listed:
                        at = i
                        break
            if gain:
                atomic_min(state.signals, FRONT, group)
                return GAIN, first, length, at, tried
            length, at, after = length - 1, first, False
        first, length, at = end, FRESH, end
    return EXHAUSTED, first, length, at, tried


@inline
def _support_span(cubes: Cubes, first: int) -> tuple[int, int, int]:
    """Where the cubes of this support end, and their longest and shortest candidates."""
    records = cubes.records
    end, longest, shortest = first, 0, FRESH
    while end < len(records) and records[end].support == records[first].support:
        longest, shortest = max(longest, records[end].size), min(shortest, records[end].core)
        end += 1
    return end, longest, max(shortest, 2)


@inline
def _scan_cube(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    cubes: Cubes,
    cube: Record,
    length: int,
    after: bool,
    gain: bool,
) -> tuple[bool, int, int]:
    """Price the cube's members of this length that some row would take, lexicographically.

    Stops at the first gain, or at `expansion.best` if there has been one. Returns whether there
    has, and how many members and rows it looked at.
    """
    items = cubes.items[cube.start : cube.start + cube.size]
    core, need = cube.core, length - cube.core
    if not need:
        items = items[:core]
    if gain and _compare_member(scratch, expansion, items, core, need, 0, expansion.best) > 0:
        return gain, 0, 0
    last = len(items) - length
    if after and _compare_member(scratch, expansion, items, core, need, last, expansion.after) <= 0:
        return gain, 0, 0
    count = find_cube_rows(state, scratch, items, core if last else length, last, length)
    if count and last:
        count = _count_left(state, scratch, expansion, items, core, length, count)
    if not count:
        return gain, 0, 0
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
                return True, priced, rows
        more = last > 0 and _next_member(
            scratch, expansion, len(items) - core, need, need - 1, expansion.chosen[need - 1] + 1
        )
    return gain, priced, rows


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
    """Fill `expansion.left`, and keep the found rows whose residual fits some member."""
    for i in range(len(items)):
        scratch.marks[items[i]] = 1 if i < core else 2
    kept, free = 0, len(items) - core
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
        if in_core == core and expansion.left[slot] >= length - core:
            scratch.found[kept], expansion.slots[kept] = row, slot
            kept += 1
    for item in items:
        scratch.marks[item] = 0
    return kept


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
