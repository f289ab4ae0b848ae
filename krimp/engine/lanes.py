"""The threads of one search, and the signals that they share."""

import weakref
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, Generic, TypeVar

import numpy as np

from krimp.base.threads import cores
from krimp.engine.signals import SIGNALS, STOP
from krimp.jit.waiting import waiting

Result = TypeVar("Result")

MAX_THREADS = 8


class Task(Generic[Result]):
    """Work for another thread. A future would cost more than the thousands of brief ones do."""

    def __init__(self, work: Callable[[], Result]) -> None:
        self.done = False
        self._work, self._watch = work, waiting.watch
        self._error: BaseException | None = None
        self._running = Lock()
        self._running.acquire()

    def run(self) -> None:
        before, waiting.watch = waiting.watch, self._watch
        try:
            self._result = self._work()
        except BaseException as error:
            self._error = error
        waiting.watch, self.done = before, True
        self._running.release()

    def wait(self, seconds: float = -1) -> None:
        if not self.done:
            self._running.acquire(timeout=seconds)

    def result(self) -> Result:
        self.wait()
        if self._error:
            raise self._error
        return self._result


class Lanes:
    def __init__(self, threads: int | None = None) -> None:
        self.threads = min(threads if threads and threads > 0 else cores(), MAX_THREADS)
        self.signals = np.zeros(SIGNALS, np.int64)
        self.found = False
        """Whether the search has accepted a pattern, and so has something to lose."""
        self._tasks: SimpleQueue[Task[Any] | None] = SimpleQueue()
        self._helpers = 0
        self.dismiss = weakref.finalize(self, self._tasks.put, None)
        """Let the threads end."""

    def stop(self) -> None:
        self.signals[STOP] = 1

    def stopped(self) -> bool:
        """Whether the search must end now."""
        return bool(self.signals[STOP])

    def on_lanes(self, work: Callable[[int], Result], lanes: int) -> list[Result]:
        """`work(lane)` for each lane, all at once."""
        if lanes == 1:
            return [work(0)]

        def guarded(lane: int) -> Result:
            try:
                return work(lane)
            except BaseException:
                self.stop()
                raise

        while self._helpers < min(lanes - 1, self.threads):
            self._helpers += 1
            Thread(target=_serve, args=[self._tasks], name="krimp", daemon=True).start()
        others = [Task(partial(guarded, lane)) for lane in range(1, lanes)]
        for task in others:
            self._tasks.put(task)
        try:
            return [guarded(0), *(task.result() for task in others)]
        finally:
            for task in others:
                task.wait()


def _serve(tasks: SimpleQueue[Task[Any] | None]) -> None:
    while task := tasks.get():
        task.run()
        del task  # It refers to the lanes, which would then never be let go.
    tasks.put(None)
