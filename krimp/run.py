"""Run a search so that it can be watched and stopped.

The work happens on other threads, in compiled code that polls a shared flag. The calling thread
stays in Python, where it sees Ctrl-C and the clock, and draws the progress.
"""

import os
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from threading import Event
from typing import TypeVar

import numpy as np

from krimp.engine.jit import CACHE, watch_compiler
from krimp.engine.state import SIGNALS, STOP

Result = TypeVar("Result")

TICK_SECONDS = 0.1
QUIET_SECONDS = 1.0
MAX_THREADS = 8

clock = time.monotonic


def _cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return cores or 1


class Run:
    """The threads, the time limit and the progress line of one search."""

    def __init__(
        self,
        max_seconds: float | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.threads = min(threads or _cores(), MAX_THREADS)
        self.signals = np.zeros(SIGNALS, np.int64)
        self.status: Callable[[], str] = lambda: "preparing"
        self._progress = sys.stderr is not None and (
            sys.stderr.isatty() if progress is None else progress
        )
        self._max_seconds = max_seconds
        self._started = clock()
        self._compiling_since: float | None = None
        self._announced = False
        self._pool = ThreadPoolExecutor(self.threads, "krimp")

    def stopped(self) -> bool:
        """Whether the search must end now."""
        if self._max_seconds is not None and self._elapsed() >= self._max_seconds:
            self.signals[STOP] = 1
        return bool(self.signals[STOP])

    def on_lanes(self, work: Callable[[int], Result], lanes: int) -> list[Result]:
        """`work(lane)` for each lane, all at once."""

        def guarded(lane: int) -> Result:
            try:
                return work(lane)
            except BaseException:
                self.signals[STOP] = 1
                raise

        others = [self._pool.submit(guarded, lane) for lane in range(1, lanes)]
        return [guarded(0), *(other.result() for other in others)]

    def watch(self, work: Callable[[], Result], keep_on_interrupt: bool = False) -> Result:
        """Do the work. The time limit and Ctrl-C make `stopped` true, and it must then return."""
        with watch_compiler(self._on_compile, self._on_compiled), self._pool, ExitStack() as stack:
            stack.callback(self.signals.__setitem__, STOP, 1)  # Whatever goes wrong here, end it.
            draw: Callable[[str], None] | None = None
            # The work waits for the loop below, the only place that is ready for Ctrl-C.
            watched = Event()
            stack.callback(watched.set)
            future = self._pool.submit(lambda: (watched.wait(), work())[1])
            while not future.done():
                try:
                    watched.set()
                    wait([future], TICK_SECONDS)
                    if not self.stopped() and self._progress and self._elapsed() > QUIET_SECONDS:
                        draw = draw or _progress_line(stack)
                        draw(self.status())
                except KeyboardInterrupt:
                    if not keep_on_interrupt:
                        raise
                    self.signals[STOP] = 1
            return future.result()

    def _elapsed(self) -> float:
        """Seconds so far, without those spent compiling."""
        return (self._compiling_since or clock()) - self._started

    def _on_compile(self) -> None:
        self._compiling_since = clock()
        if not self._announced:
            self._announced = True
            why = "later runs reuse it" if CACHE else "set NUMBA_CACHE_DIR to a folder to keep it"
            print(f"krimp: compiling the engine for this task; {why}", file=sys.stderr, flush=True)

    def _on_compiled(self) -> None:
        self._started = clock() - self._elapsed()
        self._compiling_since = None


def _progress_line(stack: ExitStack) -> Callable[[str], None]:
    from tqdm import tqdm

    line = tqdm(bar_format="{elapsed} {desc}", leave=False, dynamic_ncols=True)
    draw: Callable[[str], None] = stack.enter_context(line).set_description_str
    return draw
