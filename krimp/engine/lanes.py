"""The threads of one search, and the signals that they share."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from krimp.engine.state import SIGNALS, STOP

Result = TypeVar("Result")

MAX_THREADS = 8


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


class Lanes:
    def __init__(self, threads: int | None = None) -> None:
        self.threads = min(threads or _cores(), MAX_THREADS)
        self.signals = np.zeros(SIGNALS, np.int64)
        self.found = False
        """Whether the search has accepted a pattern, and so has something to lose."""
        self._pool = ThreadPoolExecutor(self.threads, "krimp", self._start_thread)

    def _start_thread(self) -> None:
        """Called on each thread before its first work."""

    def stop(self) -> None:
        self.signals[STOP] = 1

    def stopped(self) -> bool:
        """Whether the search must end now."""
        return bool(self.signals[STOP])

    def on_lanes(self, work: Callable[[int], Result], lanes: int) -> list[Result]:
        """`work(lane)` for each lane, all at once."""

        def guarded(lane: int) -> Result:
            try:
                return work(lane)
            except BaseException:
                self.stop()
                raise

        others = [self._pool.submit(guarded, lane) for lane in range(1, lanes)]
        return [guarded(0), *(other.result() for other in others)]
