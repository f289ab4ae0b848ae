"""Find the next candidate, in Krimp's order, that would shorten the objective.

A rejected candidate changes nothing, so the candidates up to the next gain can be priced in any
order and on any thread. Those of one support and length form a group. Within a group the cubes
come in roughly lexicographic order, and the lexicographically first gain wins; with listed ties,
the first.
"""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Bools, Record, Records
from krimp.engine.ledger import order_key
from krimp.engine.mining.ceilings import Ceilings
from krimp.engine.mining.cubes import PREFETCHED_CUBES, PREFIX_BITS, Cubes, padding, prefix
from krimp.engine.mining.gains import Findings, price_candidates
from krimp.engine.mining.kept import KeptRows
from krimp.engine.mining.members import Expansion, add_members
from krimp.engine.rows.batch import begin
from krimp.engine.rows.order import first_at_most
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import SUPPORT, stopped
from krimp.jit.instructions import atomic_load, prefetch
from krimp.jit.kernels import inline

# Neighbouring cubes share rows, so up to this many go to one lane. It must be a power of 2.
NEIGHBOURS = 64

POSITION = np.dtype(
    [
        ("first", "i8"),  # The cubes of the support are those from `first` to `end`.
        ("end", "i8"),
        ("length", "i8"),
        ("cube", "i8"),
        ("after", "i8"),  # Whether the group's members up to `Expansion.last_gain` are behind us.
        ("shortest", "i8"),  # Shorter candidates are left out.
    ]
)


class Scanner(NamedTuple):
    """A lane's memory for scanning."""

    position: Records
    expansion: Expansion
    findings: Findings
    ceilings: Ceilings
    kept_rows: KeptRows
    spent: Bools
    """By cube of the support, whether no residual has its core."""
    lane: int
    lanes: int


@inline
def scan(state: State, scratch: Scratch, scanner: Scanner, cubes: Cubes, front: int) -> bool:
    """Scan the lane's cubes from the position on, up to the group of the first gain.

    Returns whether the lane has a gain, which is then in `findings.best`. In the signal `front`,
    the lanes share where the first gain so far is: the number of groups before it, and its prefix.
    """
    position, records, group = scanner.position[0], cubes.records, 0
    scanner.findings.status[0].steps = scanner.findings.status[0].gain = 0
    while True:
        # Residuals shrink as the length falls, so a spent cube stays so until the next gain.
        for i in range(position.end - position.first):
            scanner.spent[i] = False
        while position.length >= position.shortest:
            _scan_group(state, scratch, scanner, cubes, front, group)
            if scanner.findings.status[0].gain:
                return True
            group += 1 << PREFIX_BITS
            if atomic_load(state.signals, front) < group or stopped(state.signals):
                return False
            position.length = _next_length(records[position.first : position.end], position.length)
            position.cube, position.after = position.first, False
        if position.end == len(records):
            return False
        first = end = position.end
        while end < len(records) and records[end].support == records[first].support:
            position.length, end = max(position.length, records[end].size), end + 1
        position.first, position.cube, position.end = first, first, end
        state.signals[SUPPORT] = records[first].support


@inline
def _scan_group(
    state: State, scratch: Scratch, scanner: Scanner, cubes: Cubes, front: int, group: int
) -> None:
    position, findings = scanner.position[0], scanner.findings
    records, lanes = cubes.records, scanner.lanes
    first, end, length, status = position.first, position.end, position.length, findings.status[0]
    behind = prefix(scanner.expansion.last_gain, length, cubes.digit_bits) if position.after else 0
    digits = -1 if state.totals[0].ties_listed else ~padding(length, cubes.digit_bits)
    # A candidate goes behind all that were accepted in its group.
    key, status.most_saved = order_key(length, records[first].support) - 1, NONE
    begin(scratch.batch, length, first_at_most(state, key))
    status.ceilings_at = status.steps + scanner.ceilings.steps * records[first].support
    # The lanes take stretches of cubes in turn. A cube always falls to the same lane.
    stretch = 1
    while stretch < NEIGHBOURS and 16 * lanes * stretch < end - first:
        stretch *= 2
    at = position.cube // stretch
    following = max(position.cube, (at + (scanner.lane - at) % lanes) * stretch)
    while following < end:
        i, cube = following, records[following]
        following += 1 if (i + 1) & (stretch - 1) else 1 + (lanes - 1) * stretch
        if not _due(cube, length, behind) or scanner.spent[i - first]:
            continue
        low = cube.low & digits
        if atomic_load(state.signals, front) < group + low or stopped(state.signals):
            break
        prefetch(records, i + lanes * NEIGHBOURS)
        prefetch(cubes.packed, records[min(i + PREFETCHED_CUBES, end - 1)].start)
        after = position.after != 0 and low <= behind
        scanner.spent[i - first] = add_members(
            state,
            scratch,
            scanner.expansion,
            findings,
            scanner.ceilings,
            scanner.kept_rows,
            cubes,
            i,
            after,
        )
        _announce(state, findings, length, cubes, front, group)
    price_candidates(state, scratch, findings)
    _announce(state, findings, length, cubes, front, group)


@inline
def _announce(
    state: State, findings: Findings, length: int, cubes: Cubes, front: int, group: int
) -> None:
    """Tell all lanes where this one's gain lies, if it has one."""
    status = findings.status[0]
    if status.gain:
        place = prefix(findings.best, length, cubes.digit_bits)
        if state.totals[0].ties_listed:
            place = cubes.records[status.gain_cube].low
        # If two lanes write at once the later gain may stand, which only wastes some work.
        if group + place < atomic_load(state.signals, front):
            state.signals[front] = group + place


@inline
def _due(cube: Record, length: int, behind: int) -> bool:
    return bool((cube.core <= length) & (length <= cube.size) & (cube.high >= behind))


@inline
def _next_length(records: Records, length: int) -> int:
    """The greatest length below this one that a member has, or 0."""
    longest = 0
    for cube in records:
        longest = max(longest, min(cube.size, length - 1) * (cube.core < length))
        if longest == length - 1:
            break
    return longest
