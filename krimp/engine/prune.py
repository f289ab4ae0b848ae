"""Prune: remove the elements that no longer pay."""

from math import inf

from krimp.engine.commit import remove
from krimp.engine.cover import precedes
from krimp.engine.find import find_rows
from krimp.engine.jit import inline, kernel
from krimp.engine.price import price_rows
from krimp.engine.state import Change, Scratch, State, span, stopped


@kernel
def prune(state: State, scratch: Scratch, count: int, tolerance: float) -> None:
    """Remove each of `scratch.suspects[:count]` whose removal costs at most `tolerance` bits."""
    for left in range(count, 0, -1):
        if stopped(state.signals):
            return
        suspect = _pop_least_used(state, scratch, left)
        items = state.element_items[span(state, suspect)]
        change = Change(len(items), 0, suspect)
        users = find_rows(state, scratch, items, len(items) + 1)
        if tolerance == inf or price_rows(state, scratch, change, users) <= tolerance:
            remove(state, scratch, change, users)


@inline
def _pop_least_used(state: State, scratch: Scratch, count: int) -> int:
    """On equal usage, the earliest in cover order."""
    suspects, least = scratch.suspects, 0
    for i in range(1, count):
        element, usage = state.elements[suspects[i]], state.elements[suspects[least]].usage
        if element.usage < usage or (
            element.usage == usage
            and precedes(
                state,
                state.element_items[span(state, suspects[i])],
                element.length,
                element.support,
                suspects[least],
            )
        ):
            least = i
    suspect: int = suspects[least]
    suspects[least] = suspects[count - 1]
    return suspect
