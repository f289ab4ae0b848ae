"""Upkeep of the rows' blocks in the arena, and of the lists of patterns in them."""

from numpy import uint64

from krimp.base.arrays import Int32s, Int64s, Record
from krimp.engine.ledger import precedes
from krimp.engine.rows.cover import mark, mask_marked, sort_in
from krimp.engine.rows.find import WHOLE, find_rows
from krimp.engine.rows.state import MAX_RECENT, Arena, Scratch, State
from krimp.jit.instructions import atomic_add, prefetch
from krimp.jit.kernels import inline, kernel

PREFETCHED_ROWS = 16


@kernel
def list_element(state: State, scratch: Scratch, items: Int32s, lane: int, lanes: int) -> bool:
    """Give this lane's share of the rows that contain the items an entry for the next element.

    False if the arena is too small; a second call goes on where this one ended.
    """
    count = find_rows(state, scratch, items, WHOLE)
    rows = scratch.found[count * lane // lanes : count * (lane + 1) // lanes]
    element, done = state.totals[0].elements, 0
    mark(scratch, items, 1)
    while done < len(rows) and _append(state, scratch, rows[done], element):
        done += 1
        _prefetch_row(state, rows[min(done + PREFETCHED_ROWS, len(rows) - 1)])
    mark(scratch, items, 0)
    scratch.work[0] += done if done == len(rows) else 0
    return done == len(rows)


@inline
def _prefetch_row(state: State, row: int) -> None:
    block = state.blocks[row]
    end = block.list_start + block.listed * (block.words + 1)
    prefetch(state.rows.items, state.rows.starts[row])
    for at in range(block.list_start if _untidy(block) else end - 1, end, 16):
        prefetch(state.arena, at)


@inline
def _untidy(block: Record) -> bool:
    """Longer lists wait longer, so that tidying costs the same for each entry."""
    return bool(block.recent >= min(MAX_RECENT, 4 + block.listed // 16))


@inline
def _append(state: State, scratch: Scratch, row: int, element: int) -> bool:
    block = state.blocks[row]
    stride = block.words + 1
    if block.recent and state.arena[block.list_start + (block.listed - 1) * stride] == element:
        return True
    if not _make_room(state, scratch, row):
        return False
    mask_marked(state, scratch, row, block.words)
    at = block.list_start + block.listed * stride
    state.arena[at] = element
    for w in range(block.words):
        state.arena[at + 1 + w] = scratch.mask[w]
    block.listed += 1
    block.recent += 1
    return True


@inline
def _make_room(state: State, scratch: Scratch, row: int) -> bool:
    block = state.blocks[row]
    full = block.listed == block.room
    if full or _untidy(block):
        # As in `cover_rows`, a constant lets the compiler drop the loops over words.
        if block.words == 1:
            _tidy(state, scratch, row, 2)
        else:
            _tidy(state, scratch, row, block.words + 1)
    if not full or block.listed < block.room - block.room // 8:
        return True
    room = block.room + block.room // 2 + 4
    size = block.words + (_longest_cover(state, row, room) + room) * (block.words + 1)
    start = atomic_add(state.arena_end, 0, size)
    if start + size > len(state.arena):
        return False
    _move(state, row, state.arena, start, room)
    return True


@kernel
def repack(state: State, arena: Arena) -> None:
    """Move every block to a new arena, without the gaps that growing left."""
    end = 0
    for row in range(len(state.blocks)):
        end = _move(state, row, arena, end, state.blocks[row].room)
    state.arena_end[0] = end


@inline
def _tidy(state: State, scratch: Scratch, row: int, stride: int) -> None:
    """Drop the entries of removed elements, and merge the recent ones in."""
    arena, block = state.arena, state.blocks[row]
    first_recent = block.list_start + (block.listed - block.recent) * stride
    recent = 0
    for at in range(first_recent, block.list_start + block.listed * stride, stride):
        if state.keys[arena[at]]:
            sort_in(state, scratch.fitting, recent, at)
            recent += 1
    for i in range(recent):
        _copy(arena, scratch.fitting[i], scratch.cover, i * stride, stride)
    end = block.list_start
    for at in range(block.list_start, first_recent, stride):
        _copy(arena, at, arena, end, stride)
        end += stride * (state.keys[arena[uint64(at)]] != 0)
    block.listed, block.recent = (end - block.list_start) // stride + recent, 0
    for i in range(recent):
        gap = (recent - i) * stride
        while end > block.list_start and precedes(
            state, scratch.cover[i * stride], arena[uint64(end - stride)]
        ):
            end -= stride
            _copy(arena, end, arena, end + gap, stride)
        _copy(scratch.cover, i * stride, arena, end + gap - stride, stride)


@inline
def _copy(source: Arena | Int64s, at: int, target: Arena | Int64s, to: int, stride: int) -> None:
    for i in range(stride):
        target[uint64(to + i)] = source[uint64(at + i)]


@inline
def _longest_cover(state: State, row: int, room: int) -> int:
    return min(room, int(state.rows.starts[row + 1] - state.rows.starts[row]) // 2)


@inline
def _move(state: State, row: int, arena: Arena, start: int, room: int) -> int:
    """Copy the row's block to `arena[start:]`, and return where it ends."""
    block = state.blocks[row]
    stride = block.words + 1
    list_start = start + block.words + _longest_cover(state, row, room) * stride
    for i in range(block.words + block.taken * stride):
        arena[start + i] = state.arena[block.start + i]
    for i in range(block.listed * stride):
        arena[list_start + i] = state.arena[block.list_start + i]
    block.start, block.list_start, block.room = start, list_start, room
    return int(list_start + room * stride)
