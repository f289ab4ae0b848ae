"""Cover rows again under a change to the table, and tally the usages that differ."""

from krimp.base.arrays import NONE, Int32s, Int64s
from krimp.engine.ledger import tally, trial_precedes
from krimp.engine.rows.state import RUN, WORD, Arena, Change, Scratch, State
from krimp.jit.instructions import disjoint, lowest_bit, popcount, prefetch
from krimp.jit.kernels import inline, routine

PREFETCHED_ROWS = 4
# Words of the arena in a cache line.
LINE = 16


@inline
def mark(scratch: Scratch, items: Int32s, value: int) -> None:
    for i in range(len(items)):
        scratch.marks[items[i]] = value


@inline
def mask_marked(state: State, scratch: Scratch, row: int, words: int) -> int:
    """Set `scratch.mask` to the row's marked items, and count them."""
    start, end = state.rows.starts[row], state.rows.starts[row + 1]
    count = 0
    for w in range(words):
        word = 0
        for i in range(min(end, start + WORD * (w + 1)) - 1, start + WORD * w - 1, -1):
            word = 2 * word + scratch.marks[state.rows.items[i]]
        scratch.mask[w] = word
        count += popcount(word)
    return count


@routine
def cover_rows(state: State, scratch: Scratch, change: Change, count: int, commit: bool) -> int:
    """Cover `scratch.found[:count]` as if the change were made; a new itemset must be marked.

    Returns the length of `scratch.touched`. With `commit` the rows keep their new covers.
    """
    touched = ahead = 0
    for i in range(count):
        while ahead < min(count, i + PREFETCHED_ROWS):
            prefetch_row(state, scratch.found[ahead])
            ahead += 1
        row = scratch.found[i]
        words = state.blocks[row].words
        scratch.work[0] += (words + 1) // 2
        # When the number of words is a constant, the compiler drops every loop over them.
        if words == 1:
            touched, kept, taken = cover(state, scratch, change, row, 1, touched)
        elif words == 2:
            touched, kept, taken = cover(state, scratch, change, row, 2, touched)
        else:
            touched, kept, taken = cover(state, scratch, change, row, words, touched)
        if commit and kept != NONE:
            _store(state, scratch, row, kept, taken)
    return touched


@inline
def prefetch_row(state: State, row: int) -> None:
    block = state.blocks[row]
    prefetch(state.rows.items, state.rows.starts[row])
    for at in range(block.start, block.list_start + block.room * (block.words + 1), LINE):
        prefetch(state.arena, at)


@inline
def cover(
    state: State, scratch: Scratch, change: Change, row: int, words: int, touched: int
) -> tuple[int, int, int]:
    """Cover the row from where the change bears on it, and tally the difference.

    Returns the length of `scratch.touched`, how many of the row's entries stay (NONE: the row
    is unaffected), and how many follow them in `scratch.cover`. `scratch.residual` is left over.
    """
    arena, block, weight = state.arena, state.blocks[row], state.rows.weights[row]
    kept, taken = _release(state, scratch, change, row, words), 0
    if kept == NONE:
        return touched, NONE, 0
    if change.removed == NONE:
        _take(scratch, 0, state.totals[0].elements, scratch.mask, 0, 1, words)
        taken = 1
    for first in range(0, block.listed, RUN):
        fitting = fitting_run(state, scratch.residual, row, words, first)
        while fitting:
            at = block.list_start + first + lowest_bit(fitting)
            pattern, fitting = arena[at], fitting & fitting - 1
            if state.keys[pattern] and pattern != change.removed:
                _take(scratch, taken, pattern, arena, at + block.room, block.room, words)
                fitting &= fitting_run(state, scratch.residual, row, words, first)
                taken += 1
    for i in range(kept, block.taken):
        element = arena[block.start + words + i * (words + 1)]
        touched = tally(scratch, touched, element, -weight)
    for i in range(taken):
        touched = tally(scratch, touched, scratch.cover[i * (words + 1)], weight)
    for w in range(words):
        left = scratch.residual[w]
        differing = left ^ arena[block.start + w]
        while differing:
            bit = lowest_bit(differing)
            item = state.rows.items[state.rows.starts[row] + WORD * w + bit]
            touched = tally(scratch, touched, item, weight if left >> bit & 1 else -weight)
            differing &= differing - 1
    return touched, kept, taken


