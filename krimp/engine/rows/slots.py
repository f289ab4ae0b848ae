"""Turn the rows of a chunk's cases into a bitmap for each item.

An element's *slot* has two bitmaps with a bit for each case: BEFORE the case's trial, and AFTER it.
"""

from krimp.base.arrays import Int32s
from krimp.engine.rows.state import AFTER, BEFORE, FIRST_SLOT, SLOT, SPARE, Chunk, Scratch, State
from krimp.jit.instructions import VECTOR, lowest_bit, prefetch, swap_bits, toggle
from krimp.jit.kernels import inline


@inline
def fill_slots(state: State, scratch: Scratch, rows: Int32s) -> tuple[int, int]:
    """Set the items' bitmaps BEFORE to the cases that have them.

    Returns where the slots end, and the length of `chunk.present`.
    """
    chunk, items = scratch.chunk, len(state.bitmap_of)
    if not state.row_bits.shape[1]:
        return _from_lists(state, scratch, rows)
    for block in range(state.row_bits.shape[1]):
        _from_bits(state, chunk, rows, block)
    for item in range(items):
        folded = 0
        for w in range(VECTOR):
            folded |= chunk.words[FIRST_SLOT + SLOT * item + BEFORE + w]
        chunk.folded[item] = folded
    return FIRST_SLOT + SLOT * items, _list_present(state, chunk)


@inline
def free_slots(state: State, chunk: Chunk, end: int) -> None:
    """With `row_bits`, each item keeps its slot for good."""
    for number in range(FIRST_SLOT // SLOT, 0 if state.row_bits.shape[1] else end // SLOT):
        chunk.slot_of[chunk.element_of[number]] = SPARE


@inline
def new_slot(chunk: Chunk, slot: int, element: int) -> int:
    """Give the element this slot, empty, and return the next."""
    chunk.element_of[slot // SLOT] = element
    toggle(chunk.words, slot + BEFORE, 0, 0)
    toggle(chunk.words, slot + AFTER, 0, 0)
    return slot + SLOT


@inline
def _from_bits(state: State, chunk: Chunk, rows: Int32s, block: int) -> None:
    """Fill the slots of 64 items. For each word of the slots, that transposes a square of bits."""
    first = FIRST_SLOT + 64 * SLOT * block + BEFORE
    for slot in range(first, first + 64 * SLOT, SLOT):
        toggle(chunk.words, slot, 0, 0)
    for case in range(len(rows)):
        chunk.words[first + SLOT * (case & 63) + (case >> 6)] = state.row_bits[rows[case], block]
    # Swap the two off-diagonal quarters of the square, then those of each quarter, and so on.
    side, lower = 32, (1 << 32) - 1
    while side:
        for i in range(32):
            slot = first + SLOT * (i + (i & -side))
            swap_bits(chunk.words, slot, slot + SLOT * side, side, lower)
        side >>= 1
        lower ^= lower << side


@inline
def _from_lists(state: State, scratch: Scratch, rows: Int32s) -> tuple[int, int]:
    """Most items of sparse rows are in no pattern that is present. Those get no slot."""
    chunk, batch, starts, items = scratch.chunk, scratch.batch, state.rows.starts, state.rows.items
    distinct = _merge_cases(state, chunk, rows)
    for i in range(distinct):
        cases = chunk.cases[i]
        for at in range(starts[rows[chunk.rows[i]]], starts[rows[chunk.rows[i]] + 1]):
            chunk.folded[items[at]] |= cases
    present = _list_present(state, chunk)
    end = _give_slots(
        chunk, batch.items[: batch.status[0].size * batch.status[0].length], FIRST_SLOT
    )
    for i in range(present):
        entry = state.order[chunk.present[i]]
        end = _give_slots(chunk, state.element_items[entry.start : entry.start + entry.length], end)
    for i in range(distinct):
        case, cases = chunk.rows[i], chunk.cases[i]
        for at in range(starts[rows[case]], starts[rows[case] + 1]):
            item = items[at]
            chunk.words[chunk.slot_of[item] + BEFORE + (case >> 6)] |= cases
            chunk.folded[item] = 0
    return end, present


@inline
def _merge_cases(state: State, chunk: Chunk, rows: Int32s) -> int:
    """Neighbouring trials share rows. So list each row's first case in a word, and all its cases."""
    distinct = 0
    for first in range(0, len(rows), 64):
        before = distinct
        for case in range(first, min(first + 64, len(rows))):
            row, chunk.rows[distinct] = rows[case], case
            prefetch(state.rows.items, state.rows.starts[row])
            distinct += chunk.cases_of[row] == 0
            chunk.cases_of[row] |= 1 << (case & 63)
        for i in range(before, distinct):
            row = rows[chunk.rows[i]]
            chunk.cases[i], chunk.cases_of[row] = chunk.cases_of[row], 0
    return distinct


@inline
def _give_slots(chunk: Chunk, items: Int32s, end: int) -> int:
    for i in range(len(items)):
        if chunk.slot_of[items[i]] == SPARE:
            chunk.slot_of[items[i]], end = end, new_slot(chunk, end, items[i])
    return end


@inline
def _list_present(state: State, chunk: Chunk) -> int:
    """List the places of the patterns whose last items share a bit when folded."""
    folded, count = chunk.folded, 0
    for first in range(0, state.patterns[0], 64):
        # Writing each place as it is tested would hold up the reading of the next.
        flags = 0
        for place in range(min(first + 64, state.patterns[0]) - 1, first - 1, -1):
            entry = state.order[place]
            shared = folded[entry.a] & folded[entry.b] & folded[entry.c] & folded[entry.d]
            flags = 2 * flags + (shared != 0)
        while flags:
            chunk.present[count] = first + lowest_bit(flags)
            count, flags = count + 1, flags & flags - 1
    return count
