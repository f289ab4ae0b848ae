"""Slim's candidates: unions of two elements that rows use together."""

from math import log2
from typing import NamedTuple

import numpy as np

from krimp.arrays import Int32s, Int64s
from krimp.engine.find import find_rows
from krimp.engine.jit import inline, kernel
from krimp.engine.machine import lowest_bit
from krimp.engine.price import growth, price_rows
from krimp.engine.state import NONE, WORD, Change, Records, Scratch, State, span, stopped
from krimp.engine.support import support
from krimp.settings import MARGIN

# `support` is 0 until the union has been priced, and `gain` an estimate until then.
PAIR = np.dtype(
    [("gain", "f8"), ("first", "i4"), ("second", "i4"), ("together", "i4"), ("support", "i8")]
)
# How many gaining unions a round compares, at least.
SHORTLIST = 32
# Counting this many uses takes about as long as covering a row.
STEPS_PER_ROW = 12


class Uses(NamedTuple):
    """All covers end to end, each closed by NONE, with each element's uses chained."""

    elements: Int32s
    weights: Int32s
    previous: Int64s
    """Where the same element was used before, or NONE."""


@kernel
def estimate_pairs(
    state: State, scratch: Scratch, uses: Uses, rejected: Int64s, pairs: Records
) -> tuple[int, int]:
    """Fill `pairs` with those that promise a gain; return their number, and that of all pairs."""
    last = scratch.fitting
    steps = _chain_uses(state, uses, last)
    usage, count, estimated = state.totals[0].usage, 0, 0
    log_usage, log_one_less = log2(usage), log2(max(usage - 1, 1))
    for first in range(state.totals[0].elements):
        if stopped(state.signals):
            break
        partners, use = 0, last[first]
        while use != NONE:
            at = use + 1
            while uses.elements[at] != NONE:
                second = np.uint32(uses.elements[at])
                scratch.touched[partners] = second
                partners += scratch.tally[second] == 0
                scratch.tally[second] += uses.weights[use]
                at += 1
            steps += at - use
            use = uses.previous[use]
        estimated += partners
        for partner in scratch.touched[:partners]:
            together, scratch.tally[partner] = scratch.tally[partner], 0
            if len(state.written):
                gain = _evidence_estimate(state, first, partner, together)
            else:
                log_after = log_one_less if together == 1 else log2(usage - together)
                gain = _estimate(state, first, partner, together, log_usage, log_after)
            if gain > MARGIN and count < len(pairs):
                slot, key = _rejection(rejected, first, partner, together)
                pair = pairs[count]
                pair.first, pair.second, pair.together = first, partner, together
                pair.gain, pair.support = gain, 0
                count += rejected[slot] != key
    scratch.work[0] += steps // STEPS_PER_ROW + count
    return count, estimated


@kernel
def price_pairs(
    state: State, scratch: Scratch, rejected: Int64s, pairs: Records, wanted: int
) -> int:
    """Set exact gains until `wanted` are positive, and return how many pairs that took.

    The last union stays in `scratch.itemset`. Past the SHORTLIST, pairs are skipped that compete
    for rows with those before them, or a long row would yield one usable union a round.
    """
    claimed, found = scratch.suspects, 0
    if wanted > SHORTLIST:
        claimed[:] = 0
    for i in range(len(pairs)):
        if found == wanted or stopped(state.signals):
            return i
        pair = pairs[i]
        if found >= SHORTLIST and (
            claimed[pair.first] + pair.together > state.elements[pair.first].usage
            or claimed[pair.second] + pair.together > state.elements[pair.second].usage
        ):
            pair.gain = 0.0
            continue
        union = scratch.itemset[: _unite(state, scratch, pair.first, pair.second)]
        pair.support = pair.support or support(state, scratch, union)
        # The union may go ahead of elements of its own length, so their items count as free.
        takers = find_rows(state, scratch, union, len(union) + 1)
        change = Change(len(union), pair.support, NONE)
        pair.gain = -price_rows(state, scratch, change, takers)
        if pair.gain > MARGIN:
            found += 1
            claimed[pair.first] += pair.together
            claimed[pair.second] += pair.together
        else:
            slot, key = _rejection(rejected, pair.first, pair.second, pair.together)
            rejected[slot] = key
    return len(pairs)


@inline
def _rejection(rejected: Int64s, first: int, second: int, together: int) -> tuple[int, int]:
    """Where and how to note that a pair failed. It is tried again once its rows change."""
    key = (first << 42 ^ second << 21 ^ together) * 0x2545F4914F6CDD1D
    return key >> 40 & len(rejected) - 1, key


@inline
def _unite(state: State, scratch: Scratch, first: int, second: int) -> int:
    a, b = state.element_items[span(state, first)], state.element_items[span(state, second)]
    i = 0
    for at in range(len(a) + len(b)):
        from_a = at - i == len(b) or (i < len(a) and a[i] < b[at - i])
        scratch.itemset[at] = a[i] if from_a else b[at - i]
        i += from_a
    return len(a) + len(b)


@inline
def _chain_uses(state: State, uses: Uses, last: Int64s) -> int:
    for element in range(state.totals[0].elements):
        last[element] = NONE
    count = 0
    for row in range(len(state.blocks)):
        block, first = state.blocks[row], count
        for i in range(block.taken):
            uses.elements[count] = state.arena[block.start + block.words + i * (block.words + 1)]
            count += 1
        for w in range(block.words):
            left, start = np.int64(state.arena[block.start + w]), state.rows.starts[row] + WORD * w
            while left:
                uses.elements[count] = state.rows.items[start + lowest_bit(left)]
                count += 1
                left &= left - 1
        for use in range(first, count - 1):
            uses.weights[use] = state.rows.weights[row]
            uses.previous[use], last[uses.elements[use]] = last[uses.elements[use]], use
        uses.elements[count] = NONE
        count += 1
    return count


@inline
def _estimate(
    state: State, first: int, second: int, together: int, log_before: float, log_after: float
) -> float:
    """The gain if the union took just the rows that use both elements, and nothing else changed.

    The logarithms are those of the sum of all usages.
    """
    totals, logs = state.totals[0], state.log2
    data, table, used = together * logs[together], logs[together], totals.used + 1
    for element in (state.elements[first], state.elements[second]):
        before, after = element.usage, element.usage - together
        data += after * logs[after] - before * logs[before]
        table += logs[after] - logs[before] - (element.standard if after else 0.0)
        used -= not after
    data += totals.usage * log_before - (totals.usage - together) * log_after
    table += totals.used * log_before - used * log_after
    return float(data + totals.table_weight * table)


@inline
def _evidence_estimate(state: State, first: int, second: int, together: int) -> float:
    """The same under the evidence code, where the later of the two columns gets skipped."""
    a, b = state.elements[first], state.elements[second]
    written = state.written[max(a.column, b.column)]
    gain = growth(state, 0, together) - growth(state, written, written - together)
    for element in (a, b):
        gain += growth(state, element.usage, element.usage - together)
        if element.length > 1 and element.usage == together:
            gain += state.log2[-1] + element.standard
    return float(gain - state.log2[-1] - a.standard - b.standard)
