"""One pass of the miner, on all threads. It can pause when memory is full, and go on later."""

from collections.abc import Iterator

import numpy as np

from krimp.base.arrays import NONE, Int32s, Int64s
from krimp.engine.distinct import DistinctRows
from krimp.engine.interface import extended
from krimp.engine.lanes import Lanes
from krimp.engine.mining.cubes import Cubes, in_order, new_cubes
from krimp.engine.mining.mine import CUBES_FULL, DONE, STACK_FULL, Window, mine, new_miner

# Memory for cubes is handed to the threads in pages. All pages together take about half a gigabyte.
PAGES = 44
PAGE_CUBES = 1 << 18
ITEMS_PER_CUBE = 16
FIRST_STACK = 1 << 20


class Mining:
    """Mines rows whose items are numbered by falling support, and names the items by `ranks`."""

    def __init__(
        self, rows: DistinctRows, frequent: int, ranks: Int32s, window: Window, run: Lanes
    ) -> None:
        self.done, self.capacity = False, PAGES * PAGE_CUBES
        self._rows, self._frequent, self._ranks = rows, frequent, ranks
        self._window, self._run = window, run
        self._miners = [new_miner(rows, FIRST_STACK) for _ in range(run.threads)]
        self._branches_taken = np.zeros(1, np.int64)

    def histogram(self) -> Int64s:
        """How many of the cubes so far have each number of free items."""
        histogram: Int64s = np.sum([miner.histogram for miner in self._miners], axis=0)
        return histogram

    def itemsets(self) -> int:
        return sum(cubes << free for free, cubes in enumerate(self.histogram().tolist()))

    def steps(self) -> int:
        return max(int(miner.bookmark["steps"][0]) for miner in self._miners)

    def fill(self) -> None:
        """Mine until the pass is done, the pages are full, or the window's steps are used up."""
        pages, page_cubes = max(PAGES, len(self._miners)), PAGE_CUBES if self._window.store else 1
        page_items = page_cubes * ITEMS_PER_CUBE + len(self._miners[0].core)
        last_rank = int(self._ranks[: self._frequent].max(initial=0))
        self._cubes = new_cubes(pages * page_cubes, pages * page_items, last_rank)
        self._stored = np.zeros(pages, np.int64)
        unused = iter(range(pages))
        done = self._run.on_lanes(lambda lane: self._fill_pages(lane, unused), len(self._miners))
        self.done = all(done) and not self._run.stopped()

    def take_cubes(self) -> Cubes:
        """The cubes of the last `fill`, in order."""
        cubes, pages = self._cubes, enumerate(self._stored.tolist())
        del self._cubes
        stored = np.concatenate([np.arange(n) + i * PAGE_CUBES for i, n in pages])
        return in_order(cubes, stored, self._window.high)

    def _fill_pages(self, lane: int, unused: Iterator[int]) -> bool:
        """Whether the lane ran out of work, and not out of pages or steps."""
        records, packed = (array.reshape(len(self._stored), -1) for array in self._cubes[:2])
        for page in unused:
            cubes = self._cubes._replace(records=records[page], packed=packed[page])
            bookmark = self._miners[lane].bookmark
            bookmark["cubes"] = bookmark["bytes"] = 0
            while (outcome := self._mine(lane, cubes)) == STACK_FULL:
                miner = self._miners[lane]
                stack = extended(miner.stack, 2 * len(miner.stack))
                self._miners[lane] = miner._replace(stack=stack)
            self._stored[page] = bookmark["cubes"][0]
            cubes.records["start"][: self._stored[page]] += page * len(cubes.packed)
            if outcome != CUBES_FULL:
                return outcome == DONE
        idle = self._miners[lane].bookmark["branch"][0] == NONE
        return bool(idle and self._branches_taken[0] >= self._frequent)

    def _mine(self, lane: int, cubes: Cubes) -> int:
        work = self._rows, self._frequent, self._branches_taken, self._ranks, self._window
        return mine(*work, self._miners[lane], cubes, self._run.signals)
