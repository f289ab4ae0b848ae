"""Count the rows that use each pair of elements, from a list of all covers."""

from krimp.base.arrays import Int32s
from krimp.engine.estimates import Growth, estimate
from krimp.engine.ledger import Ledger, Trial
from krimp.engine.signals import stopped
from krimp.jit.instructions import prefetch
from krimp.jit.kernels import inline

# Counting this many uses takes about as long as covering a row.
STEPS_PER_ROW = 12
# How many uses ahead the covers are fetched into the cache.
AHEAD = 12


@inline
def count_listed(ledger: Ledger, trial: Trial, growth: Growth, size: int) -> None:
    """Estimate each changed element's pairs with those that follow it in `growth.covers[:size]`.

    So within a cover, the changed elements must come first.
    """
    covers, parts, elements = growth.covers[:size], growth.parts, ledger.totals[0].elements
    for element in range(elements):
        parts[element].end = 0
    for at in range(size - 1):
        if covers[at] >= 0:
            part = parts[covers[at]]
            part.end += (covers[at + 1] >= 0) & part.changed
    high = start = 0
    trial.work[0] += size // STEPS_PER_ROW
    for first in range(elements):
        if first == high:
            high, start = _index(growth, covers, first, elements), 0
        if stopped(ledger.signals):
            break
        partners = steps = 0
        for use in range(start, parts[first].end):
            prefetch(covers, growth.by_element[use + AHEAD, 0])
            at, weight = growth.by_element[use, 0] + 1, growth.by_element[use, 1]
            steps -= at - 1
            while covers[at] >= 0:
                second = covers[at]
                trial.touched[partners] = second
                partners += trial.tally[second] == 0
                trial.tally[second] += weight
                at += 1
            steps += at
        start = parts[first].end
        for i in range(partners):
            second = trial.touched[i]
            growth.joints[i], trial.tally[second] = trial.tally[second], 0
        if partners:
            trial.work[0] += steps // STEPS_PER_ROW
            estimate(ledger, trial, growth, first, trial.touched[:partners])


@inline
def _index(growth: Growth, covers: Int32s, low: int, elements: int) -> int:
    """Index the uses of as many elements from `low` on as fit, turning their counts into ends."""
    high, start, parts = low, 0, growth.parts
    while high < elements and start + parts[high].end <= len(growth.by_element) - AHEAD:
        start, parts[high].end = start + parts[high].end, start
        high += 1
    weight = 0
    for at in range(len(covers) - 1, -1, -1):
        element = covers[at]
        if element < 0:
            weight = -element
        elif low <= element < high and parts[element].changed and covers[at + 1] >= 0:
            part = parts[element]
            growth.by_element[part.end, 0], growth.by_element[part.end, 1] = at, weight
            part.end += 1
    return high
