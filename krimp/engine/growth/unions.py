"""Offer the unions worth inserting, a round at a time."""

from collections.abc import Iterator
from math import inf

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import Bools, Int32s, Int64s, Records
from krimp.base.settings import MARGIN
from krimp.engine.estimates import COUNTS, PAIR, SHORTLIST, Offers
from krimp.engine.interface import Engine, extended

MAX_PAIRS = 1 << 20
REJECTIONS = 1 << 16
# A round takes the unions that score at least this share of its best.
CLOSE_ENOUGH = 0.8
# Where pairs are many, as in sparse data, rounds are expensive and must do more: they compare a
# union for every so many pairs, and take half of those at least.
PAIRS_PER_PLACE = 2_000
# Rare, long patterns take many rounds but few trials, so counting weighs less in the limit on work.
COUNTING_WEIGHT = 0.125


class Unions:
    def __init__(
        self, engine: Engine, work_per_place: int | None = None, max_work: float = inf
    ) -> None:
        """With `work_per_place`, a round also does more as counting its pairs takes more work."""
        self.tried = 0
        self._engine, self._work_per_place, self._places = engine, work_per_place, 0
        self._max_work, self._counting = max_work, 0
        self._rejected = np.zeros(REJECTIONS, np.int64)
        self._offers = Offers(np.empty(MAX_PAIRS, PAIR), np.zeros(1, COUNTS), self._rejected)
        self._usages = np.empty(0, np.int64)

    def forget(self) -> None:
        """Let the next round count all pairs anew, and try the rejected ones again."""
        self._rejected[:] = 0
        self._usages = self._usages[:0]

    def gains(self, bias: float) -> Iterator[tuple[Int32s, int]]:
        """Unions that shorten the table as it is by then, with their supports, until none does or
        the work runs out.

        The best score goes first: the gain, divided by the rows that use both parts to the power
        of `bias`.
        """
        while self._engine.work() < self._last_work() and len(shortlist := self._shortlist(bias)):
            scores = _scores(shortlist, bias)
            bar = min(CLOSE_ENOUGH * scores[0], scores[: self._places // 2 + 1][-1])
            for i in range(np.count_nonzero(scores >= bar)):
                pair = shortlist[i : i + 1]
                if not self._engine.price_pairs(self._rejected, pair, 1, self._last_work()):
                    return
                gain, first, second, _, support = pair[0].item()
                if gain > MARGIN and _scores(pair, bias)[0] >= bar:
                    lengths = self._engine.ledger.elements["length"]
                    yield self._engine.trial.itemset[: lengths[first] + lengths[second]], support

    def _last_work(self) -> float:
        return self._max_work + (1 - COUNTING_WEIGHT) * self._counting

    def _shortlist(self, bias: float) -> Records:
        """Of the pairs with the best estimates, those that do gain, best first."""
        offered = self._offered()
        order = _best_first(offered, bias)
        pairs = offered.take(order)
        # Half of the work that is left stays for inserting what is found.
        halfway = (self._engine.work() + self._last_work()) / 2
        wanted = max(SHORTLIST, self._places)
        pairs = pairs[: self._engine.price_pairs(self._rejected, pairs, wanted, halfway)]
        priced = np.flatnonzero(pairs["support"])
        offered["gain"][order[priced]] = pairs["gain"][priced]
        self.tried += len(priced)
        pairs = pairs.compress(pairs["gain"] > MARGIN)
        return pairs.take(_best_first(pairs, bias))

    def _offered(self) -> Records:
        """The pairs that promise a gain. Those of unchanged elements stay from the last round."""
        pairs, counts, work = self._offers.pairs, self._offers.counts, self._engine.work()
        changed = self._changed()
        old = pairs[: counts[0]["offered"]]
        old = old.compress(
            (old["gain"] > MARGIN) & ~(changed[old["first"]] | changed[old["second"]])
        )
        pairs[: len(old)] = old
        offered, seen = self._estimate(changed, len(old), matching=False)
        if offered == MAX_PAIRS and self._engine.counts_evidence:
            offered, seen = self._estimate(changed, 0, matching=True)
            self._usages = self._usages[:0]  # Most pairs were left out.
        work = self._engine.work() - work
        self._counting += work
        self._places = (
            work // self._work_per_place if self._work_per_place else seen // PAIRS_PER_PLACE
        )
        return pairs[:offered]

    def _changed(self) -> Bools:
        usages = self._engine.ledger.elements["usage"].copy()
        before, self._usages = self._usages, usages
        if not (len(before) and self._engine.counts_changed_pairs):
            return np.ones(len(usages), bool)
        changed: Bools = usages != extended(before, len(usages))
        return changed

    def _estimate(self, changed: Bools, kept: int, matching: bool) -> tuple[int, int]:
        self._offers.counts[0] = kept, 0, matching
        if matching:
            self._engine.trial.suspects[:] = 0
        self._engine.estimate_pairs(self._offers, changed)
        offered, seen, _ = self._offers.counts[0].item()
        return offered, seen


def _scores(pairs: Records, bias: float) -> NDArray[np.float32]:
    # Rounded, so that the last digits of a platform's logarithms do not decide ties.
    scores: NDArray[np.float32] = (pairs["gain"] / pairs["joint"] ** bias).astype(np.float32)
    return scores


def _best_first(pairs: Records, bias: float) -> Int64s:
    """A stable order. The bits of a positive float sort as it does, and integers sort fastest."""
    keys = -_scores(pairs, bias).view(np.int32).astype(np.int64) << 32 | np.arange(len(pairs))
    keys.sort()
    return keys & 0xFFFFFFFF
