"""Array work on several threads, where there is enough of it to pay for them."""

import os
from collections.abc import Callable, Iterable
from typing import TypeVar

Part = TypeVar("Part")
Result = TypeVar("Result")

MANY_CELLS = 1 << 21
MOST_THREADS = 3


def cores() -> int:
    """How many cores this process may use, which under a scheduler is not all of the machine's."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return count or 1


def mapped(function: Callable[[Part], Result], parts: Iterable[Part], cells: int) -> list[Result]:
    """The function of each part, in order. `cells` is the size of all parts together."""
    if cells < MANY_CELLS:
        return list(map(function, parts))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(MOST_THREADS, cores())) as pool:
        return list(pool.map(function, parts))
