"""Cover a chunk of cases all at once, as the table is and as each case's trial would make it.

An item's slot says in which cases it is still uncovered. A pattern is used by the cases that all
its items have left, and gets a slot that says which. So in the end, every slot holds the cases that
use its element.
"""

from krimp.base.arrays import Int32s, Record
from krimp.engine.rows.batch import CHUNK, own_cases
from krimp.engine.rows.slots import fill_slots, free_slots, new_slot
from krimp.engine.rows.state import AFTER, BEFORE, FIRST_SLOT, SLOT, SPARE, Chunk, Scratch, State
from krimp.engine.rows.usages import lay_out
from krimp.jit.instructions import VECTOR, intersect, toggle
from krimp.jit.kernels import inline, routine


@routine
def cover_chunk(state: State, scratch: Scratch, start: int) -> int:
    """Cover the batch's cases from `start` on. Returns the length of `chunk.changed`."""
    chunk, status = scratch.chunk, scratch.batch.status[0]
    rows = scratch.batch.rows[start : min(start + CHUNK, status.cases)]
    scratch.work[0] += len(rows) * (len(state.rows.items) // (64 * len(state.longest)) + 1)
    (end, present), ahead = fill_slots(state, scratch, rows), 0
    while ahead < present and chunk.present[ahead] < status.place:
        entry, ahead = state.order[chunk.present[ahead]], ahead + 1
        a, b, c, d = _last_slots(chunk, entry)
        if intersect(chunk.words, SPARE + BEFORE, a + BEFORE, b + BEFORE, c + BEFORE, d + BEFORE):
            items = state.element_items[entry.start : entry.start + entry.length]
            _narrow(chunk, items, SPARE, BEFORE)
            _take(chunk, items, SPARE, BEFORE)
    items_end = end
    for slot in range(FIRST_SLOT, end, SLOT):
        toggle(chunk.words, slot + AFTER, slot + BEFORE, 0)
    if status.length:
        end = _take_itemsets(state, scratch, start, end)
    _mark_removed(scratch, 1)
    for i in range(ahead, present):
        entry = state.order[chunk.present[i]]
        a, b, c, d = _last_slots(chunk, entry)
        fits = intersect(chunk.words, end + BEFORE, a + BEFORE, b + BEFORE, c + BEFORE, d + BEFORE)
        if fits | intersect(chunk.words, end + AFTER, a + AFTER, b + AFTER, c + AFTER, d + AFTER):
            end = _take_pattern(state, scratch, entry, start, end)
    _mark_removed(scratch, 0)
    free_slots(state, chunk, items_end)
    changed = 0
    for slot in range(FIRST_SLOT, end, SLOT):
        chunk.changed[changed] = slot
        changed += toggle(chunk.words, SPARE, slot + BEFORE, slot + AFTER)
    lay_out(state, chunk, rows, changed)
    return changed


@inline
def _last_slots(chunk: Chunk, entry: Record) -> tuple[int, int, int, int]:
    of = chunk.slot_of
    return of[entry.a], of[entry.b], of[entry.c], of[entry.d]


@inline
def _narrow(chunk: Chunk, items: Int32s, slot: int, half: int) -> None:
    """Keep those of the slot's cases that also have the items before the last four left."""
    of, i = chunk.slot_of, len(items) - 5
    while i >= 0:
        a, b, c = of[items[i]], of[items[max(i - 1, 0)]], of[items[max(i - 2, 0)]]
        intersect(chunk.words, slot + half, slot + half, a + half, b + half, c + half)
        i -= 3


@inline
def _take(chunk: Chunk, items: Int32s, slot: int, half: int) -> None:
    for i in range(len(items)):
        own = chunk.slot_of[items[i]] + half
        toggle(chunk.words, own, own, slot + half)


@inline
def _mark_removed(scratch: Scratch, mark: int) -> None:
    batch = scratch.batch
    for trial in range(0 if batch.status[0].length else batch.status[0].size):
        scratch.chunk.remover[batch.trials[trial].source] = mark * (trial + 1)


@inline
def _take_pattern(state: State, scratch: Scratch, entry: Record, start: int, slot: int) -> int:
    """Cover with the pattern, but not in the cases of its removal. Returns the next free slot."""
    chunk, items = scratch.chunk, state.element_items[entry.start : entry.start + entry.length]
    _narrow(chunk, items, slot, BEFORE)
    _narrow(chunk, items, slot, AFTER)
    if chunk.remover[entry.element]:
        trial = scratch.batch.trials[chunk.remover[entry.element] - 1]
        for w in range(VECTOR):
            chunk.words[slot + AFTER + w] &= ~own_cases(trial, start + 64 * w)
    _take(chunk, items, slot, BEFORE)
    _take(chunk, items, slot, AFTER)
    chunk.element_of[slot // SLOT] = entry.element
    return slot + SLOT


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
