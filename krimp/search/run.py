"""Run a search so that it can be watched and stopped.

The work happens on other threads, in compiled code that polls a shared flag. The calling thread
stays in Python, where it sees Ctrl-C and the clock, and draws the progress.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread
from typing import TypeVar

from krimp.base.errors import KrimpError
from krimp.engine.lanes import Lanes, Task
from krimp.jit.waiting import waiting

Result = TypeVar("Result")

TICK_SECONDS = 0.1
QUIET_SECONDS = 1.0

clock = time.monotonic


class StoppedError(KrimpError):
    """The run was stopped before it had anything to hand over."""


class Run(Lanes):
    """The threads, the time limit and the progress line of one search."""

    def __init__(
        self,
        max_seconds: float | None = None,
        threads: int | None = None,
        progress: bool | None = None,
    ) -> None:
        super().__init__(threads)
        self.status: Callable[[], str] = lambda: "preparing"
        self._progress = sys.stderr is not None and (
            sys.stderr.isatty() if progress is None else progress
        )
        self.max_seconds = max_seconds
        self._started = clock()
        self._compiling_since: float | None = None
        self._compilations = 0
        self._abandoned = False

    def stopped(self) -> bool:
        """Whether the search must end now."""
        if self.max_seconds is not None and self._elapsed() >= self.max_seconds:
            self.stop()
        return super().stopped()

    def poll(self) -> None:
        """For work that has no result to offer until it is done."""
        if self.stopped():
            raise StoppedError("out of time while preparing the data; raise max-seconds")

    def watch(self, work: Callable[[], Result], keep_on_interrupt: bool = False) -> Result:
        """Do the work. The time limit and Ctrl-C make `stopped` true, and it must then return.

        Ctrl-C then raises KeyboardInterrupt, unless the result is to be kept. Even so it does if
        the work waits for the compiler with nothing to lose.
        """
        watched = Event()

        def once_watched() -> Result:
            watched.wait()  # For the loop below, the only place that is ready for Ctrl-C.
            waiting.watch = self._compiling
            return work()

        task = Task(once_watched)
        draw: Callable[[str], None] | None = None
        with ExitStack() as stack:
            Thread(target=task.run, name="krimp", daemon=True).start()
            # Whatever goes wrong here, end the work. The last is called first.
            for step in self.dismiss, task.wait, watched.set, self._abandon:
                stack.callback(step)
            while not task.done:
                try:
                    watched.set()
                    task.wait(TICK_SECONDS)
                    if not self.stopped() and self._progress and self._elapsed() > QUIET_SECONDS:
                        draw = draw or _progress_line(stack)
                        draw(self.status())
                except KeyboardInterrupt:
                    if not keep_on_interrupt:
                        raise
                    if self.found:
                        self.stop()
                    else:
                        self._abandon()
            return task.result()

    def _abandon(self) -> None:
        """Stop, and wait for no compiler."""
        self._abandoned = True
        self.stop()

    def _elapsed(self) -> float:
        """Seconds so far, without those spent compiling."""
        return (self._compiling_since or clock()) - self._started

    @contextmanager
    def _compiling(self) -> Iterator[Callable[[], None]]:
        """The clock stands still from the start of one compilation until none is under way."""
        self._compilations += 1
        self._compiling_since = self._compiling_since or clock()
        try:
            yield self._raise_if_abandoned
        finally:
            self._compilations -= 1
            if not self._compilations:
                self._started, self._compiling_since = clock() - self._elapsed(), None

    def _raise_if_abandoned(self) -> None:
        if self._abandoned:
            raise KeyboardInterrupt


def _progress_line(stack: ExitStack) -> Callable[[str], None]:
    from tqdm import tqdm

    line = tqdm(bar_format="{elapsed} {desc}", leave=False, dynamic_ncols=True)
    draw: Callable[[str], None] = stack.enter_context(line).set_description_str
    return draw
