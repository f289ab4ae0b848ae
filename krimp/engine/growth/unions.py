"""Grow an engine's table by unions of its elements, for as long as that gains enough."""

from math import inf

import numpy as np

from krimp.base.arrays import NONE
from krimp.engine.estimates import PAIR, PART, ROUND, Growth
from krimp.engine.interface import Engine, extended
from krimp.engine.pair_counts import AHEAD
from krimp.engine.shortlist import PAUSED

MAX_PAIRS = 1 << 20
# A round compares this many unions at least. On few rows, more starts are worth more than that.
SHORTLIST, FEW_ROWS = 32, 2_000
REJECTIONS = 1 << 16
# More uses than this are indexed a few elements at a time.
MAX_INDEXED = 1 << 22
# Growth is reviewed after this much work, and then each time that its work has risen by a share.
REVIEW_WORK, REVIEW_SHARE = 500_000, 0.15
# It ends if since the last review it gained less than this share of the total and of all it saved,
STALLED = 0.002
# and less than this for each union. So a clear pattern is completed, however large the data.
MARGINAL_BITS = 128


class Unions:
    def __init__(self, engine: Engine, max_work: float = inf, max_patterns: float = inf) -> None:
        self._engine, self._standard_bits = engine, engine.objective()
        self._max_patterns = max_patterns
        # The bit engine lists a row once for each power of two in its weight.
        copies = np.bitwise_count(engine.rows.weights).astype(np.int64)
        rows, uses = int(copies.sum()), int(np.diff(engine.rows.starts) @ copies)
        self._growth = Growth(
            round=np.zeros(1, ROUND),
            parts=np.zeros(0, PART),
            alive=np.empty(0, np.int32),
            used=np.empty(0, np.int32),
            joints=np.empty(0, np.int64),
            pairs=np.empty(MAX_PAIRS, PAIR),
            heap=np.empty(MAX_PAIRS, np.int64),
            shortlist=np.empty(MAX_PAIRS, np.int64),
            rejected=np.zeros(REJECTIONS, np.int64),
            covers=np.empty(uses + rows, np.int32),
            by_element=np.zeros((min(uses, max(MAX_INDEXED, rows)) + AHEAD, 2), np.int32),
        )
        self._round = self._growth.round[0]
        self._round["max_work"] = max_work
        self._round["compared"] = SHORTLIST if rows > FEW_ROWS else SHORTLIST // 2

    @property
    def tried(self) -> int:
        """How many unions have been priced."""
        return int(self._round["tried"])

    def crowded(self) -> bool:
        return self._engine.sizes().itemsets > self._max_patterns

    def forget(self) -> None:
        """Let the next round count all pairs anew, and try the rejected ones again."""
        self._growth.rejected[:] = 0
        self._growth.parts["counted"] = NONE

    def grow(self, bias: float, pruning: bool) -> None:
        """Insert the unions with the best scores, until none shortens the table by enough.

        A union's score is its gain, divided by its joint rows to the power of `bias`.
        """
        engine, current, start = self._engine, self._round, self._engine.work()
        current["bias"], current["shortlist"], current["pause_work"] = bias, 0, start + REVIEW_WORK
        reviewed = engine.objective(), engine.inserted()
        while not engine.stopped() and (length := engine.next_union(self._with_room(), pruning)):
            if length != PAUSED:
                engine.insert(engine.trial.itemset[:length], int(current["support"]), pruning)
            elif self._stalled(*reviewed) or self.crowded():
                return
            else:
                reviewed, work = (engine.objective(), engine.inserted()), engine.work()
                current["pause_work"] = work + max(REVIEW_WORK, REVIEW_SHARE * (work - start))

    def _stalled(self, bits_before: float, inserted_before: int) -> bool:
        bits, unions = self._engine.objective(), self._engine.inserted() - inserted_before
        share = STALLED * min(bits, self._standard_bits - bits)
        return bits_before - bits < min(share, MARGINAL_BITS * unions)

    def _with_room(self) -> Growth:
        """The memory, with a place for as many elements as the engine has one for."""
        room = len(self._engine.ledger.elements)
        if len(self._growth.parts) < room:
            self._growth = self._growth._replace(
                parts=extended(self._growth.parts, room),
                alive=extended(self._growth.alive, room),
                used=np.empty(room, np.int32),
                joints=np.empty(room, np.int64),
            )
        return self._growth
