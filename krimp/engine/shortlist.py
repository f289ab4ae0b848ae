"""A round of growth: price the pairs with the best estimates, and hand out the best that gain.

Each engine passes in its own way to count the pairs and to price a union.
"""

from collections.abc import Callable
from math import log2
from typing import Any

from krimp.base.arrays import NONE, Int64s, Record
from krimp.base.settings import MARGIN
from krimp.engine.estimates import Growth, claim, find_changed, rejection, release_claims, unclaimed
from krimp.engine.ledger import Ledger, Trial, span
from krimp.engine.signals import stopped
from krimp.jit.kernels import inline, routine

CountPairs = Callable[[Any, Any, Growth], None]
PriceUnion = Callable[[Any, Any, Record, int], float]

# A round compares one union for each so much work that counting took, so dear rounds do more.
WORK_PER_UNION = 500
# It inserts the better half of that number, and all that score this share of the best.
CLOSE_ENOUGH = 0.8
# Rare, long patterns take many rounds but few trials, so counting weighs less in the limit on work.
COUNTING_WEIGHT = 0.125
# What pricing a union takes besides covering rows.
PRICING_WORK = 4
# A key holds a score's logarithm, in steps this fine, above the pair's index.
STEPS = 1 << 20
INDEX = (1 << 32) - 1
PAUSED = NONE


@inline
def next_union(
    ledger: Ledger, trial: Trial, growth: Growth, count_pairs: CountPairs, price_union: PriceUnion
) -> int:
    """Put a union that shortens the table into `trial.itemset`, and return its length.

    Returns 0 if there is none or the work has run out, and PAUSED before a round that would start
    after `pause_work`.
    """
    current = growth.round[0]
    while trial.work[0] <= _last_work(growth) and not stopped(ledger.signals):
        if not current.shortlist:
            before = trial.work[0]
            if before > current.pause_work:
                return PAUSED
            find_changed(ledger, trial, growth)
            count_pairs(ledger, trial, growth)
            current.counting_work += trial.work[0] - before
            wanted = (trial.work[0] - before) // WORK_PER_UNION
            _shortlist(ledger, trial, growth, wanted, price_union)
            if not current.shortlist:
                break
        current.shortlist -= 1
        if growth.shortlist[current.shortlist] < current.bar:
            current.shortlist = 0
            continue
        # The insertions since the shortlist was made may have taken the union's rows.
        index = ~growth.shortlist[current.shortlist] & INDEX
        length = _price(ledger, trial, growth, index, price_union)
        if length and _key(ledger, growth, index) >= current.bar:
            current.support = growth.pairs[index].support
            return length
    return 0


@inline
def _last_work(growth: Growth) -> float:
    return float(growth.round[0].max_work + (1 - COUNTING_WEIGHT) * growth.round[0].counting_work)


@inline
def _shortlist(
    ledger: Ledger, trial: Trial, growth: Growth, wanted: int, price_union: PriceUnion
) -> None:
    """List the keys of unions that do gain, the best last, and set the bar that they must reach.

    Past the first few, pairs are skipped that compete for rows with those before them, or a long
    row would yield one usable union a round.
    """
    current, found = growth.round[0], 0
    for index in range(current.pairs):
        growth.heap[index] = _key(ledger, growth, index)
    _heapify(growth.heap[: current.pairs])
    release_claims(growth)
    # Half of the work that is left stays for inserting what is found.
    halfway = (trial.work[0] + _last_work(growth)) / 2
    for left in range(current.pairs, 0, -1):
        if (
            found == max(wanted, current.compared)
            or trial.work[0] > halfway
            or stopped(ledger.signals)
        ):
            break
        index = ~_pop(growth.heap[:left]) & INDEX
        pair = growth.pairs[index]
        if found < current.compared or unclaimed(growth, pair.first, pair.second, pair.joint):
            current.tried += 1
            if _price(ledger, trial, growth, index, price_union):
                claim(growth, pair)
                growth.shortlist[found] = _key(ledger, growth, index)
                found += 1
    _heapify(growth.shortlist[:found])
    for left in range(found, 0, -1):
        _pop(growth.shortlist[:left])
    current.shortlist = found
    if found:
        close = growth.shortlist[found - 1] + (int(STEPS * log2(CLOSE_ENOUGH)) << 32)
        current.bar = min(close, growth.shortlist[max(found - 1 - wanted // 2, 0)]) & ~INDEX


@routine
def _price(
    ledger: Ledger, trial: Trial, growth: Growth, index: int, price_union: PriceUnion
) -> int:
    """Set the pair's exact gain. Returns the length of its union, or 0 if that gains nothing."""
    pair = growth.pairs[index]
    a = ledger.element_items[span(ledger, pair.first)]
    b = ledger.element_items[span(ledger, pair.second)]
    i, length = 0, len(a) + len(b)
    for at in range(length):
        from_a = at - i == len(b) or (i < len(a) and a[i] < b[at - i])
        trial.itemset[at] = a[i] if from_a else b[at - i]
        i += from_a
    trial.work[0] += PRICING_WORK
    pair.gain = -price_union(ledger, trial, pair, length)
    if pair.gain > MARGIN:
        return length
    slot, key = rejection(growth, pair.first, pair.second, pair.joint)
    growth.rejected[slot] = key
    return 0


@inline
def _key(ledger: Ledger, growth: Growth, index: int) -> int:
    """Larger for a better score: the gain, divided by the joint rows to the power of the bias.

    It is rounded, so that the last digits of a platform's logarithms do not decide ties.
    """
    pair = growth.pairs[index]
    score = log2(pair.gain) - growth.round[0].bias * ledger.log2[pair.joint]
    return int(STEPS * score + 0.5) << 32 | ~index & INDEX


@routine
def _heapify(heap: Int64s) -> None:
    for at in range(len(heap) // 2 - 1, -1, -1):
        _sift_down(heap, at, heap[at])


@routine
def _pop(heap: Int64s) -> int:
    """Move the largest key to the end, where it is no longer part of the heap, and return it."""
    end = len(heap) - 1
    last, heap[end] = heap[end], heap[0]
    if end:
        _sift_down(heap[:end], 0, last)
    return int(heap[end])


@inline
def _sift_down(heap: Int64s, at: int, key: int) -> None:
    while at < len(heap) // 2:
        left, right = 2 * at + 1, min(2 * at + 2, len(heap) - 1)
        child = left if heap[left] > heap[right] else right
        if heap[child] < key:
            break
        heap[at], at = heap[child], child
    heap[at] = key
