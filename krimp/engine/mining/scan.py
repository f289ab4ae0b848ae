"""Find the next candidate, in Krimp's order, that would shorten the objective.

A rejected candidate changes nothing, so the candidates up to the next gain can be priced in any
order and on any thread. Those of one support and length form a group. Within a group the cubes
come in roughly lexicographic order, and the lexicographically first gain wins; with listed ties,
the first.
"""

from typing import NamedTuple

from krimp.base.arrays import Bools, Record
from krimp.engine.mining.cubes import PREFETCHED_CUBES, PREFIX_BITS, Cubes, padding, prefix
from krimp.engine.mining.members import GAINS, SPENT, Expansion, price_members
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import FRONT, SUPPORT, stopped
from krimp.jit.instructions import atomic_load, atomic_min, prefetch
from krimp.jit.kernels import inline, kernel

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


@kernel
def scan(
    state: State,
    scratch: Scratch,
    expansion: Expansion,
    cubes: Cubes,
    spent: Bools,
    position: Position,
    lane: int,
    lanes: int,
    patience: int,
) -> tuple[int, int, int, int, int, int]:
    """Scan every `lanes`-th cube from the position on, pausing after about `patience` steps.

    Returns the outcome, the position reached, and the number of candidates priced. On GAIN the
    itemset is in `expansion.best`. The lanes share the place of the first gain so far in FRONT:
    how many groups lie before it, and then its prefix.
    """
    first, end, length, at, after = position
    records, bits, listed = cubes.records, cubes.digit_bits, state.totals[0].ties_listed
    tried = group = 0
    while True:
        # Residuals only shrink with the length, so until the next gain a spent cube stays so.
        for i in range(end - first):
            spent[i] = False
        while length >= 2:
            behind = prefix(expansion.after, length, bits) if after else 0
            digits = -1 if listed else ~padding(length, bits)
            gain = False
            for i in range(at + (lane - at) % lanes, end, lanes):
                cube = records[i]
                if not _due(cube, length, behind) or spent[i - first]:
                    continue
                if atomic_load(state.signals, FRONT) < group | cube.low & digits:
                    break
                if stopped(state.signals):
                    return EXHAUSTED, first, end, length, i, tried
                if patience < 0 and not gain:
                    return PAUSED, first, end, length, i, tried
                ahead = min(i + PREFETCHED_CUBES * lanes, len(records) - 1)
                prefetch(cubes.items, records[ahead].start)
                outcome, priced, rows = price_members(
                    state, scratch, expansion, cubes, cube, length, after, gain
                )
                tried, patience = tried + priced, patience - 1 - rows
                spent[i - first] = outcome == SPENT
                if outcome == GAINS:
                    gain, at = True, i
                    place = cube.low if listed else prefix(expansion.best, length, bits)
                    atomic_min(state.signals, FRONT, group | place)
            if gain:
                return GAIN, first, end, length, at, tried
            group += 1 << PREFIX_BITS
            if atomic_load(state.signals, FRONT) < group:
                return EXHAUSTED, first, end, length, at, tried
            length, at, after = _next_length(cubes, first, end, length), first, False
        if end == len(records):
            return EXHAUSTED, first, end, length, at, tried
        first = at = end
        while end < len(records) and records[end].support == records[first].support:
            length, end = max(length, records[end].size), end + 1
        state.signals[SUPPORT] = records[first].support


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
