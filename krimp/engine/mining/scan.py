"""Find the next candidate, in Krimp's order, that would shorten the objective.

A rejected candidate changes nothing, so the candidates up to the next gain can be priced in any
order and on any thread. Those of one support and length form a group. Within a group the cubes
come in roughly lexicographic order, and the lexicographically first gain wins; with listed ties,
the first.
"""

from typing import NamedTuple

from krimp.base.arrays import NONE, Bools, Record
from krimp.engine.mining.batch import Batch, price_batch
from krimp.engine.mining.ceilings import Ceilings
from krimp.engine.mining.cubes import PREFETCHED_CUBES, PREFIX_BITS, Cubes, padding, prefix
from krimp.engine.mining.holders import Holders
from krimp.engine.mining.members import Expansion, add_members
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import FRONT, SUPPORT, stopped
from krimp.jit.instructions import atomic_load, atomic_min, prefetch
from krimp.jit.kernels import inline, kernel

# How many neighbouring cubes go to one lane. It must be a power of 2.
RUN = 64
# What a scan ends with.
GAIN, PAUSED, EXHAUSTED = range(3)


class Position(NamedTuple):
    first: int
    end: int
    """The cubes of the support are those from `first` to `end`."""
    length: int
    cube: int
    after: bool
    """Whether the group's members up to `Expansion.after` are behind us."""
    shortest: int = 2
    """Shorter candidates are left out."""


@kernel
def scan(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    batch: Batch,
    ceilings: Ceilings,
    holders: Holders,
    cubes: Cubes,
    spent: Bools,
    position: Position,
    lane: int,
    lanes: int,
    patience: int,
    ceiling_steps: int,
) -> tuple[int, int, int, int, int, int]:
    """Scan the lane's cubes from the position on, pausing after about `patience` steps.

    Returns the outcome, the position reached, and the number of candidates priced. On GAIN the
    itemset is in `batch.best`. The lanes share the place of the first gain so far in FRONT:
    how many groups lie before it, and then its prefix.
    """
    first, end, length, at, after, shortest = position
    records, bits, listed = cubes.records, cubes.digit_bits, state.totals[0].ties_listed
    status = batch.status[0]
    status.tried = status.steps = status.gain = group = 0
    while True:
        # Residuals only shrink with the length, so until the next gain a spent cube stays so.
        for i in range(end - first):
            spent[i] = False
        while length >= shortest:
            behind = prefix(expansion.after, length, bits) if after else 0
            digits = -1 if listed else ~padding(length, bits)
            status.length, status.most_saved = length, NONE
            status.ceilings_at = status.steps + ceiling_steps * records[first].support
            # Where there are many cubes, neighbours go to one lane, since they share rows.
            run = RUN if end - first > RUN * RUN else 1
            following = max(at, (at // run + (lane - at // run) % lanes) * run)
            while following < end:
                i, cube = following, records[following]
                following += 1 if (i + 1) & (run - 1) else 1 + (lanes - 1) * run
                if not _due(cube, length, behind) or spent[i - first]:
                    continue
                if atomic_load(state.signals, FRONT) < group | cube.low & digits:
                    break
                if stopped(state.signals):
                    break
                if patience < status.steps and not status.gain:
                    price_batch(state, scratch, batch, cubes)
                    if not status.gain:
                        return PAUSED, first, end, length, i, status.tried
                prefetch(records, i + lanes * RUN)
                prefetch(cubes.packed, records[min(i + PREFETCHED_CUBES, end - 1)].start)
                partly_behind = after and cube.low & digits <= behind
                spent[i - first] = add_members(
                    state, scratch, expansion, batch, ceilings, holders, cubes, i, partly_behind
                )
                patience -= 1
                _announce(state, batch, cubes, group)
            price_batch(state, scratch, batch, cubes)
            _announce(state, batch, cubes, group)
            if status.gain:
                return GAIN, first, end, length, status.gain_cube, status.tried
            group += 1 << PREFIX_BITS
            if atomic_load(state.signals, FRONT) < group or stopped(state.signals):
                return EXHAUSTED, first, end, length, at, status.tried
            length, at, after = _next_length(cubes, first, end, length), first, False
        if end == len(records):
            return EXHAUSTED, first, end, length, at, status.tried
        first = at = end
        while end < len(records) and records[end].support == records[first].support:
            length, end = max(length, records[end].size), end + 1
        state.signals[SUPPORT] = records[first].support


@inline
def _announce(state: State, batch: Batch, cubes: Cubes, group: int) -> None:
    """Tell all lanes where this one's gain lies, if it has one."""
    status = batch.status[0]
    if status.gain and state.totals[0].ties_listed:
        atomic_min(state.signals, FRONT, group | cubes.records[status.gain_cube].low)
    elif status.gain:
        atomic_min(
            state.signals, FRONT, group | prefix(batch.best, status.length, cubes.digit_bits)
        )


@inline
def _due(cube: Record, length: int, behind: int) -> bool:
    return bool((cube.core <= length) & (length <= cube.size) & (cube.high >= behind))


@inline
def _next_length(cubes: Cubes, first: int, end: int, length: int) -> int:
    """The greatest length below this one that a member has, or 0."""
    longest = 0
    for cube in cubes.records[first:end]:
        longest = max(longest, min(cube.size, length - 1) * (cube.core < length))
    return longest
