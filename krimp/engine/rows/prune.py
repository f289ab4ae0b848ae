"""Prune: remove the elements that no longer pay."""

from math import inf

from krimp.base.arrays import Floats, Int64s
from krimp.engine.ledger import least_used, span
from krimp.engine.rows.cover import cover_rows
from krimp.engine.rows.find import find_rows
from krimp.engine.rows.price import price_rows
from krimp.engine.rows.state import Change, Scratch, State
from krimp.engine.signals import NEXT_TASK, stopped
from krimp.engine.sizes import book
from krimp.jit.instructions import atomic_add
from krimp.jit.kernels import inline, kernel


@kernel
def prune(state: State, scratch: Scratch, count: int, tolerance: float, max_usage: int) -> int:
    """Remove each of `scratch.suspects[:count]` whose removal costs at most `tolerance` bits.

    Pauses when all that are left have more than `max_usage`, and returns how many those are.
    """
    suspects = scratch.suspects
    while count and not stopped(state.signals):
        least = least_used(state, suspects[:count])
        suspect = suspects[least]
        if state.elements[suspect].usage > max_usage:
            return count
        count -= 1
        suspects[least] = suspects[count]
        change, users = _removal(state, scratch, suspect)
        if tolerance == inf or price_rows(state, scratch, change, users) <= tolerance:
            book(state, scratch, cover_rows(state, scratch, change, users, True), 0)
            state.keys[suspect] = 0
    return 0


@kernel
def price_removals(state: State, scratch: Scratch, elements: Int64s, prices: Floats) -> None:
    """Price the removal of each element alone, sharing them with other threads."""
    while not stopped(state.signals):
        i = atomic_add(state.signals, NEXT_TASK, 1)
        if i >= len(elements):
            return
        change, users = _removal(state, scratch, elements[i])
        prices[i] = price_rows(state, scratch, change, users)


@inline
def _removal(state: State, scratch: Scratch, element: int) -> tuple[Change, int]:
    """The change, and how many rows may use the element; they are in `scratch.found`."""
    items = state.element_items[span(state, element)]
    return Change(len(items), 0, element), find_rows(state, scratch, items, len(items) + 1)
