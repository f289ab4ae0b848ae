"""Krimp's selection loop: find the next gain, insert it, prune, and go on.

A *lane* is a thread with an engine of its own, and scans its share of the cubes. The lanes then
*meet* to agree on the first of their gains, and each inserts that. Doing so side by side takes no
longer than doing it once, and no lane has to fetch rows that another core has just written.
"""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Int32s, Records
from krimp.base.settings import MARGIN
from krimp.engine.ledger import compare_itemsets
from krimp.engine.mining.cubes import Cubes
from krimp.engine.mining.scan import Scanner, scan
from krimp.engine.rows.changes import insert, prune
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import ARRIVALS, FRONTS, stopped
from krimp.jit.instructions import atomic_add, atomic_load
from krimp.jit.kernels import inline, kernel

# A lane's stages.
SCANNING, MEETING, INSERTING, DONE = range(4)
PROGRESS = np.dtype([("stage", "i8"), ("meetings", "i8"), ("gains_left", "i8")])
# A gain is written as these numbers and then its items, so that gains compare in Krimp's order.
# CUBE is 0 unless ties are listed. A lane without a gain has the end of the cubes as FIRST.
FIRST, END, NEGATIVE_LENGTH, CUBE, ITEMS = range(5)
NO_FRONT = 1 << 62
# A lane looks for the others this often, about a fifth of a millisecond, before it goes to sleep.
LOOKS = 500_000


class Lane(NamedTuple):
    progress: Records
    scanner: Scanner
    gains: Int32s
    """Each lane's gain, for even and for odd meetings, so that a quick lane overwrites none."""
    history: Records
    """By element, the table's totals after it was inserted."""


@kernel
def accept_gains(state: State, scratch: Scratch, lane: Lane, cubes: Cubes, pruning: bool) -> int:
    """Go on from the lane's stage, and return the stage at which it cannot.

    That is SCANNING when it has no gains left to accept, MEETING if the others are late, INSERTING
    if the engine needs more memory, and DONE at the end of the cubes or on a stop.
    If it starts with no gains left, the lanes only meet, and their gains can be read.
    """
    progress, scanner = lane.progress[0], lane.scanner
    position, gain = scanner.position[0], scanner.expansion.last_gain
    while True:
        if progress.stage == SCANNING:
            progress.meetings += 1
            _arrive(state, lane, cubes, scan(state, scratch, scanner, cubes, _front(lane)))
            progress.stage = MEETING
        if progress.stage == MEETING:
            met = _all_have_arrived(state, lane)
            if stopped(state.signals):  # A lane that was stopped may have missed a gain.
                return DONE
            if not met:
                return MEETING
            if not scanner.lane:
                state.signals[_front(lane)] = NO_FRONT
            if not (progress.gains_left and _go_to_first_gain(state, lane, cubes)):
                return DONE
            progress.stage = INSERTING
        support = cubes.records[position.first].support
        suspects = insert(state, scratch, gain[: position.length], support)
        if suspects == NONE:
            return INSERTING
        prune(state, scratch, suspects if pruning else 0, MARGIN)
        lane.history[state.totals[0].elements - 1] = state.totals[0]
        progress.stage, progress.gains_left = SCANNING, progress.gains_left - 1
        if not progress.gains_left:
            return SCANNING


@inline
def _front(lane: Lane) -> int:
    return int(FRONTS + lane.progress[0].meetings % 2)


@inline
def _arrive(state: State, lane: Lane, cubes: Cubes, has_gain: bool) -> None:
    position, findings = lane.scanner.position[0], lane.scanner.findings
    gain = lane.gains[lane.progress[0].meetings % 2, lane.scanner.lane]
    gain[FIRST] = position.first if has_gain else len(cubes.records)
    gain[END], gain[NEGATIVE_LENGTH] = position.end, -position.length if has_gain else 0
    gain[CUBE] = findings.status[0].gain_cube if state.totals[0].ties_listed else 0
    for i in range(-gain[NEGATIVE_LENGTH]):
        gain[ITEMS + i] = findings.best[i]
    atomic_add(state.signals, ARRIVALS, 1)


@inline
def _all_have_arrived(state: State, lane: Lane) -> bool:
    arrivals = lane.progress[0].meetings * lane.scanner.lanes
    for _ in range(LOOKS):  # noqa: SIM110  (Kernels have no generators.)
        if atomic_load(state.signals, ARRIVALS) >= arrivals:
            return True
    return False


@inline
def _go_to_first_gain(state: State, lane: Lane, cubes: Cubes) -> bool:
    """Put the position just behind the first of the lanes' gains. False if they have none."""
    gains, first = lane.gains[lane.progress[0].meetings % 2], 0
    for other in range(1, len(gains)):
        if compare_itemsets(gains[other], gains[first], ITEMS - gains[first, NEGATIVE_LENGTH]) < 0:
            first = other
    gain, position, listed = gains[first], lane.scanner.position[0], state.totals[0].ties_listed
    position.first, position.end, position.length = gain[FIRST], gain[END], -gain[NEGATIVE_LENGTH]
    position.cube, position.after = gain[CUBE] + 1 if listed else gain[FIRST], not listed
    for i in range(position.length):
        lane.scanner.expansion.last_gain[i] = gain[ITEMS + i]
    return bool(gain[FIRST] < len(cubes.records))