@inline
def _release(state: State, scratch: Scratch, change: Change, row: int, words: int) -> int:
    """Undo the row's cover back to the change's place in cover order, into `scratch.residual`.

    Returns how many entries stay, or NONE if the row does not take the element in question.
    """
    arena, block, residual = state.arena, state.blocks[row], scratch.residual
    for w in range(words):
        residual[w] = arena[block.start + w]
    kept: int = block.taken
    while kept:
        at = block.start + words + (kept - 1) * (words + 1)
        element = arena[at]
        if change.removed == NONE and not trial_precedes(
            state, scratch, change.length, change.support, element
        ):
            break
        _toggle(arena, at + 1, residual, words)
        kept -= 1
        if element == change.removed:
            return kept
    if change.removed != NONE or mask_marked(state, scratch, row, words) < change.length:
        return NONE
    outside = 0
    for w in range(words):
        outside |= scratch.mask[w] & ~residual[w]
    return NONE if outside else kept


@inline
def release_shorter(state: State, residual: Int64s, row: int, words: int, k: int) -> int:
    """Write the row's k-residual, and return how many entries of its cover lie outside of it."""
    arena, block = state.arena, state.blocks[row]
    kept = int(block.taken)
    for w in range(words):
        residual[w] = arena[block.start + w]
    at = block.start + words + (kept - 1) * (words + 1)
    while kept and _size(arena, at + 1, words) < k:
        _toggle(arena, at + 1, residual, words)
        kept, at = kept - 1, at - (words + 1)
    return kept


@inline
def fitting_run(state: State, residual: Int64s, row: int, words: int, first: int) -> int:
    """A bit for each entry of the row's list from `first` on, up to a run, that fits the residual.

    No pattern that fits lies ahead of the change: it was taken, or did not fit a larger residual.
    """
    block = state.blocks[row]
    fitting = (1 << min(block.listed - first, RUN)) - 1
    for w in range(words):
        masks = block.list_start + (1 + w) * block.room
        fitting &= disjoint(state.arena, masks + first, ~residual[w])
    return int(fitting)


@inline
def _size(masks: Arena, at: int, words: int) -> int:
    size = 0
    for w in range(words):
        size += popcount(masks[at + w])
    return size


@inline
def _toggle(masks: Arena, at: int, residual: Int64s, words: int) -> None:
    for w in range(words):
        residual[w] ^= masks[at + w]


@inline
def _take(
    scratch: Scratch,
    taken: int,
    element: int,
    masks: Arena | Int64s,
    at: int,
    step: int,
    words: int,
) -> None:
    """Add an entry to `scratch.cover`. The words of its mask lie `step` apart."""
    scratch.cover[taken * (words + 1)] = element
    for w in range(words):
        mask = scratch.cover[taken * (words + 1) + 1 + w] = masks[at + w * step]
        scratch.residual[w] ^= mask


@inline
def _store(state: State, scratch: Scratch, row: int, kept: int, taken: int) -> None:
    block = state.blocks[row]
    words, stride = block.words, block.words + 1
    block.taken = kept + taken
    for i in range(taken * stride):
        state.arena[block.start + words + kept * stride + i] = scratch.cover[i]
    state.longest[row] = _size(state.arena, block.start + words + 1, words) if block.taken else 1
    for w in range(words):
        newly_left = scratch.residual[w] & ~state.arena[block.start + w]
        state.arena[block.start + w] = scratch.residual[w]
        _set_covered_by(state, row, w, newly_left, 1)
        for i in range(taken):
            element, mask = scratch.cover[i * stride], scratch.cover[i * stride + 1 + w]
            _set_covered_by(state, row, w, mask, state.elements[element].length)


@inline
def _set_covered_by(state: State, row: int, w: int, mask: int, length: int) -> None:
    after = min(length, len(state.bitmaps) - 2)
    while mask:
        at = state.rows.starts[row] + WORD * w + lowest_bit(mask)
        mask &= mask - 1
        before, state.covered_by[at] = state.covered_by[at], after
        bitmap = state.bitmap_of[state.rows.items[at]]
        if bitmap != NONE:
            # The item is in the k-residual exactly if k is above the length that covers it.
            for k in range(min(before, after) + 1, max(before, after) + 1):
                word = state.bitmaps[k, bitmap, row >> 6] ^ 1 << (row & 63)
                if not (word and state.bitmaps[k, bitmap, row >> 6]):
                    state.occupied[k, bitmap, row >> 12] ^= 1 << (row >> 6 & 63)
                state.bitmaps[k, bitmap, row >> 6] = word
