"""Candidates for growth: pairs of elements that rows use together, and what their union may gain.

The *joint* rows of a pair are those whose covers take both elements.
"""

from math import log2
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Int64s, Record, Records
from krimp.base.settings import MARGIN
from krimp.engine.evidence import evidence_estimate, fewest_joint_rows, stands_out
from krimp.engine.ledger import Ledger, Trial, counts_evidence
from krimp.engine.talk import talk_estimate
from krimp.jit.kernels import inline, routine

# `support` is 0 until the union has been priced, and `gain` an estimate until then.
PAIR = np.dtype(
    [("gain", "f8"), ("first", "i4"), ("second", "i4"), ("joint", "i4"), ("support", "i4")]
)
# What growth knows of an element: its usage when its pairs were last `counted`, whether that has
# `changed`, the `fewest` joint rows in which a union with it can gain, how many of its rows are
# `claimed` by the unions chosen so far, and the `end` of its part of `by_element`.
PART = np.dtype([(name, "i4") for name in ("counted", "changed", "fewest", "claimed", "end")])
ROUND = np.dtype(
    [
        *[(name, "i8") for name in ("alive", "used", "pairs", "shortlist")],  # The filled lengths.
        ("known", "i8"),  # Elements from this number on are new since the last round.
        ("changed", "i8"),  # How many of `used` have changed.
        ("matching", "i8"),
        ("compared", "i8"),  # How many unions that gain a round compares, at least.
        ("bar", "i8"),  # The least key of a union that this round inserts.
        ("support", "i8"),  # That of the union to insert next.
        ("tried", "i8"),
        ("counting_work", "i8"),
        *[(name, "f8") for name in ("bias", "pause_work", "max_work")],
    ]
)


class Growth(NamedTuple):
    """The memory of a growing search."""

    round: Records
    parts: Records
    alive: Int32s
    """The table's elements."""
    used: Int32s
    """Those that a union could gain with, the changed ones first."""
    joints: Int64s
    """Room for the joint rows of one element with each of its partners."""
    pairs: Records
    """The pairs that promise a gain."""
    heap: Int64s
    shortlist: Int64s
    rejected: Int64s
    covers: Int32s
    """Room for all covers end to end, each closed by minus its row's weight."""
    by_element: Int32s
    """For each use of an element, where it is in `covers` and the row's weight."""


@inline
def find_changed(ledger: Ledger, trial: Trial, growth: Growth) -> None:
    """List the used elements, and keep the pairs of those whose usage is as it was counted."""
    current, least, count = growth.round[0], len(ledger.log2), 0
    for element in range(current.known, ledger.totals[0].elements):
        growth.alive[current.alive] = element
        current.alive += 1
    for element in growth.alive[: current.alive]:
        record, part = ledger.elements[element], growth.parts[element]
        part.changed = record.usage != part.counted or current.matching
        if part.changed:
            part.counted = record.usage
            part.fewest = fewest_joint_rows(ledger, element) if counts_evidence(ledger) else 1
        if record.usage and record.length > 1:
            least = min(least, record.usage)
        growth.alive[count] = element
        count += ledger.keys[element] != 0
    current.known, current.alive = ledger.totals[0].elements, count
    current.used = current.changed = current.matching = kept = 0
    for element in growth.alive[:count]:
        part = growth.parts[element]
        if part.counted >= max(min(least, part.fewest), 1):
            growth.used[current.used] = element
            if part.changed:
                growth.used[current.used] = growth.used[current.changed]
                growth.used[current.changed] = element
                current.changed += 1
            current.used += 1
    for i in range(current.pairs):
        growth.pairs[kept] = pair = growth.pairs[i]
        changed = growth.parts[pair.first].changed | growth.parts[pair.second].changed
        kept += (pair.gain > MARGIN) & (changed == 0)
    current.pairs = kept
    trial.work[0] += (count + kept) // 8


@routine
def estimate(ledger: Ledger, trial: Trial, growth: Growth, first: int, partners: Int32s) -> None:
    """Add the element's pairs that promise a gain. Their joint rows are in `growth.joints`.

    Where nearly all pairs gain, each element would choose the same few partners. So once the list
    is half full, the round turns to *matching*: an element adds only its best unclaimed pair.
    """
    current, own = growth.round[0], growth.parts[first]
    evidence, total = counts_evidence(ledger), ledger.totals[0].usage
    if not current.matching and 2 * current.pairs >= len(growth.pairs):
        current.matching = 1
        release_claims(growth)
    start, best, log_total, estimates = current.pairs, MARGIN, log2(total), 0
    usage, fewest, rows = own.counted, own.fewest, len(ledger.log2) - 1
    for i in range(len(partners)):
        second, joint = partners[i], growth.joints[i]
        other = growth.parts[second]
        # Fewer rows can gain only by using a pattern up, which saves its entry.
        enough = (joint >= max(fewest, other.fewest)) | (joint == min(usage, other.counted))
        promising = stands_out(joint, usage, other.counted, rows) | (not evidence)
        if not (enough & promising & (joint > 0)):  # One branch, since it is hard to predict.
            continue
        if current.matching and not unclaimed(growth, first, second, joint):
            continue
        estimates += 1
        if evidence:
            gain = evidence_estimate(ledger, first, second, joint)
        else:
            gain = talk_estimate(ledger, first, second, joint, log_total)
        if gain > best and current.pairs < len(growth.pairs):
            slot, key = rejection(growth, first, second, joint)
            if growth.rejected[slot] != key:
                if current.matching:
                    current.pairs, best = start, gain
                pair = growth.pairs[current.pairs]
                pair.first, pair.second, pair.joint = first, second, joint
                pair.gain, pair.support = gain, 0
                current.pairs += 1
    if current.matching and current.pairs > start:
        claim(growth, growth.pairs[start])
    trial.work[0] += len(partners) // 32 + estimates // 8 + current.pairs - start


@inline
def release_claims(growth: Growth) -> None:
    for element in growth.used[: growth.round[0].used]:
        growth.parts[element].claimed = 0


@inline
def claim(growth: Growth, pair: Record) -> None:
    growth.parts[pair.first].claimed += pair.joint
    growth.parts[pair.second].claimed += pair.joint


@inline
def unclaimed(growth: Growth, first: int, second: int, joint: int) -> bool:
    """Whether both elements have enough rows left for this union, beside those chosen before."""
    a, b = growth.parts[first], growth.parts[second]
    return bool(joint <= min(a.counted - a.claimed, b.counted - b.claimed))


@inline
def rejection(growth: Growth, first: int, second: int, joint: int) -> tuple[int, int]:
    """Where and how to note that a pair failed. It is tried again once its joint rows change."""
    key = (min(first, second) << 42 ^ max(first, second) << 21 ^ joint) * 0x2545F4914F6CDD1D
    return key >> 40 & len(growth.rejected) - 1, key
