"""Cover rows again under a change to the table, and tally the usages that differ."""

from numpy import uint32, uint64

from krimp.base.arrays import NONE, Int32s, Int64s
from krimp.engine.ledger import tally, trial_precedes
from krimp.engine.rows.state import WORD, Arena, Change, Scratch, State
from krimp.jit.instructions import lowest_bit, popcount, prefetch
from krimp.jit.kernels import inline, routine

PREFETCHED_ROWS = 8
PREFETCHED_LINES = 4
RUN = 16


@inline
def mark(scratch: Scratch, items: Int32s, value: int) -> None:
    for i in range(len(items)):
        scratch.marks[uint32(items[i])] = value


@inline
def mask_marked(state: State, scratch: Scratch, row: int, words: int) -> int:
    """Set `scratch.mask` to the row's marked items, and count them."""
    start, end = state.rows.starts[row], state.rows.starts[row + 1]
    count = 0
    for w in range(words):
        word = 0
        items = state.rows.items[start + WORD * w : min(end, start + WORD * (w + 1))]
        for i in range(len(items)):
            word |= scratch.marks[uint32(items[i])] << i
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
    prefetch(state.arena, block.start)
    prefetch(state.rows.items, state.rows.starts[row])
    end = block.list_start + block.listed * (block.words + 1)
    for line in range(PREFETCHED_LINES):
        prefetch(state.arena, end - 1 - 16 * line)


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
        _take(scratch, 0, state.totals[0].elements, scratch.mask, 0, words)
        taken = 1
    for i in range(gather_fitting(state, scratch, row, words, change.length) - 1, -1, -1):
        at = scratch.fitting[i]
        if fits(arena, at + 1, scratch.residual, words) and arena[at] != change.removed:
            _take(scratch, taken, arena[at], arena, at + 1, words)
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
    return kept if fits(scratch.mask, 0, residual, words) else NONE


@inline
def release_shorter(state: State, residual: Int64s, row: int, words: int, k: int) -> int:
    """Write the row's k-residual, and return how many entries of its cover lie outside of it."""
    arena, block = state.arena, state.blocks[row]
    kept = int(block.taken)
    for w in range(words):
        residual[w] = arena[block.start + w]
    at = block.start + words + (kept - 1) * (words + 1)
    while kept and size_of(arena, at + 1, words) < k:
        _toggle(arena, at + 1, residual, words)
        kept, at = kept - 1, at - (words + 1)
    return kept


@inline
def gather_fitting(state: State, scratch: Scratch, row: int, words: int, longest: int) -> int:
    """The table's entries that fit the residual, last in cover order first.

    None of them lies ahead of the change: such an entry was taken, or did not fit a larger
    residual. So only the short end of the list is read.
    """
    block = state.blocks[row]
    longest = min(longest, size_of(scratch.residual, 0, words))
    at, count = block.list_start + (block.listed - 1) * (words + 1), 0
    while at >= block.list_start and size_of(state.arena, at + 1, words) <= longest:
        # Whether an entry fits is hard to predict, so a run of them is tested without a branch.
        run, fitting = min((at - block.list_start) // (words + 1) + 1, RUN), 0
        for i in range(run):
            fitting |= fits(state.arena, at + 1 - i * (words + 1), scratch.residual, words) << i
        while fitting:
            place = at - lowest_bit(fitting) * (words + 1)
            if state.keys[state.arena[uint64(place)]]:
                scratch.fitting[uint64(count)] = place
                count += 1
            fitting &= fitting - 1
        at -= run * (words + 1)
    return count


@inline
def size_of(masks: Arena | Int64s, at: int, words: int) -> int:
    size = 0
    for w in range(words):
        size += popcount(masks[uint64(at + w)])
    return size


@inline
def fits(masks: Arena | Int64s, at: int, residual: Int64s, words: int) -> bool:
    outside = 0
    for w in range(words):
        outside |= masks[uint64(at + w)] & ~residual[w]
    return outside == 0


@inline
def _toggle(masks: Arena | Int64s, at: int, residual: Int64s, words: int) -> None:
    for w in range(words):
        residual[w] ^= masks[at + w]


@inline
def _take(
    scratch: Scratch, taken: int, element: int, masks: Arena | Int64s, at: int, words: int
) -> None:
    scratch.cover[taken * (words + 1)] = element
    for w in range(words):
        scratch.cover[taken * (words + 1) + 1 + w] = masks[at + w]
    _toggle(masks, at, scratch.residual, words)


@inline
def _store(state: State, scratch: Scratch, row: int, kept: int, taken: int) -> None:
    block = state.blocks[row]
    words, stride = block.words, block.words + 1
    block.taken = kept + taken
    for i in range(taken * stride):
        state.arena[block.start + words + kept * stride + i] = scratch.cover[i]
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
                state.bitmaps[k, bitmap, row >> 6] ^= 1 << (row & 63)
