"""The row engine: each row keeps its cover, and a change covers again the rows that it bears on."""

from copy import copy
from typing import Any, Self

import numpy as np

from krimp.base.arrays import NONE, Int32s
from krimp.engine.distinct import DistinctRows
from krimp.engine.estimates import Growth
from krimp.engine.interface import Engine, extended
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import Pricing
from krimp.engine.rows import pairs
from krimp.engine.rows.changes import insert, prune
from krimp.engine.rows.state import BY_ELEMENT, CHANGING, Scratch, State, new_scratch, new_state
from krimp.engine.rows.support import count_supports


class RowEngine(Engine):
    def __init__(self, rows: DistinctRows, pricing: Pricing, run: Lanes) -> None:
        super().__init__(rows, pricing, run)
        self.state = new_state(rows, pricing, run.signals)
        self._scratch = new_scratch(self.state)

    @property
    def ledger(self) -> State:
        return self.state

    @property
    def trial(self) -> Scratch:
        return self._scratch

    def next_union(self, growth: Growth, pruning: bool) -> int:
        return pairs.find_union(self.state, self.trial, growth)

    def support(self, items: Int32s) -> int:
        supports = np.zeros(1, np.int64)
        count_supports(self.state, self.trial, np.array([0, len(items)]), items, supports)
        return int(supports[0])

    def copy(self) -> Self:
        """An engine with the same table, which from now on changes on its own."""
        twin = copy(self)
        twin.state = self.state._replace(
            **{name: getattr(self.state, name).copy() for name in CHANGING}
        )
        twin._scratch = new_scratch(twin.state)
        return twin

    def make_room(self, length: int) -> None:
        """Enlarge what was too small to insert an itemset of this length."""
        larger = self._more_room(length)
        self.state = self.state._replace(**larger)
        if "elements" in larger:
            size = len(self.state.elements)
            longer: dict[str, Any] = {
                name: extended(getattr(self.state, name), size) for name in BY_ELEMENT
            }
            self.state = self.state._replace(**longer)
            self._scratch = new_scratch(self.state)._replace(work=self._scratch.work)

    def _insert(self, items: Int32s, support: int) -> int:
        while (suspects := insert(self.state, self.trial, items, support)) == NONE:
            self.make_room(len(items))
        return suspects

    def _prune_suspects(self, count: int, tolerance: float) -> None:
        prune(self.state, self.trial, count, tolerance)
