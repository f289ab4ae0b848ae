"""Follow a change down the cover order, and tally the usages that differ.

A new element takes its items away from later ones, and a removed one frees them. Only a pattern
with such a *flipped* item can change, and if it does, it flips its other items too. So a trial
looks at few patterns, however long the rows are.
"""

from krimp.base.arrays import NONE, Int32s, Int64s, Record
from krimp.engine.bits.find import WORDS_PER_ROW
from krimp.engine.bits.state import BitScratch, BitState
from krimp.engine.ledger import span, tally
from krimp.jit.instructions import lowest_bit, popcount
from krimp.jit.kernels import inline, routine


@routine
def cover_words(
    state: BitState,
    scratch: BitScratch,
    element: int,
    items: Int32s,
    place: int,
    count: int,
    touched: int,
    commit: bool,
) -> int:
    """The element comes or goes in `scratch.rows[:count]`, ahead of the patterns from `place` on.

    Returns the length of `scratch.touched`. With `commit` the bitmaps keep the new covers.
    """
    chunk = scratch.chunk[0]
    most = len(scratch.pool) // (len(state.uses) + len(state.holds) + 3)
    for start in range(0, count, most):
        size = min(most, count - start)
        chunk.stamp += 1
        chunk.start, chunk.size, chunk.top, chunk.flipped = start, size, 2 * size, 0
        rows = scratch.rows[start : start + size]
        weight = _weigh(state, scratch, rows, rows)
        touched = tally(scratch, touched, element, weight if _is_new(state, element) else -weight)
        _flip(state, scratch, items, rows, place)
        for w in range(place >> 6, (state.patterns[0] + 63) >> 6):
            while scratch.queue[w]:
                at = 64 * w + lowest_bit(scratch.queue[w])
                scratch.queue[w] &= scratch.queue[w] - 1
                touched = _revisit(state, scratch, at, touched, commit)
        for item in scratch.flipped[: chunk.flipped]:
            flipped, old = (
                scratch.pool[_part(scratch, scratch.notes[item].flipped)],
                scratch.pool[:size],
            )
            _gather(scratch, state.uses[item], old)
            touched = _change(state, scratch, item, old, flipped, touched, commit)
        if commit:
            _toggle(state, scratch, element, rows)
        scratch.work[0] += 1 + (2 * chunk.top + chunk.flipped * (2 * size + 40)) // WORDS_PER_ROW
    return touched


@inline
def _is_new(state: BitState, element: int) -> bool:
    return bool(element == state.totals[0].elements)


