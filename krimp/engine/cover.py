"""Cover one row again under a change to the table, and tally the usages that differ."""

from numpy import uint32, uint64

from krimp.arrays import Int32s, Int64s
from krimp.engine.jit import inline
from krimp.engine.machine import lowest_bit, popcount
from krimp.engine.state import LOW_HALF, NONE, Change, Scratch, State


@inline
def compare(a: Int32s, b: Int32s, length: int) -> int:
    """Negative, 0 or positive as `a` is lexicographically before, equal to or after `b`."""
    for i in range(length):
        if a[i] != b[i]:
            return int(a[i] - b[i])
    return 0


@inline
def precedes(state: State, items: Int32s, length: int, support: int, element: int) -> bool:
    """Whether an itemset goes before the element in cover order."""
    other = state.elements[element]
    if length != other.length:
        return bool(length > other.length)
    if support != other.support:
        return bool(support > other.support)
    return compare(items, state.element_items[other.start :], length) < 0


@inline
def mark(scratch: Scratch, length: int, value: int) -> None:
    for i in range(length):
        scratch.marks[scratch.itemset[i]] = value


@inline
def mask_marked(state: State, scratch: Scratch, row: int, words: int) -> int:
    """Set `scratch.mask` to the row's marked items, and count them."""
    start, end = state.rows.starts[row], state.rows.starts[row + 1]
    count = 0
    for w in range(words):
        word = 0
        items = state.rows.items[start + 64 * w : min(end, start + 64 * w + 64)]
        for i in range(len(items)):
            word |= scratch.marks[uint32(items[i])] << i
        scratch.mask[w] = word
        count += popcount(word)
    return count


@inline
def _fits(masks: Int64s, at: int, residual: Int64s, words: int) -> bool:
    outside = 0
    for w in range(words):
        outside |= masks[at + w] & ~residual[w]
    return outside == 0


@inline
def _toggle(masks: Int64s, at: int, residual: Int64s, words: int) -> None:
    for w in range(words):
        residual[w] ^= masks[at + w]


@inline
def _tally(scratch: Scratch, touched: int, element: int, weight: int) -> int:
    before = scratch.tally[element]
    scratch.tally[element] = before + 2 * weight | 1
    scratch.touched[touched] = element
    return touched + int(before == 0)


@inline
def _take(scratch: Scratch, taken: int, header: int, masks: Int64s, at: int, words: int) -> None:
    scratch.cover[taken * (words + 1)] = header
    for w in range(words):
        scratch.cover[taken * (words + 1) + 1 + w] = masks[at + w]
    _toggle(masks, at, scratch.residual, words)


@inline
def _release(
    state: State, scratch: Scratch, change: Change, row: int, words: int
) -> tuple[int, bool]:
    """Undo the row's cover back to where the change first bears on it, into `scratch.residual`.

    Returns how many entries stay, NONE if all of the cover does, and whether the new itemset
    fits the residual.
    """
    arena, block, residual = state.arena, state.blocks[row], scratch.residual
    first, stride = block.start + words, words + 1
    for w in range(words):
        residual[w] = arena[block.start + w]
    removed_at = block.taken
    if change.removed != NONE:
        for i in range(block.taken):
            if arena[first + i * stride] & LOW_HALF == change.removed:
                removed_at = i
        if removed_at == block.taken and not change.length:
            return NONE, False
    kept = block.taken
    while kept:
        at = first + (kept - 1) * stride
        if kept <= removed_at and not precedes(
            state, scratch.itemset, change.length, change.support, arena[at] & LOW_HALF
        ):
            break
        _toggle(arena, at + 1, residual, words)
        kept -= 1
    fits = (
        change.length > 0
        and mask_marked(state, scratch, row, words) == change.length
        and _fits(scratch.mask, 0, residual, words)
    )
    return (kept if fits or removed_at < block.taken else NONE), fits


@inline
def _gather_fitting(state: State, scratch: Scratch, row: int, words: int, longest: int) -> int:
    """The held entries that fit the residual, last in cover order first.

    None of them lies ahead of the change: such an entry was taken, or did not fit a larger
    residual. So only the short end of the list is read.
    """
    block, size = state.blocks[row], 0
    for w in range(words):
        size += popcount(scratch.residual[w])
    too_long = min(size, longest) + 1 << 32
    at = block.held_start + (block.held - 1) * (words + 1)
    count = 0
    while at >= block.held_start and state.arena[uint64(at)] < too_long:
        scratch.fitting[uint64(count)] = at
        count += _fits(state.arena, at + 1, scratch.residual, words)
        at -= words + 1
    return count


@inline
def cover(
    state: State, scratch: Scratch, change: Change, row: int, words: int, touched: int
) -> tuple[int, int, int]:
    """Cover the row as if the change were made; the new itemset's items must be marked.

    Returns the length of `scratch.touched`, how many of the row's entries stay (NONE: the row
    is unaffected), and how many follow them in `scratch.cover`. `scratch.residual` is left over.
    """
    kept, pending = _release(state, scratch, change, row, words)
    if kept == NONE:
        return touched, NONE, 0
    arena, block, weight = state.arena, state.blocks[row], state.rows.weights[row]
    new_header = change.length << 32 | state.totals[0].elements
    taken, longest = 0, change.length
    if change.removed != NONE:
        longest = max(longest, state.elements[change.removed].length)
    else:
        _take(scratch, 0, new_header, scratch.mask, 0, words)
        taken, pending = 1, False
    for i in range(_gather_fitting(state, scratch, row, words, longest) - 1, -2, -1):
        at = scratch.fitting[max(i, 0)]
        if pending and (
            i < 0
            or precedes(state, scratch.itemset, change.length, change.support, arena[at] & LOW_HALF)
        ):
            pending = False
            if _fits(scratch.mask, 0, scratch.residual, words):
                _take(scratch, taken, new_header, scratch.mask, 0, words)
                taken += 1
        if (
            i >= 0
            and _fits(arena, at + 1, scratch.residual, words)
            and arena[at] & LOW_HALF != change.removed
        ):
            _take(scratch, taken, arena[at], arena, at + 1, words)
            taken += 1
    for i in range(kept, block.taken):
        element = arena[block.start + words + i * (words + 1)] & LOW_HALF
        touched = _tally(scratch, touched, element, -weight)
    for i in range(taken):
        touched = _tally(scratch, touched, scratch.cover[i * (words + 1)] & LOW_HALF, weight)
    return _tally_singletons(state, scratch, row, words, touched), kept, taken


@inline
def _tally_singletons(state: State, scratch: Scratch, row: int, words: int, touched: int) -> int:
    start, weight = state.rows.starts[row], state.rows.weights[row]
    for w in range(words):
        now = scratch.residual[w]
        differing = now ^ state.arena[state.blocks[row].start + w]
        while differing:
            bit = lowest_bit(differing)
            item = state.rows.items[start + 64 * w + bit]
            touched = _tally(scratch, touched, item, weight if now >> bit & 1 else -weight)
            differing &= differing - 1
    return touched
