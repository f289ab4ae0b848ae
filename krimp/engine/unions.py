"""Drive the kernels in `pairs`: offer the unions worth inserting, a round at a time."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from krimp.arrays import Int32s
from krimp.engine.engine import Engine
from krimp.engine.pairs import PAIR, SHORTLIST, Uses, estimate_pairs, price_pairs
from krimp.engine.state import Records
from krimp.settings import MARGIN

MAX_PAIRS = 1 << 20
REJECTIONS = 1 << 16
# A round takes the unions that score at least this share of its best.
CLOSE_ENOUGH = 0.8
# Where pairs are many, as in sparse data, rounds are expensive and must do more: they compare a
# union for every so many pairs, and take half of those at least.
PAIRS_PER_PLACE = 2_000


class Unions:
    def __init__(self, engine: Engine) -> None:
        self.tried = 0
        self._engine, self._places = engine, 0
        size = len(engine.state.rows.items) + len(engine.state.blocks)
        self._uses = Uses(
            np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int64)
        )
        self._pairs = np.empty(MAX_PAIRS, PAIR)
        self._rejected = np.zeros(REJECTIONS, np.int64)

    def forget_rejections(self) -> None:
        self._rejected[:] = 0

    def gains(self, bias: float) -> Iterator[tuple[Int32s, int]]:
        """Unions that shorten the table as it is by then, with their supports, until none does.

        The best score goes first: the gain, divided by the rows that use both parts to the power
        of `bias`.
        """
        while len(shortlist := self._shortlist(bias)):
            scores = _scores(shortlist, bias)
            bar = min(CLOSE_ENOUGH * scores[0], scores[: self._places // 2 + 1][-1])
            for i in range(np.count_nonzero(scores >= bar)):
                pair = shortlist[i : i + 1]
                if not self._price(pair, 1):
                    return
                gain, first, second, _, support = pair[0].item()
                if gain > MARGIN and _scores(pair, bias)[0] >= bar:
                    lengths = self._engine.state.elements["length"]
                    union = self._engine.scratches[0].itemset[: lengths[first] + lengths[second]]
                    yield union, support

    def _shortlist(self, bias: float) -> Records:
        """Of the pairs with the best estimates, those that do gain, best first."""
        state, scratch = self._engine.state, self._engine.scratches[0]
        count, estimated = estimate_pairs(state, scratch, self._uses, self._rejected, self._pairs)
        self._places = estimated // PAIRS_PER_PLACE
        pairs = _best_first(self._pairs[:count], bias)
        pairs = pairs[: self._price(pairs, max(SHORTLIST, self._places))]
        self.tried += int(np.count_nonzero(pairs["support"]))
        return _best_first(pairs[pairs["gain"] > MARGIN], bias)

    def _price(self, pairs: Records, wanted: int) -> int:
        engine = self._engine
        return price_pairs(engine.state, engine.scratches[0], self._rejected, pairs, wanted)


def _scores(pairs: Records, bias: float) -> NDArray[np.float32]:
    # Rounded, so that the last digits of a platform's logarithms do not decide ties.
    scores: NDArray[np.float32] = (pairs["gain"] / pairs["together"] ** bias).astype(np.float32)
    return scores


def _best_first(pairs: Records, bias: float) -> Records:
    return pairs.take(np.argsort(-_scores(pairs, bias), kind="stable"))
