"""Change the table: insert a pattern, or prune those that no longer pay."""

from math import inf

from krimp.base.arrays import NONE, Int32s
from krimp.engine.ledger import least_used, span
from krimp.engine.rows.arena import list_element
from krimp.engine.rows.cover import cover_rows, mark
from krimp.engine.rows.find import find_rows
from krimp.engine.rows.state import Change, Scratch, State
from krimp.engine.signals import stopped
from krimp.engine.sizes import book, enter, price
from krimp.jit.kernels import inline, kernel


@inline
def price_rows(state: State, scratch: Scratch, change: Change, count: int) -> float:
    """The change in the objective, given every row that it may affect in `scratch.found`."""
    length = change.length if change.removed == NONE else 0
    mark(scratch, scratch.itemset[:length], 1)
    touched = cover_rows(state, scratch, change, count, False)
    mark(scratch, scratch.itemset[:length], 0)
    return price(state, scratch, touched, length)


@kernel
def insert(state: State, scratch: Scratch, items: Int32s, support: int) -> int:
    """Add an itemset, and return the number of suspects.

    Returns NONE if the table or the arena lacks room. With more of it, another call goes on.
    """
    totals, length = state.totals[0], len(items)
    if totals.elements + 2 > len(state.elements):
        return NONE
    if totals.element_items + length > len(state.element_items):
        return NONE
    enter(state, scratch, items, support)
    mark(scratch, items, 1)
    suspects = NONE
    if list_element(state, scratch, items, support):
        takers = find_rows(state, scratch, items, length + 1)
        touched = cover_rows(state, scratch, Change(length, support, NONE), takers, True)
        suspects = book(state, scratch, touched, length)
    mark(scratch, items, 0)
    return suspects


@kernel
def prune(state: State, scratch: Scratch, count: int, tolerance: float) -> None:
    """Remove each of `scratch.suspects[:count]` whose removal costs at most `tolerance` bits."""
    suspects = scratch.suspects
    while count and not stopped(state.signals):
        least, count = least_used(state, suspects[:count]), count - 1
        suspect, suspects[least] = suspects[least], suspects[count]
        items = state.element_items[span(state, suspect)]
        change, users = (
            Change(len(items), 0, suspect),
            find_rows(state, scratch, items, len(items) + 1),
        )
        if tolerance == inf or price_rows(state, scratch, change, users) <= tolerance:
            book(state, scratch, cover_rows(state, scratch, change, users, True), 0)
            state.keys[suspect] = 0
