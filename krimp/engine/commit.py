"""Make a change to the table: update the rows' lists and covers, the bitmaps and the usages."""

from numpy import uint64

from krimp.arrays import Int32s, Int64s
from krimp.engine.cover import cover_rows, mark, mask_marked, precedes
from krimp.engine.find import WHOLE, find_rows
from krimp.engine.jit import inline, kernel, routine
from krimp.engine.price import size_change, standard_length
from krimp.engine.state import LOW_HALF, NONE, Change, Scratch, State, span


@kernel
def insert(state: State, scratch: Scratch, items: Int32s, support: int) -> int:
    """Add the itemset, and list the elements that lose usage as suspects.

    Returns their number, or NONE, with nothing changed, if the arena is too small.
    """
    totals, length = state.totals[0], len(items)
    count = find_rows(state, scratch, items, WHOLE)
    for i in range(count):
        if not _make_room(state, scratch.found[i]):
            return NONE
    for i in range(length):
        state.element_items[totals.element_items + i] = scratch.itemset[i] = items[i]
    element = state.elements[totals.elements]
    element.start, element.length, element.support = totals.element_items, length, support
    element.standard, element.live = standard_length(state, scratch, length), 1
    mark(scratch, length, 1)
    for i in range(count):
        _hold(state, scratch, scratch.found[i], length, support)
    takers = find_rows(state, scratch, items, length + 1)
    touched = cover_rows(state, scratch, Change(length, support, NONE), takers, True)
    mark(scratch, length, 0)
    scratch.work[0] += count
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
    for i in range(
        find_rows(state, scratch, state.element_items[span(state, change.removed)], WHOLE)
    ):
        _drop(state, scratch.found[i], change.removed)
    state.elements[change.removed].live = 0


@kernel
def repack(state: State, arena: Int64s) -> None:
    """Move every block to a new arena, without the gaps that growing left."""
    end = 0
    for row in range(len(state.blocks)):
        end = _move(state, row, arena, end, state.blocks[row].room)
    state.totals[0].arena = end


@routine
def _book(state: State, scratch: Scratch, touched: int) -> None:
    totals = state.totals[0]
    changes = scratch.fitting
    for i in range(touched):
        changes[i] = scratch.tally[scratch.touched[i]] >> 1
    table, data = size_change(state, scratch, touched, 0.0)
    totals.table_bits += table
    totals.data_bits += data
    for i in range(touched):
        element = state.elements[scratch.touched[i]]
        appears = int(element.usage + changes[i] > 0) - int(element.usage > 0)
        element.usage += changes[i]
        totals.usage += changes[i]
        totals.used += appears
        totals.singletons += appears * (element.length == 1)


@inline
def _hold(state: State, scratch: Scratch, row: int, length: int, support: int) -> None:
    """Put the new element in the row's held list, at its place in cover order."""
    arena, block = state.arena, state.blocks[row]
    stride = block.words + 1
    at = block.held_start + block.held * stride
    while at > block.held_start:
        header = arena[uint64(at - stride)]
        if header >> 32 >= length and not precedes(
            state, scratch.itemset, length, support, header & LOW_HALF
        ):
            break
        at -= stride
    for i in range(block.held_start + block.held * stride - 1, at - 1, -1):
        arena[uint64(i + stride)] = arena[uint64(i)]
    mask_marked(state, scratch, row, block.words)
    arena[at] = length << 32 | state.totals[0].elements
    for w in range(block.words):
        arena[at + 1 + w] = scratch.mask[w]
    block.held += 1


@inline
def _drop(state: State, row: int, element: int) -> None:
    arena, block = state.arena, state.blocks[row]
    stride = block.words + 1
    block.held -= 1
    at = end = block.held_start + block.held * stride
    while arena[at] & LOW_HALF != element:
        at -= stride
    for i in range(at, end):
        arena[i] = arena[i + stride]


@inline
def _make_room(state: State, row: int) -> bool:
    block, totals = state.blocks[row], state.totals[0]
    if block.held < block.room:
        return True
    room = block.room + block.room // 2 + 4
    size = block.words + (_longest_cover(state, row, room) + room) * (block.words + 1)
    if totals.arena + size > len(state.arena):
        return False
    totals.arena = _move(state, row, state.arena, totals.arena, room)
    return True


@inline
def _longest_cover(state: State, row: int, room: int) -> int:
    return min(room, int(state.rows.starts[row + 1] - state.rows.starts[row]) // 2)


@inline
def _move(state: State, row: int, arena: Int64s, start: int, room: int) -> int:
    """Copy the row's block to `arena[start:]`, and return where it ends."""
    block = state.blocks[row]
    stride = block.words + 1
    held_start = start + block.words + _longest_cover(state, row, room) * stride
    for i in range(block.words + block.taken * stride):
        arena[start + i] = state.arena[block.start + i]
    for i in range(block.held * stride):
        arena[held_start + i] = state.arena[block.held_start + i]
    block.start, block.held_start, block.room = start, held_start, room
    return int(held_start + room * stride)
