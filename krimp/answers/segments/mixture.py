"""The mixture of segments that writes the rows in the fewest bits.

A row is written as its segment, and then each of its items by that segment's shares within the
item's question. How many items a row has for a question is taken as given, so neither a blank nor
the length of a basket says anything about the segment.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln, xlogy

from krimp.answers.questions import Questions
from krimp.base.arrays import Floats

MOST_FOUND = 8
# What each segment costs for being there. It asks for odds of twenty to one against luck.
SEGMENT_BITS = np.log2(20)
# The search goes this many segments past the best count and back, which mends early bad splits.
_OVERSHOOT = 2
_STARTS = 3
_TRIAL_STEPS, _STEPS = 12, 60
# Fitting ends when a step moves less than this share of the rows to other segments.
_SETTLED = 1e-3
# The search runs on a sample with about this many items in all, but no fewer rows than this.
SAMPLE_ITEMS, SAMPLE_ROWS = 300_000, 2_000


class Mixture(NamedTuple):
    log_sizes: Floats
    """The logarithm of each segment's share of the rows."""
    log_shares: Floats
    """For each segment and item, the logarithm of the item's share within its question."""

    def log_chances(self, matrix: csr_array) -> Floats:
        """For each segment and row, the logarithm of the chance of both."""
        return np.ascontiguousarray((matrix @ self.log_shares.T + self.log_sizes).T)


@dataclass(order=True)
class Fit:
    unused: int
    """The segments that are no row's likeliest. They cost little, but nobody asks for them."""
    bits: float
    mixture: Mixture = field(compare=False)


class WeightedRows:
    """Distinct rows. Their `members` say, for each segment and row, how much of it is there."""

    def __init__(self, matrix: csr_array, weights: Floats, questions: Questions) -> None:
        self.matrix, self.weights, self.questions = matrix, weights, questions
        self.supports = matrix.T @ weights
        # Each segment starts with one made-up row per item. A column's values get one each, but
        # those of baskets go by the overall shares, which differ too much to be learned anew.
        usual = np.where(questions.is_value, 1, self.supports + 0.5)[:, None]
        self._prior = questions.totals(np.ones_like(usual)) * usual / questions.totals(usual)

    def reweighted(self, weights: Floats) -> "WeightedRows":
        kept = np.flatnonzero(weights)
        return WeightedRows(self.matrix[kept], weights[kept], self.questions)

    def members(self, mixture: Mixture) -> Floats:
        chances = mixture.log_chances(self.matrix)
        chances = np.exp(chances - chances.max(axis=0))
        return np.asarray(chances * (self.weights / chances.sum(axis=0)))

    def mixture(self, members: Floats) -> Mixture:
        counts, sizes = self.matrix.T @ members.T + self._prior, members.sum(axis=1) + 1
        shares = counts / self.questions.totals(counts)
        shares[self.supports == 0] = 1  # Or an unseen item would speak for the smallest segment.
        return Mixture(np.log(sizes / sizes.sum()), np.log(shares).T)

    def bits(self, members: Floats) -> float:
        """The length of an adaptive code, which pays for each share as it learns it.

        Where several segments could write a row, the choice among them gives bits back.
        """
        counts, questions = self.matrix.T @ members.T + self._prior, self.questions.matrix
        items = (gammaln(questions @ counts) - gammaln(questions @ self._prior)).sum()
        items -= (gammaln(counts) - gammaln(self._prior)).sum()
        sizes = members.sum(axis=1) + 1
        segments = gammaln(sizes.sum()) - gammaln(len(sizes)) - gammaln(sizes).sum()
        choice = xlogy(self.weights, self.weights).sum() - xlogy(members, members).sum()
        # With few rows the code has hardly begun to pay for its shares, so they pay in advance.
        each = SEGMENT_BITS + len(counts) / np.sqrt(self.weights.sum())
        return float((items + segments - choice) / np.log(2) + each * len(sizes))

    def fit(self, members: Floats, steps: int) -> Fit:
        """Expectation maximisation: shares from the members, and members from the shares."""
        for _ in range(steps):
            mixture, before = self.mixture(members), members
            members = self.members(mixture)
            if np.abs(members - before).sum() < 2 * _SETTLED * self.weights.sum():
                break
        unused = len(members) - np.count_nonzero(np.bincount(members.argmax(axis=0)))
        return Fit(int(unused), self.bits(members), mixture)


def best_mixture(rows: WeightedRows, count: int | None) -> Mixture:
    """With `count` segments, or else with as many as give the shortest code."""
    random = np.random.default_rng(0)
    share = max(SAMPLE_ITEMS / rows.matrix.nnz, SAMPLE_ROWS / len(rows.weights))
    sample = rows
    if share < 1:
        sample = rows.reweighted(random.binomial(rows.weights.astype(int), share).astype(float))
    fits = [sample.fit(sample.weights[None], 1)]
    while len(fits) < (count or len(min(fits[:MOST_FOUND]).mixture.log_sizes)) + _OVERSHOOT:
        fits.append(_with_one_more(sample, fits[-1].mixture, random))
    for size in reversed(range(count or 2, len(fits))):
        fits[size - 1] = min(fits[size - 1], _with_one_fewer(sample, fits[size].mixture))
    allowed = [fits[count - 1]] if count else fits[:MOST_FOUND]
    best = min(rows.fit(rows.members(fit.mixture), 1) for fit in allowed)
    return rows.fit(rows.members(best.mixture), _STEPS).mixture


def _with_one_more(rows: WeightedRows, mixture: Mixture, random: np.random.Generator) -> Fit:
    members = rows.members(mixture)
    splits = [_split(rows, own, random) for own in members]
    best = splits.index(min(splits))
    halves = rows.members(splits[best].mixture) * (members[best] / rows.weights)
    return rows.fit(np.vstack([np.delete(members, best, axis=0), halves]), _STEPS)


def _with_one_fewer(rows: WeightedRows, mixture: Mixture) -> Fit:
    every = range(len(mixture.log_sizes))
    fewer = (Mixture(*(np.delete(each, gone, axis=0) for each in mixture)) for gone in every)
    best = min(rows.fit(rows.members(each), 1) for each in fewer)
    return rows.fit(rows.members(best.mixture), _STEPS)


def _split(rows: WeightedRows, own: Floats, random: np.random.Generator) -> Fit:
    """A segment's halves, with the bits that they add. Each start parts it by one item."""
    belonging = own / rows.weights
    part = rows.reweighted(np.where(belonging >= belonging.max() / 10, own, 0))
    spread = part.supports * (1 - part.supports / part.weights.sum()).clip(0) + 1e-9
    fits = []
    for item in random.choice(len(spread), _STARTS, p=spread / spread.sum()):
        holders = part.matrix @ (np.arange(len(spread)) == item)
        fits.append(part.fit(np.array([holders, 1 - holders]) * part.weights, _TRIAL_STEPS))
    best = min(fits)
    return Fit(best.unused, best.bits - part.bits(part.weights[None]), best.mixture)
