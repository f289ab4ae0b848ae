"""Who is to know when a thread waits for the compiler."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from threading import local

# Entered for each wait. What it gives is called every so often, and ends the wait by raising.
Watch = Callable[[], AbstractContextManager[Callable[[], None]]]


class _Waiting(local):
    def __init__(self) -> None:
        self.watch: Watch = lambda: nullcontext(lambda: None)


waiting = _Waiting()