@inline
def _revisit(state: BitState, scratch: BitScratch, place: int, touched: int, commit: bool) -> int:
    """Cover with the pattern at this place again, in the rows where one of its items flipped."""
    element, size = state.order[place], scratch.chunk[0].size
    items = state.element_items[span(state, element)]
    open_rows, fits = scratch.pool[:size], scratch.pool[size : 2 * size]
    open_rows[:] = 0
    for item in items:
        note = scratch.notes[item]
        if note.stamp == scratch.chunk[0].stamp and note.flipped != NONE:
            flipped = scratch.pool[_part(scratch, note.flipped)]
            for j in range(size):
                open_rows[j] |= flipped[j]
    for j in range(size):
        fits[j] = open_rows[j]
    for i in range(len(items) - 1, -1, -1):  # From the end, where the rare items are.
        note, alive = _advance(state, scratch, items[i], place), 0
        free = scratch.pool[_part(scratch, note.free)]
        if note.flipped == NONE:
            for j in range(size):
                fits[j] &= free[j]
                alive |= fits[j]
        else:
            flipped = scratch.pool[_part(scratch, note.flipped)]
            for j in range(size):
                fits[j] &= free[j] ^ flipped[j]
                alive |= fits[j]
        if not alive:
            break
    scratch.work[0] += (len(items) * (8 + size // 2) + 48) // WORDS_PER_ROW
    at, changed = _old_uses(state, scratch, element), 0
    if at == NONE:
        for j in range(size):
            open_rows[j] = 0
            changed |= fits[j]
    else:
        old = scratch.pool[_part(scratch, at)]
        for j in range(size):
            open_rows[j] &= old[j]
            fits[j] ^= open_rows[j]
            changed |= fits[j]
    if not changed:
        return touched
    _flip(state, scratch, items, fits, place + 1)
    return _change(state, scratch, element, open_rows, fits, touched, commit)


@routine
def _flip(state: BitState, scratch: BitScratch, items: Int32s, rows: Int64s, place: int) -> None:
    """Flip the items in these rows, and queue their patterns from the place on."""
    chunk, steps = scratch.chunk[0], 0
    for item in items:
        note = _note(scratch, item)
        if note.flipped == NONE:
            note.flipped = _allot(scratch)
            scratch.pool[_part(scratch, note.flipped)] = 0
            scratch.flipped[chunk.flipped] = item
            chunk.flipped += 1
            link = state.links[item].next
            while link != NONE:
                at = state.seats[state.links[link].element].place
                scratch.queue[at >> 6] |= int(at >= place) << (at & 63)
                link, steps = state.links[link].next, steps + 8
        flipped = scratch.pool[_part(scratch, note.flipped)]
        for j in range(len(rows)):
            flipped[j] ^= rows[j]
    scratch.work[0] += steps // WORDS_PER_ROW


@inline
def _advance(state: BitState, scratch: BitScratch, item: int, place: int) -> Record:
    """The item's note, with `free` as the old covers had it on reaching the place."""
    note = _note(scratch, item)
    if note.free == NONE:
        note.free, note.link = _allot(scratch), state.links[item].next
        _gather(scratch, state.holds[item], scratch.pool[_part(scratch, note.free)])
    free = scratch.pool[_part(scratch, note.free)]
    while note.link != NONE and state.seats[state.links[note.link].element].place < place:
        at = _old_uses(state, scratch, state.links[note.link].element)
        if at != NONE:
            taken = scratch.pool[_part(scratch, at)]
            for j in range(len(free)):
                free[j] &= ~taken[j]
        note.link = state.links[note.link].next
    return note


@inline
def _old_uses(state: BitState, scratch: BitScratch, element: int) -> int:
    """Where the pool has the pattern's rows from before the change; NONE if there are none."""
    note, chunk = scratch.notes[element], scratch.chunk[0]
    if note.stamp != chunk.stamp:
        note.stamp, note.uses = chunk.stamp, NONE
        if _gather(
            scratch, state.uses[state.seats[element].slot], scratch.pool[_part(scratch, chunk.top)]
        ):
            note.uses = _allot(scratch)
        else:
            scratch.work[0] += (chunk.size + 48) // WORDS_PER_ROW
    return int(note.uses)


@inline
def _note(scratch: BitScratch, item: int) -> Record:
    note = scratch.notes[item]
    if note.stamp != scratch.chunk[0].stamp:
        note.stamp, note.free, note.flipped = scratch.chunk[0].stamp, NONE, NONE
    return note


@inline
def _allot(scratch: BitScratch) -> int:
    chunk = scratch.chunk[0]
    chunk.top += chunk.size
    return int(chunk.top - chunk.size)


@inline
def _part(scratch: BitScratch, at: int) -> slice:
    return slice(at, at + scratch.chunk[0].size)


@inline
def _gather(scratch: BitScratch, bitmap: Int64s, words: Int64s) -> bool:
    """Copy the chunk's rows of a bitmap, and return whether any is set."""
    start, alive = scratch.chunk[0].start, 0
    index, rows = scratch.packed[start:], scratch.rows[start:]
    for j in range(len(words)):
        words[j] = bitmap[index[j]] & rows[j]
        alive |= words[j]
    return alive != 0


@inline
def _weigh(state: BitState, scratch: BitScratch, rows: Int64s, within: Int64s) -> int:
    index, weight = scratch.packed[scratch.chunk[0].start :], 0
    if state.weights[index[0]] == state.weights[index[len(rows) - 1]]:
        for j in range(len(rows)):
            weight += popcount(rows[j] & within[j])
        return int(weight * state.weights[index[0]])
    for j in range(len(rows)):
        weight += popcount(rows[j] & within[j]) * state.weights[index[j]]
    return weight


@routine
def _change(
    state: BitState,
    scratch: BitScratch,
    element: int,
    old: Int64s,
    changed: Int64s,
    touched: int,
    commit: bool,
) -> int:
    """Of the changed rows, the element loses the old ones and gains the others."""
    gain = _weigh(state, scratch, changed, changed) - 2 * _weigh(state, scratch, changed, old)
    if commit:
        _toggle(state, scratch, element, changed)
    return tally(scratch, touched, element, gain)


@inline
def _toggle(state: BitState, scratch: BitScratch, element: int, rows: Int64s) -> None:
    uses, index = state.uses[state.seats[element].slot], scratch.packed[scratch.chunk[0].start :]
    for j in range(len(rows)):
        uses[index[j]] ^= rows[j]
