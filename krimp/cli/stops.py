"""Ctrl-C, a scheduler's SIGTERM and a closed terminal all stop a command in the same way."""

import signal
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import inf

# `timeout` sends its signal twice, and the second must not cut short what the first has begun.
ECHO_SECONDS = 1.0

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")


class Stops:
    def __init__(self) -> None:
        self.received = 0
        """The number of the signal, if one has come."""
        self._deaf_until = -inf

    @contextmanager
    def caught(self) -> Iterator[None]:
        """Let each raise KeyboardInterrupt, unless the caller has had it ignored, as nohup does."""
        self.received, self._deaf_until = 0, -inf
        with ExitStack() as stack:
            if threading.current_thread() is threading.main_thread():
                for number in [getattr(signal, name) for name in _NAMES if hasattr(signal, name)]:
                    if signal.getsignal(number) not in (signal.SIG_IGN, None):
                        stack.callback(signal.signal, number, signal.signal(number, self._receive))
            yield

    @contextmanager
    def deferred(self) -> Iterator[None]:
        """Only note a signal, for work that is brief and whose loss would be dear."""
        before, self._deaf_until = self._deaf_until, inf
        try:
            yield
        finally:
            self._deaf_until = before

    def _receive(self, number: int, _: object) -> None:
        self.received = number
        if time.monotonic() >= self._deaf_until:
            self._deaf_until = time.monotonic() + ECHO_SECONDS
            raise KeyboardInterrupt


stops = Stops()
