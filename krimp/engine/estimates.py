"""Candidates for growth: unions of two elements that rows use together."""

from collections.abc import Callable
from math import log2
from typing import Any, NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Int64s, Record, Records
from krimp.base.settings import MARGIN
from krimp.engine.evidence import evidence_estimate, fewest_joint_rows
from krimp.engine.ledger import Ledger, Trial, span
from krimp.engine.signals import stopped
from krimp.engine.talk import talk_estimate
from krimp.jit.kernels import inline, routine

# `support` is 0 until the union has been priced, and `gain` an estimate until then.
PAIR = np.dtype(
    [("gain", "f8"), ("first", "i4"), ("second", "i4"), ("joint", "i4"), ("support", "i8")]
)
# How many pairs are on offer and how many were seen. With `matching`, each element makes one offer.
COUNTS = np.dtype([("offered", "i8"), ("seen", "i8"), ("matching", "i8")])
# How many gaining unions a round compares, at least.
SHORTLIST = 32


class Offers(NamedTuple):
    pairs: Records
    counts: Records
    rejected: Int64s


@routine
def offer(ledger: Ledger, trial: Trial, offers: Offers, first: int, partners: int) -> bool:
    """Add the unions that promise a gain, given `trial.touched[:partners]` and their tallies.

    Returns whether to go on. Where nearly all pairs gain, each element would choose the same few
    partners. So when matching, it takes the best of those whose rows are not yet claimed.
    """
    counts, claimed = offers.counts[0], trial.suspects
    evidence, usage = len(ledger.written) > 0, ledger.totals[0].usage
    log_usage, log_one_less = log2(usage), log2(max(usage - 1, 1))
    fewest, whole = bounds(ledger, first)
    start, best = counts.offered, MARGIN
    for partner in trial.touched[:partners]:
        joint, trial.tally[partner] = trial.tally[partner], 0
        other = ledger.elements[partner]
        if joint < fewest and joint != whole and (other.length == 1 or joint < other.usage):
            continue
        if counts.matching and not _unclaimed(ledger, trial, first, partner, joint):
            continue
        if evidence:
            gain = evidence_estimate(ledger, first, partner, joint)
        else:
            log_after = log_one_less if joint == 1 else log2(usage - joint)
            gain = talk_estimate(ledger, first, partner, joint, log_usage, log_after)
        if gain > best and counts.offered < len(offers.pairs):
            slot, key = _rejection(offers.rejected, first, partner, joint)
            if offers.rejected[slot] != key:
                if counts.matching:
                    counts.offered, best = start, gain
                pair = offers.pairs[counts.offered]
                pair.first, pair.second, pair.joint = first, partner, joint
                pair.gain, pair.support = gain, 0
                counts.offered += 1
    counts.seen += partners
    if counts.matching and counts.offered > start:
        claimed[first] += offers.pairs[start].joint
        claimed[offers.pairs[start].second] += offers.pairs[start].joint
    return not (stopped(ledger.signals) or (evidence and counts.offered == len(offers.pairs)))


@inline
def bounds(ledger: Ledger, element: int) -> tuple[int, int]:
    """A union can gain in the larger of its parts' first numbers of rows or more, or in exactly
    the second number of either, which uses that pattern up and so saves its entry."""
    record = ledger.elements[element]
    fewest = fewest_joint_rows(ledger, element) if len(ledger.written) else 1
    return fewest, record.usage if record.length > 1 else NONE


@inline
def price_offers(
    ledger: Ledger,
    trial: Trial,
    rejected: Int64s,
    pairs: Records,
    wanted: int,
    max_work: float,
    price_union: Callable[[Any, Any, Record, int], float],
) -> int:
    """Set exact gains until `wanted` are positive, and return how many pairs that took.

    The last union stays in `trial.itemset`. Past the SHORTLIST, pairs are skipped that compete
    for rows with those before them, or a long row would yield one usable union a round.
    """
    claimed, found = trial.suspects, 0
    if wanted > SHORTLIST:
        claimed[:] = 0
    for i in range(len(pairs)):
        if found == wanted or trial.work[0] > max_work or stopped(ledger.signals):
            return i
        pair = pairs[i]
        if found >= SHORTLIST and not _unclaimed(
            ledger, trial, pair.first, pair.second, pair.joint
        ):
            pair.gain = 0.0
            continue
        pair.gain = -price_union(ledger, trial, pair, _unite(ledger, trial, pair))
        if pair.gain > MARGIN:
            found += 1
            claimed[pair.first] += pair.joint
            claimed[pair.second] += pair.joint
        else:
            slot, key = _rejection(rejected, pair.first, pair.second, pair.joint)
            rejected[slot] = key
    return len(pairs)


@inline
def _unclaimed(ledger: Ledger, trial: Trial, first: int, second: int, joint: int) -> bool:
    return bool(
        trial.suspects[first] + joint <= ledger.elements[first].usage
        and trial.suspects[second] + joint <= ledger.elements[second].usage
    )


@inline
def _rejection(rejected: Int64s, first: int, second: int, joint: int) -> tuple[int, int]:
    """Where and how to note that a pair failed. It is tried again once its rows change."""
    key = (first << 42 ^ second << 21 ^ joint) * 0x2545F4914F6CDD1D
    return key >> 40 & len(rejected) - 1, key


@inline
def _unite(ledger: Ledger, trial: Trial, pair: Record) -> int:
    a = ledger.element_items[span(ledger, pair.first)]
    b = ledger.element_items[span(ledger, pair.second)]
    i = 0
    for at in range(len(a) + len(b)):
        from_a = at - i == len(b) or (i < len(a) and a[i] < b[at - i])
        trial.itemset[at] = a[i] if from_a else b[at - i]
        i += from_a
    return len(a) + len(b)
