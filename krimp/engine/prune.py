"""Accept a candidate, and prune the elements that it made less useful."""

from krimp.arrays import Int32s
from krimp.engine.commit import insert, remove
from krimp.engine.cover import precedes
from krimp.engine.jit import inline, kernel
from krimp.engine.price import price_removal
from krimp.engine.state import NONE, Scratch, State, stopped
from krimp.settings import MARGIN


@kernel
def accept(state: State, scratch: Scratch, items: Int32s, support: int, pruning: bool) -> bool:
    """Insert the itemset and prune; False, with nothing changed, if the arena is too small."""
    for i in range(len(items)):
        scratch.itemset[i] = items[i]
    suspects = insert(state, scratch, len(items), support)
    if pruning:
        prune(state, scratch, suspects)
    return suspects != NONE


@inline
def prune(state: State, scratch: Scratch, count: int) -> None:
    """Remove each of `scratch.suspects[:count]`, least used first, unless that costs bits."""
    suspects = scratch.suspects
    while count > 0 and not stopped(state.signals):
        least = 0
        for i in range(1, count):
            if _tried_before(state, suspects[i], suspects[least]):
                least = i
        suspect = suspects[least]
        count -= 1
        suspects[least] = suspects[count]
        if price_removal(state, scratch, suspect) <= MARGIN:
            remove(state, scratch, suspect)


@inline
def _tried_before(state: State, element: int, other: int) -> bool:
    record = state.elements[element]
    if record.usage != state.elements[other].usage:
        return bool(record.usage < state.elements[other].usage)
    items = state.element_items[record.start :]
    return precedes(state, items, record.length, record.support, other)
