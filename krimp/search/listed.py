"""Candidates that the user lists: recounted, deduplicated and sorted."""

from collections.abc import Iterator, Sequence

import numpy as np

from krimp.data.database import Database
from krimp.engine.distinct import merge_equal, picked
from krimp.engine.mining.cubes import Cubes, in_order, listed_cubes
from krimp.engine.mining.selection import Selection
from krimp.engine.rows.support import count_supports
from krimp.search.order import as_ranks
from krimp.search.run import Run


class ListedSets:
    """The distinct itemsets of a list that have at least the min-support."""

    def __init__(
        self,
        itemsets: Database,
        labels: Sequence[str],
        min_support: int,
        selection: Selection,
        run: Run,
    ) -> None:
        self.count = 0
        self.complete = False
        self._itemsets, self._labels, self._min_support = itemsets, labels, min_support
        self._selection, self._run = selection, run

    def windows(self) -> Iterator[Cubes]:
        starts, items = as_ranks(self._itemsets, self._labels)
        known = np.flatnonzero(np.diff(starts) == np.diff(self._itemsets.starts))
        starts, items, _, places = merge_equal(*picked(starts, items, known))
        supports = np.zeros(len(starts) - 1, np.int64)
        engines = self._selection.engines
        bounds = np.linspace(0, len(supports), len(engines()) + 1).astype(int)

        def count_lane(lane: int) -> None:
            engine, (first, end) = engines()[lane], bounds[lane : lane + 2]
            count_supports(engine.state, engine.trial, starts[first:], items, supports[first:end])

        self._run.on_lanes(count_lane, len(engines()))
        if self._run.stopped():
            return
        frequent = supports >= self._min_support
        self.count = int(np.count_nonzero(frequent))
        keep = np.flatnonzero(frequent & (np.diff(starts) > 1))
        ties = places if engines()[0].ties_listed else None
        yield in_order(
            listed_cubes(starts, items, supports, ties), keep, int(supports.max(initial=0))
        )
        self.complete = True
