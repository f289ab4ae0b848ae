"""Make a change to the table: update the rows' lists and covers, the bitmaps and the usages."""

from krimp.arrays import Int32s
from krimp.engine.cover import cover_rows, mark
from krimp.engine.find import find_rows
from krimp.engine.jit import inline, kernel, routine
from krimp.engine.price import describe, size_change
from krimp.engine.state import NONE, Change, Scratch, State, order_key


@kernel
def insert(state: State, scratch: Scratch, items: Int32s, support: int) -> int:
    """Add an itemset that the rows already hold.

    Lists the elements that lose usage in `scratch.suspects`, and returns their number.
    """
    totals, length = state.totals[0], len(items)
    for i in range(length):
        state.element_items[totals.element_items + i] = scratch.itemset[i] = items[i]
    element = state.elements[totals.elements]
    element.start, element.length, element.support = totals.element_items, length, support
    element.standard, element.column = describe(state, scratch, length)
    state.keys[totals.elements] = order_key(length, support)
    mark(scratch, items, 1)
    takers = find_rows(state, scratch, items, length + 1)
    touched = cover_rows(state, scratch, Change(length, support, NONE), takers, True)
    mark(scratch, items, 0)
    totals.elements += 1
    totals.element_items += length
    suspects = 0
    for other in scratch.touched[:touched]:
        if scratch.tally[other] < 0 and state.elements[other].length > 1:
            scratch.suspects[suspects] = other
            suspects += 1
    _book(state, scratch, touched)
    return suspects


@inline
def remove(state: State, scratch: Scratch, change: Change, count: int) -> None:
    """Remove an element, given the rows that may use it in `scratch.found`."""
    _book(state, scratch, cover_rows(state, scratch, change, count, True))
    state.keys[change.removed] = 0


@routine
def _book(state: State, scratch: Scratch, touched: int) -> None:
    totals = state.totals[0]
    changes = scratch.fitting
    for i in range(touched):
        changes[i] = scratch.tally[scratch.touched[i]] >> 1
    table, data = size_change(state, scratch, touched, 0)
    totals.table_bits += table
    totals.data_bits += data
    for i in range(touched):
        element = state.elements[scratch.touched[i]]
        appears = int(element.usage + changes[i] > 0) - int(element.usage > 0)
        element.usage += changes[i]
        totals.usage += changes[i]
        if len(state.written):
            state.written[element.column] += changes[i]
        totals.used += appears
        totals.singletons += appears * (element.length == 1)
