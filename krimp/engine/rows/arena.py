"""Upkeep of the rows' blocks in the arena, and of the lists of patterns in them."""

from krimp.base.arrays import Int32s
from krimp.engine.ledger import trial_precedes
from krimp.engine.rows.cover import PREFETCHED_ROWS, mask_marked, prefetch_row
from krimp.engine.rows.find import WHOLE, find_rows
from krimp.engine.rows.state import RUN, Arena, Scratch, State
from krimp.jit.kernels import inline, kernel, routine


@inline
def list_element(state: State, scratch: Scratch, items: Int32s, support: int) -> bool:
    """Give the rows that contain the marked items an entry for the next element.

    Returns False if the arena is too small. With a larger one, another call goes on.
    """
    rows, progress = scratch.found[: find_rows(state, scratch, items, WHOLE)], state.progress[0]
    for i in range(progress.listed, len(rows)):
        if not _make_room(state, rows[i]):
            progress.listed = i
            return False
        prefetch_row(state, rows[min(i + PREFETCHED_ROWS, len(rows) - 1)])
        words = state.blocks[rows[i]].words
        # As in `cover_rows`, a constant lets the compiler drop the loops over words.
        if words == 1:
            _add_entry(state, scratch, rows[i], 1, len(items), support)
        elif words == 2:
            _add_entry(state, scratch, rows[i], 2, len(items), support)
        else:
            _add_entry(state, scratch, rows[i], words, len(items), support)
    progress.listed = 0
    scratch.work[0] += len(rows)
    return True


@inline
def _add_entry(
    state: State, scratch: Scratch, row: int, words: int, length: int, support: int
) -> None:
    arena, block = state.arena, state.blocks[row]
    first, at, room = block.list_start, block.list_start + block.listed, block.room
    end = at
    while at > first and trial_precedes(state, scratch, length, support, arena[at - 1]):
        at -= 1
    for line in range(words + 1):
        for place in range(end + line * room, at + line * room, -1):
            arena[place] = arena[place - 1]
    mask_marked(state, scratch, row, words)
    arena[at] = state.totals[0].elements
    for w in range(words):
        arena[at + (1 + w) * room] = scratch.mask[w]
    block.listed += 1


@inline
def _make_room(state: State, row: int) -> bool:
    """A full list drops the entries of removed patterns, and moves if that frees too little."""
    block = state.blocks[row]
    if block.listed < block.room:
        return True
    _move(state, row, state.arena, block.start, block.room)
    if block.listed < block.room - block.room // 4:
        return True
    room = block.room + block.room // 2 + 8
    size = block.words + (_longest_cover(state, row, room) + room) * (block.words + 1)
    start = state.progress[0].arena_end
    # A run may be read past the end of a list.
    if start + size + RUN > len(state.arena):
        return False
    state.progress[0].arena_end = _move(state, row, state.arena, start, room)
    return True


@kernel
def repack(state: State, arena: Arena) -> None:
    """Move every block to a new arena, without the gaps that growing left."""
    end = 0
    for row in range(len(state.blocks)):
        end = _move(state, row, arena, end, state.blocks[row].room)
    state.progress[0].arena_end = end


@inline
def _longest_cover(state: State, row: int, room: int) -> int:
    return min(room, int(state.rows.starts[row + 1] - state.rows.starts[row]) // 2)


@routine
def _move(state: State, row: int, arena: Arena, start: int, room: int) -> int:
    """Copy the row's block to `arena[start:]` without removed patterns. Returns where it ends."""
    block = state.blocks[row]
    stride, listed = block.words + 1, 0
    list_start = start + block.words + _longest_cover(state, row, room) * stride
    for i in range(block.words + block.taken * stride):
        arena[start + i] = state.arena[block.start + i]
    for at in range(block.list_start, block.list_start + block.listed):
        for line in range(stride):
            value = state.arena[at + line * block.room]
            arena[list_start + line * room + listed] = value
        listed += state.keys[state.arena[at]] != 0
    block.start, block.list_start, block.listed, block.room = start, list_start, listed, room
    return int(list_start + room * stride)
