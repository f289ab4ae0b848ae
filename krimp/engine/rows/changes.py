"""Change the table: insert a pattern, or prune those that no longer pay."""

from math import inf

from krimp.base.arrays import NONE, Int32s
from krimp.engine.ledger import can_grow, least_used, place_of_trial, span
from krimp.engine.rows.batch import add_trial, begin, has_room
from krimp.engine.rows.commit import commit
from krimp.engine.rows.find import find_rows
from krimp.engine.rows.order import put_in_order, take_from_order
from krimp.engine.rows.prices import price_batch
from krimp.engine.rows.state import Scratch, State
from krimp.engine.signals import stopped
from krimp.engine.sizes import enter
from krimp.jit.kernels import inline, kernel

# A removal voids the prices behind it. So a batch starts with this many suspects, and then doubles.
FIRST_SUSPECTS = 4


@inline
def try_itemset(state: State, scratch: Scratch, length: int, support: int) -> None:
    """Make inserting `scratch.itemset[:length]` the batch's only trial."""
    order = state.order["element"][: state.patterns[0]]
    begin(scratch.batch, length, place_of_trial(state, scratch, order, length, support))
    for i in range(length):
        scratch.batch.items[i] = scratch.itemset[i]
    # It may go ahead of elements of its own length, so their items count as free.
    _add_found(scratch, NONE, find_rows(state, scratch, scratch.itemset[:length], length + 1))


@kernel
def insert(state: State, scratch: Scratch, items: Int32s, support: int) -> int:
    """Add an itemset, and return the number of suspects, or NONE if the table lacks room."""
    if not can_grow(state, len(items)):
        return NONE
    enter(state, scratch, items, support)
    try_itemset(state, scratch, len(items), support)
    element, suspects = state.totals[0].elements, commit(state, scratch, len(items))
    put_in_order(state, scratch.batch.status[0].place, element, items)
    return suspects


@kernel
def prune(state: State, scratch: Scratch, count: int, tolerance: float) -> None:
    """Remove each of `scratch.suspects[:count]` whose removal costs at most `tolerance` bits.

    The least used goes first. Most stay, so the next few are priced together.
    """
    suspects, batch, status = scratch.suspects, scratch.batch, scratch.batch.status[0]
    most = FIRST_SUSPECTS
    while count and not stopped(state.signals):
        suspect = _next_suspect(state, scratch, count)
        if tolerance == inf or not state.elements[suspect].usage:
            count -= 1
            _remove(state, scratch, suspect)
            continue
        begin(batch, 0, state.patterns[0])
        while _try_removal(state, scratch, suspect) and status.size < min(count, most):
            suspect = _next_suspect(state, scratch, count - status.size)
        price_batch(state, scratch, tolerance)
        most = min(2 * most, count)
        for trial in batch.trials[: status.size]:
            count -= 1
            if trial.price <= tolerance:
                _remove(state, scratch, suspects[count])
                most = FIRST_SUSPECTS
                break


@inline
def _next_suspect(state: State, scratch: Scratch, count: int) -> int:
    """Move the least used of so many suspects behind the others, and return it."""
    suspects = scratch.suspects
    least = least_used(state, suspects[:count])
    suspects[least], suspects[count - 1] = suspects[count - 1], suspects[least]
    return int(suspects[count - 1])


@inline
def _try_removal(state: State, scratch: Scratch, element: int) -> bool:
    """Add the trial to the batch, and return whether there was room for it."""
    items, status = state.element_items[span(state, element)], scratch.batch.status[0]
    users = find_rows(state, scratch, items, len(items) + 1)
    if not has_room(scratch.batch, users):
        return False
    status.place = min(status.place, state.place_of[element])
    _add_found(scratch, element, users)
    return True


@inline
def _remove(state: State, scratch: Scratch, element: int) -> None:
    if state.elements[element].usage:
        begin(scratch.batch, 0, state.patterns[0])
        _try_removal(state, scratch, element)
        commit(state, scratch, state.elements[element].length)
    take_from_order(state, element)


@inline
def _add_found(scratch: Scratch, source: int, count: int) -> None:
    start = add_trial(scratch.batch, source, count, 0.0)
    for i in range(count):
        scratch.batch.rows[start + i] = scratch.found[i]
