"""Cover a chunk of cases all at once, as the table is and as each case's trial would make it.

An item's slot says in which cases it is still uncovered. A pattern is used by the cases that all
its items have left, and gets a slot that says which. So in the end, every slot holds the cases that
use its element.
"""

from krimp.base.arrays import Record
from krimp.engine.rows.batch import CHUNK, own_cases
from krimp.engine.rows.slots import fill_slots, free_slots, new_slot
from krimp.engine.rows.state import AFTER, BEFORE, FIRST_SLOT, SLOT, SPARE, Chunk, Scratch, State
from krimp.engine.rows.usages import lay_out
from krimp.jit.instructions import VECTOR, intersect, toggle
from krimp.jit.kernels import inline, routine

# The work that a chunk counts for besides its rows.
CHUNK_WORK = 8


@routine
def cover_chunk(state: State, scratch: Scratch, start: int) -> int:
    """Cover the batch's cases from `start` on. Returns the length of `chunk.changed`."""
    chunk, status = scratch.chunk, scratch.batch.status[0]
    rows = scratch.batch.rows[start : min(start + CHUNK, status.cases)]
    work_of_row = len(state.rows.items) // (64 * len(state.longest)) + 1
    scratch.work[0] += CHUNK_WORK + len(rows) * work_of_row
    (end, present), ahead = fill_slots(state, scratch, rows), 0
    # The patterns ahead of all trials are used alike before and after them.
    while ahead < present and chunk.present[ahead] < status.place:
        pattern, ahead = state.order[chunk.present[ahead]], ahead + 1
        if _find_users(state, chunk, pattern, SPARE, False):
            _take(state, chunk, pattern, SPARE, False)
    items_end = end
    for slot in range(FIRST_SLOT, end, SLOT):
        toggle(chunk.words, slot + AFTER, slot + BEFORE, 0)
    if status.length:
        end = _take_itemsets(state, scratch, start, end)
    _mark_removed(scratch, 1)
    for i in range(ahead, present):
        pattern = state.order[chunk.present[i]]
        if _find_users(state, chunk, pattern, end, True):
            if chunk.remover[pattern.element]:
                trial = scratch.batch.trials[chunk.remover[pattern.element] - 1]
                for w in range(VECTOR):
                    chunk.words[end + AFTER + w] &= ~own_cases(trial, start + 64 * w)
            _take(state, chunk, pattern, end, True)
            chunk.element_of[end // SLOT], end = pattern.element, end + SLOT
    _mark_removed(scratch, 0)
    free_slots(state, chunk, items_end)
    changed = 0
    for slot in range(FIRST_SLOT, end, SLOT):
        chunk.changed[changed] = slot
        changed += toggle(chunk.words, SPARE, slot + BEFORE, slot + AFTER)
    lay_out(state, chunk, rows, changed)
    return changed


@inline
def _find_users(state: State, chunk: Chunk, pattern: Record, slot: int, both: bool) -> int:
    """Put the cases that have all its items left in the slot, BEFORE or in both bitmaps.

    Returns 0 if there are none.
    """
    of, items, at = chunk.slot_of, state.element_items, pattern.start + pattern.length - 5
    a, b, c, d = of[pattern.a], of[pattern.b], of[pattern.c], of[pattern.d]
    found = _intersect(chunk, slot, a, b, c, d, both)
    if not found:
        return 0
    while at >= pattern.start:
        b, c = of[items[max(at - 1, pattern.start)]], of[items[max(at - 2, pattern.start)]]
        found, at = _intersect(chunk, slot, slot, of[items[at]], b, c, both), at - 3
    return found


@inline
def _intersect(chunk: Chunk, slot: int, a: int, b: int, c: int, d: int, both: bool) -> int:
    found = intersect(chunk.words, slot + BEFORE, a + BEFORE, b + BEFORE, c + BEFORE, d + BEFORE)
    if both:
        found |= intersect(chunk.words, slot + AFTER, a + AFTER, b + AFTER, c + AFTER, d + AFTER)
    return int(found)


@inline
def _take(state: State, chunk: Chunk, pattern: Record, slot: int, both: bool) -> None:
    """Cover the pattern's items in the cases of its slot."""
    for at in range(pattern.start, pattern.start + pattern.length):
        own = chunk.slot_of[state.element_items[at]]
        toggle(chunk.words, own + BEFORE, own + BEFORE, slot + BEFORE)
        if both:
            toggle(chunk.words, own + AFTER, own + AFTER, slot + AFTER)


@inline
def _mark_removed(scratch: Scratch, mark: int) -> None:
    batch = scratch.batch
    for trial in range(0 if batch.status[0].length else batch.status[0].size):
        scratch.chunk.remover[batch.trials[trial].source] = mark * (trial + 1)


@inline
def _take_itemsets(state: State, scratch: Scratch, start: int, slot: int) -> int:
    """Cover each case with its trial's itemset, and return the next free slot.

    Only a trial that is alone in its batch may have rows that do not take it.
    """
    chunk, batch, length = scratch.chunk, scratch.batch, scratch.batch.status[0].length
    end = new_slot(chunk, slot, state.totals[0].elements)
    for number in range(batch.status[0].size):
        trial, items = batch.trials[number], batch.items[number * length : (number + 1) * length]
        for w in range(max(trial.start - start, 0) >> 6, min(trial.end - start + 63, CHUNK) >> 6):
            using = own_cases(trial, start + 64 * w)
            for i in range(length if batch.status[0].size == 1 else 0):
                using &= chunk.words[chunk.slot_of[items[i]] + AFTER + w]
            for i in range(length):
                chunk.words[chunk.slot_of[items[i]] + AFTER + w] ^= using
            chunk.words[slot + AFTER + w] |= using
    return end
