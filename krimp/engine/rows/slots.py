"""Turn the rows of a chunk's cases into a bitmap for each item.

An element's *slot* has two bitmaps with a bit for each case: BEFORE the case's trial, and AFTER it.
Folded onto one word, the items' bitmaps show which patterns are *present*: those that a case may
contain, as far as their last four items tell.
"""

from krimp.base.arrays import Int32s
from krimp.engine.ledger import span
from krimp.engine.rows.state import AFTER, BEFORE, FIRST_SLOT, SLOT, SPARE, Chunk, Scratch, State
from krimp.jit.instructions import VECTOR, lowest_bit, prefetch, swap_bits, toggle
from krimp.jit.kernels import inline

# Going through the patterns of one item of a row takes as long as testing this many in order.
PATTERNS_PER_OCCURRENCE = 4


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
    _flag_all(state, chunk)
    return FIRST_SLOT + SLOT * items, _list_present(state, chunk)


@inline
def free_slots(state: State, chunk: Chunk, end: int) -> None:
    """With `row_bits`, each item keeps its slot for good."""
    for number in range(FIRST_SLOT // SLOT, 0 if state.row_bits.shape[1] else end // SLOT):
        item = chunk.element_of[number]
        chunk.slot_of[item] = SPARE + item % VECTOR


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
    distinct, occurrences = _merge_cases(state, chunk, rows), 0
    for i in range(distinct):
        row, cases = rows[chunk.first_cases[i]], chunk.cases[i]
        occurrences += starts[row + 1] - starts[row]
        for at in range(starts[row], starts[row + 1]):
            chunk.folded[items[at]] |= cases
    if occurrences * PATTERNS_PER_OCCURRENCE < state.patterns[0]:
        for i in range(distinct):
            _flag_by_items(state, chunk, rows[chunk.first_cases[i]], chunk.cases[i])
    else:
        _flag_all(state, chunk)
    present = _list_present(state, chunk)
    own_items = batch.items[: batch.status[0].size * batch.status[0].length]
    end = _give_slots(chunk, own_items, FIRST_SLOT)
    for i in range(present):
        element = state.order[chunk.present[i]].element
        end = _give_slots(chunk, state.element_items[span(state, element)], end)
    for i in range(distinct):
        case, cases = chunk.first_cases[i], chunk.cases[i]
        for at in range(starts[rows[case]], starts[rows[case] + 1]):
            item = items[at]
            chunk.words[chunk.slot_of[item] + BEFORE + (case >> 6)] |= cases
            chunk.folded[item] = 0
    return end, present


@inline
def _merge_cases(state: State, chunk: Chunk, rows: Int32s) -> int:
    """Trials share rows, so fill `chunk.first_cases` and `chunk.cases`. Returns their length."""
    distinct = 0
    for first in range(0, len(rows), 64):
        before = distinct
        for case in range(first, min(first + 64, len(rows))):
            row, chunk.first_cases[distinct] = rows[case], case
            prefetch(state.rows.items, state.rows.starts[row])
            distinct += chunk.cases_of[row] == 0
            chunk.cases_of[row] |= 1 << (case & 63)
        for i in range(before, distinct):
            row = rows[chunk.first_cases[i]]
            chunk.cases[i], chunk.cases_of[row] = chunk.cases_of[row], 0
    return distinct


@inline
def _give_slots(chunk: Chunk, items: Int32s, end: int) -> int:
    for i in range(len(items)):
        if chunk.slot_of[items[i]] < FIRST_SLOT:
            chunk.slot_of[items[i]], end = end, new_slot(chunk, end, items[i])
    return end


@inline
def _may_occur(state: State, chunk: Chunk, place: int) -> bool:
    folded, pattern = chunk.folded, state.order[place]
    return bool(folded[pattern.a] & folded[pattern.b] & folded[pattern.c] & folded[pattern.d])


@inline
def _flag_all(state: State, chunk: Chunk) -> None:
    for first in range(0, state.patterns[0], 64):
        flags = 0
        for place in range(min(first + 64, state.patterns[0]) - 1, first - 1, -1):
            flags = 2 * flags + _may_occur(state, chunk, place)
        chunk.flags[first >> 6] = flags


@inline
def _flag_by_items(state: State, chunk: Chunk, row: int, cases: int) -> None:
    """Test the patterns that end in one of the row's items, unless an earlier row has that too."""
    for at in range(state.rows.starts[row], state.rows.starts[row + 1]):
        item = state.rows.items[at]
        folded, element = chunk.folded[item], state.following[item]
        element &= -int(folded & -folded & cases != 0)
        while element:
            place, element = state.place_of[element], state.following[element]
            chunk.flags[place >> 6] |= _may_occur(state, chunk, place) << (place & 63)


@inline
def _list_present(state: State, chunk: Chunk) -> int:
    count = 0
    for w in range((state.patterns[0] + 63) >> 6):
        flags, chunk.flags[w] = chunk.flags[w], 0
        while flags:
            chunk.present[count] = 64 * w + lowest_bit(flags)
            count, flags = count + 1, flags & flags - 1
    return count
