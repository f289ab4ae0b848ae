"""Array work on several threads, where there is enough of it to pay for them."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from krimp.base.cores import cores

Part = TypeVar("Part")
Result = TypeVar("Result")

MANY_CELLS = 1 << 21
MOST_THREADS = 3


def mapped(function: Callable[[Part], Result], parts: Iterable[Part], cells: int) -> list[Result]:
    """The function of each part, in order. `cells` is the size of all parts together."""
    if cells < MANY_CELLS:
        return list(map(function, parts))
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(MOST_THREADS, cores())) as pool:
        return list(pool.map(function, parts))
