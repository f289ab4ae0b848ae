"""Which rows can take an itemset.

A row's k-residual is what elements of length k or more leave uncovered. These functions return
a superset of the rows asked for, in `scratch.found`; covering a row settles the rest.
"""

from krimp.base.arrays import NONE, Int32s
from krimp.engine.rows.state import Scratch, State
from krimp.jit.instructions import lowest_bit
from krimp.jit.kernels import inline, routine

# For this k, the k-residual is the whole row.
WHOLE = 1 << 30


@routine
def find_rows(state: State, scratch: Scratch, items: Int32s, k: int) -> int:
    """The rows whose k-residual has all of `items`; exactly those if k is WHOLE."""
    return max(0, find_cube_rows(state, scratch, items, len(items), 0, k))


@inline
def find_cube_rows(
    state: State, scratch: Scratch, items: Int32s, core: int, spare: int, k: int
) -> int:
    """The rows whose k-residual has `items[:core]`, and all but `spare` of the others.

    The core is not empty. Returns their number, or NONE if it finds that none has the core.
    """
    level = min(k, len(state.bitmaps) - 1)
    needed = core if spare else len(items)
    rarest = rarest_listed(state, items[:needed])
    if rarest != NONE:
        return _from_lists(state, scratch, items[:needed], level, rarest)
    words = common_words(state, scratch, items[:core], level)
    if not words:
        return NONE
    words = _narrow(state, scratch, items[core:needed], level, words)
    if 0 < spare < 15:
        for i in range(words):
            scratch.words[i] &= ~_missing_more(state, items[core:], spare, level, scratch.places[i])
    return list_rows(scratch, words)


@inline
def has_exact_bitmaps(state: State, items: Int32s, k: int) -> bool:
    """Whether the rows found for these items are exactly those whose k-residual has them."""
    return k < len(state.bitmaps) - 1 and rarest_listed(state, items) == NONE


@inline
def has_only_shorter(state: State, row: int, k: int) -> bool:
    """Whether the row's k-residual is known to be the whole row."""
    return bool(state.longest[row] < k)


@inline
def in_residual(state: State, row: int, item: int, k: int) -> int:
    """1 if the row's k-residual has this item of the row, and 0 if not."""
    bitmap = state.bitmap_of[item]
    if bitmap != NONE and k < len(state.bitmaps) - 1:
        return int(state.bitmaps[k, bitmap, row >> 6] >> (row & 63) & 1)
    return int(state.elements[state.covered_by[place_in_row(state, row, item)]].length < k)


@inline
def rarest_listed(state: State, items: Int32s) -> int:
    """Of the items that have no bitmap, the one with the fewest rows, or NONE."""
    starts, rarest = state.rows.holder_starts, NONE
    for i in range(len(items)):
        item = items[i]
        if state.bitmap_of[item] == NONE and (
            rarest == NONE or starts[item + 1] - starts[item] < starts[rarest + 1] - starts[rarest]
        ):
            rarest = item
    return rarest


@inline
def common_words(state: State, scratch: Scratch, items: Int32s, level: int) -> int:
    """Put the rows that have the items at this level in `scratch.words`; returns their length."""
    occupied, bitmaps, count = state.occupied[level], state.bitmaps[level], 0
    a, b, c, d = _four(state, items, len(items) - 1)
    e, f, g, h = _four(state, items, max(len(items) - 5, 0))
    for i in range(occupied.shape[1]):
        places = occupied[a, i] & occupied[b, i] & occupied[c, i] & occupied[d, i]
        places &= occupied[e, i] & occupied[f, i] & occupied[g, i] & occupied[h, i]
        while places:
            w, places = 64 * i + lowest_bit(places), places & places - 1
            word = bitmaps[a, w] & bitmaps[b, w] & bitmaps[c, w] & bitmaps[d, w]
            word &= bitmaps[e, w] & bitmaps[f, w] & bitmaps[g, w] & bitmaps[h, w]
            scratch.places[count], scratch.words[count] = w, word
            count += word != 0
    return _narrow(state, scratch, items[: max(len(items) - 8, 0) if count else 0], level, count)


@inline
def _narrow(state: State, scratch: Scratch, items: Int32s, level: int, count: int) -> int:
    """Keep the rows of `scratch.words` that have the items. Returns how many words are left."""
    bitmaps = state.bitmaps[level]
    for last in range(len(items) - 1, -1, -4):
        a, b, c, d = _four(state, items, last)
        kept = 0
        for i in range(count):
            w = scratch.places[i]
            word = scratch.words[i] & bitmaps[a, w] & bitmaps[b, w] & bitmaps[c, w] & bitmaps[d, w]
            scratch.places[kept], scratch.words[kept] = w, word
            kept += word != 0
        count = kept
    return count


@inline
def _four(state: State, items: Int32s, last: int) -> tuple[int, int, int, int]:
    """The bitmaps for one pass. The passes start with the last items, usually the rarest."""
    of = state.bitmap_of
    a, b, c = items[max(last - 3, 0)], items[max(last - 2, 0)], items[max(last - 1, 0)]
    return of[a], of[b], of[c], of[items[last]]


@inline
def list_rows(scratch: Scratch, words: int) -> int:
    """List the rows of `scratch.words[:words]` in `scratch.found`."""
    count = 0
    for i in range(words):
        word, first = scratch.words[i], 64 * scratch.places[i]
        while word:
            scratch.found[count] = first + lowest_bit(word)
            count, word = count + 1, word & word - 1
    return count


@inline
def _missing_more(state: State, items: Int32s, spare: int, level: int, w: int) -> int:
    """The rows of a word that lack more than `spare` items, by 4-bit counters that overflow."""
    overflow = 0
    start = 15 - spare
    ones, twos = -(start & 1), -(start >> 1 & 1)
    fours, eights = -(start >> 2 & 1), -(start >> 3 & 1)
    for i in range(len(items)):
        bitmap = state.bitmap_of[items[i]]
        carry = 0 if bitmap == NONE else ~state.bitmaps[level, bitmap, w]
        ones, carry = ones ^ carry, ones & carry
        twos, carry = twos ^ carry, twos & carry
        fours, carry = fours ^ carry, fours & carry
        eights, carry = eights ^ carry, eights & carry
        overflow |= carry
    return overflow


@inline
def _from_lists(state: State, scratch: Scratch, items: Int32s, level: int, rarest: int) -> int:
    starts, holders, found = state.rows.holder_starts, state.rows.holders, scratch.found
    count: int = starts[rarest + 1] - starts[rarest]
    for i in range(count):
        found[i] = holders[starts[rarest] + i]
    for j in range(len(items) - 1, -1, -1):  # The last are usually the rarest.
        item, kept = items[j], 0
        if item == rarest:
            continue
        if state.bitmap_of[item] != NONE:
            bitmap = state.bitmaps[level, state.bitmap_of[item]]
            for row in found[:count]:
                found[kept] = row
                kept += bitmap[row >> 6] >> (row & 63) & 1
        else:
            for row in found[:count]:
                scratch.has_item[row] = False
            for row in holders[starts[item] : starts[item + 1]]:
                scratch.has_item[row] = True
            for row in found[:count]:
                found[kept] = row
                kept += scratch.has_item[row]
        count = kept
    return count


@inline
def place_in_row(state: State, row: int, item: int) -> int:
    """Where this item of the row is in `rows.items`."""
    start, size = state.rows.starts[row], state.rows.starts[row + 1] - state.rows.starts[row]
    while size > 1:
        half = size >> 1
        start += half * (state.rows.items[start + half] <= item)
        size -= half
    return int(start)
