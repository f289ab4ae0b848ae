"""Make a trial last: the rows keep their new covers."""

from krimp.base.arrays import NONE, Int32s
from krimp.engine.ledger import span
from krimp.engine.rows.batch import CHUNK
from krimp.engine.rows.cover import cover_chunk
from krimp.engine.rows.find import place_in_row
from krimp.engine.rows.state import AFTER, BEFORE, SLOT, Scratch, State
from krimp.engine.rows.usages import count_changes, tally_changes
from krimp.engine.sizes import book
from krimp.jit.instructions import VECTOR, lowest_bit
from krimp.jit.kernels import inline, routine


@routine
def commit(state: State, scratch: Scratch, length: int) -> int:
    """Make the batch's only trial, whose element has this length. Returns what `book` does."""
    status, touched = scratch.batch.status[0], 0
    for start in range(0, status.cases, CHUNK):
        changed = cover_chunk(state, scratch, start)
        count_changes(scratch.chunk, scratch.batch.trials[0], start, changed)
        touched = tally_changes(scratch, changed, touched)
        for slot in scratch.chunk.changed[:changed]:
            _store(state, scratch, slot, start, length)
    return book(state, scratch, touched, status.length)


@inline
def _store(state: State, scratch: Scratch, slot: int, start: int, longest: int) -> None:
    """Note which rows win or lose the slot's element. No longer one than `longest` changes."""
    chunk, element = scratch.chunk, scratch.chunk.element_of[slot // SLOT]
    # The winners go to `scratch.found`, and all those rows to `scratch.words`.
    won, words, last, rows = 0, 0, NONE, 0
    for w in range(VECTOR):
        after = chunk.words[slot + AFTER + w]
        differing = chunk.words[slot + BEFORE + w] ^ after
        while differing:
            bit, differing = lowest_bit(differing), differing & differing - 1
            row = scratch.found[won] = scratch.batch.rows[start + 64 * w + bit]
            won += after >> bit & 1
            words += row >> 6 != last
            rows = (rows if row >> 6 == last else 0) | 1 << (row & 63)
            last = scratch.places[words - 1] = row >> 6
            scratch.words[words - 1] = rows
    items = state.element_items[span(state, element)]
    for row in scratch.found[:won]:
        state.longest[row] = max(state.longest[row], len(items))
        for item in items:
            state.covered_by[place_in_row(state, row, item)] = element
    _toggle_residuals(state, scratch, items, words, longest)


@inline
def _toggle_residuals(
    state: State, scratch: Scratch, items: Int32s, words: int, longest: int
) -> None:
    """An element's items are in the k-residual of the rows that use it, if k is above its length.

    So they enter or leave it in the rows of `scratch.words`. For k above `longest`, each item that
    leaves with one element enters with another.
    """
    end = min(longest + 1, len(state.bitmaps) - 1)
    for item in items:
        bitmap = state.bitmap_of[item]
        for k in range(len(items) + 1, 0 if bitmap == NONE else end):
            rows, occupied = state.bitmaps[k, bitmap], state.occupied[k, bitmap]
            for i in range(words):
                w = scratch.places[i]
                before = rows[w]
                rows[w] = after = before ^ scratch.words[i]
                occupied[w >> 6] ^= int((before == 0) | (after == 0)) << (w & 63)
