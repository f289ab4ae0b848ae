"""Count the rows that use each pair of elements, from a list of all covers."""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from krimp.base.arrays import Bools, Int32s, Int64s
from krimp.engine.estimates import Offers, offer
from krimp.engine.ledger import Ledger, Trial
from krimp.jit.instructions import prefetch
from krimp.jit.kernels import inline

# Counting this many uses takes about as long as covering a row.
STEPS_PER_ROW = 12
# More uses than this are indexed a few elements at a time.
MAX_INDEXED = 1 << 22
AHEAD = 12


class Uses(NamedTuple):
    covers: Int32s
    """All covers end to end, each closed by minus its row's weight."""
    by_element: Int32s
    """For each use, where it is in `covers` and the row's weight."""
    ends: Int64s
    """By element, where its part of `by_element` ends."""


def new_uses(occurrences: int, rows: int, elements: int) -> Uses:
    indexed = min(occurrences, max(MAX_INDEXED, rows))
    covers = np.empty(occurrences + rows, np.int32)
    return Uses(covers, np.zeros((indexed + AHEAD, 2), np.int32), np.empty(elements, np.int64))


@inline
def offer_listed(
    ledger: Ledger, trial: Trial, offers: Offers, uses: Uses, size: int, changed: Bools
) -> None:
    """Offer each changed element with those that follow it in `uses.covers[:size]`."""
    covers, ends, elements = uses.covers[:size], uses.ends, ledger.totals[0].elements
    ends[:elements] = 0
    for at in range(size - 1):
        if covers[at] >= 0:
            ends[uint32(covers[at])] += (covers[at + 1] >= 0) & changed[uint32(covers[at])]
    low, steps, going, kept = 0, size, True, offers.counts[0].offered
    while going and low < elements:
        high, start = _index(uses, covers, changed, low, elements), 0
        for first in range(low, high):
            partners = 0
            for use in range(start, ends[first]):
                prefetch(uses.covers, uses.by_element[use + AHEAD, 0])
                at, weight = uses.by_element[use, 0] + 1, uses.by_element[use, 1]
                steps -= at - 1
                while covers[uint32(at)] >= 0:
                    second = uint32(covers[uint32(at)])
                    trial.touched[uint32(partners)] = second
                    partners += trial.tally[second] == 0
                    trial.tally[second] += weight
                    at += 1
                steps += at
            start = ends[first]
            if partners and not offer(ledger, trial, offers, first, partners):
                going = False
                break
        low = high
    trial.work[0] += steps // STEPS_PER_ROW + offers.counts[0].offered - kept


@inline
def _index(uses: Uses, covers: Int32s, changed: Bools, low: int, elements: int) -> int:
    """Index as many elements from `low` on as fit, turning their counts into ends."""
    high, start = low, 0
    while high < elements and start + uses.ends[high] <= len(uses.by_element) - AHEAD:
        start, uses.ends[high] = start + uses.ends[high], start
        high += 1
    weight = 0
    for at in range(len(covers) - 1, -1, -1):
        element = covers[at]
        if element < 0:
            weight = -element
        elif changed[uint32(element)] and low <= element < high and covers[at + 1] >= 0:
            use = uses.ends[element]
            uses.by_element[use, 0], uses.by_element[use, 1] = at, weight
            uses.ends[element] = use + 1
    return high
