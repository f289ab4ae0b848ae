"""Cut each item's share over time into the constant stretches that write it in the fewest bits."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.answers.questions import saving
from krimp.base.arrays import Floats, Int64s

# A share may move with the length of the rows to this power before it counts as moving by itself.
# Rare items grow somewhat faster than the length, since a row holds a common one only once.
_LENGTH_POWER = 1.5


class Timeline(NamedTuple):
    """Arrays with time as their last axis."""

    hits: Floats
    """The rows that have the item."""
    expected: Floats
    """How many would have it if nothing changed."""
    trials: Floats
    """The rows that could have it."""


def dispersion(counts: Timeline) -> Floats:
    """For each item, how many times more its neighbouring periods differ than chance explains.

    The largest difference is left out, since it may be a step. What exceeds chance is doubled, as
    it is only an estimate, and too low a one would let noise through.
    """
    hits, expected, trials = (each[:, 1:] + each[:, :-1] for each in counts)
    later = counts.expected[:, 1:] / expected.clip(1e-9)
    variance = hits * later * (1 - later) * (1 - hits / trials.clip(1))
    squares = (counts.hits[:, 1:] - hits * later) ** 2
    ratios = np.where(variance > 1e-9, squares / variance.clip(1e-9), 1)
    mean = (ratios.sum(axis=1) - ratios.max(axis=1) + 1) / ratios.shape[1]
    return np.asarray(np.maximum(2 * mean - 1, 1))


def best_cuts(counts: Timeline, prices: Floats) -> Iterator[tuple[int, list[int]]]:
    """Each item with a cut that pays its price, and the periods at which its stretches start."""
    promising = np.flatnonzero(saving(*counts).sum(axis=1) > prices)
    sums = _running(np.array(counts)[:, promising])
    items, periods = np.arange(len(promising)), counts.hits.shape[1]
    # For the periods before each end: the most that cuts save, and where the last stretch starts.
    most, starts = np.zeros((len(items), periods + 1)), np.zeros((len(items), periods + 1), int)
    for end in range(1, periods + 1):
        totals = most[:, :end] + saving(*(sums[..., end, None] - sums[..., :end]))
        starts[:, end] = totals.argmax(axis=1)
        most[:, end] = totals[items, starts[:, end]] - prices[promising]
    for at in np.flatnonzero(starts[:, -1]):
        cuts = [periods]
        while cuts[0]:
            cuts.insert(0, int(starts[at, cuts[0]]))
        yield int(promising[at]), cuts[:-1]


def at_gaps(cuts: list[int], hits: Floats, edges: Int64s) -> list[int]:
    """The days at which the stretches start, and the end. `edges` are those of the periods.

    Where an item is absent from a stretch, but for its first and last period, the stretch becomes
    just the days of that absence. So an item that starts on a Friday is new from that Friday.
    """
    periods = [*cuts, len(edges) - 1]
    days, seen = edges[periods].tolist(), np.flatnonzero(np.concatenate([[1], hits, [1]])) - 1
    for at, (start, end) in enumerate(pairwise(periods)):
        if end - start > 3:
            start, end = start + (start > 0), end - (end < periods[-1])
        if not hits[edges[start] : edges[end]].any():
            next_seen = np.searchsorted(seen, edges[start])
            days[at : at + 2] = seen[next_seen - 1] + 1, seen[next_seen]
    return sorted(set(map(int, days)))


def paying(
    days: list[int], counts: Timeline, others: Floats, price: float
) -> tuple[list[int], Floats]:
    """The days whose cuts pay in plain shares, beyond what the rows' lengths explain; their bits.

    `others` counts the other items of the item's question on each day.
    """
    days, sums = list(days), _running(np.array([counts.hits, counts.trials, others]))
    while len(days) > 2:
        hits, trials, others = np.diff(sums[:, days])
        shares, lengths = hits / trials.clip(1), (others + 1) / trials.clip(1)
        moved, grown = np.sign(np.diff(shares)), (lengths[1:] / lengths[:-1]) ** _LENGTH_POWER
        allowed = np.where(np.sign(grown - 1) == moved, grown, 1)
        both = hits[1:] + hits[:-1]
        earlier = both * trials[:-1] / (trials[:-1] + trials[1:] * allowed).clip(1e-9)
        bits = saving(hits[:-1], earlier, trials[:-1]) + saving(
            hits[1:], both - earlier, trials[1:]
        )
        bits[np.sign(earlier - hits[:-1]) != moved] = 0
        if bits.min() > price:
            return days, bits
        del days[1 + int(bits.argmin())]
    return days, np.zeros(0)


def _running(values: Floats) -> Floats:
    """The sum of all values before each place along the last axis, and of all."""
    return np.concatenate([np.zeros((*values.shape[:-1], 1)), values.cumsum(axis=-1)], axis=-1)
