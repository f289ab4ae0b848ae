"""Which rows can take an itemset.

A row's k-residual is what elements of length k or more leave uncovered. These functions return
a superset of the rows asked for, in `scratch.found`; covering a row settles the rest.
"""

from numpy import uint64

from krimp.base.arrays import NONE, Int32s, Int64s
from krimp.engine.rows.state import WORD, Scratch, State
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
        return _from_lists(state, scratch, items, needed, level, rarest)
    if not intersect(state, scratch.words, items[:core], level, True):
        return NONE
    if not intersect(state, scratch.words, items[core:needed], level, False):
        return 0
    return list_rows(state, scratch, items[core:], spare, level)


@inline
def has_exact_bitmaps(state: State, items: Int32s, k: int) -> bool:
    """Whether the rows found for these items are exactly those whose k-residual has them."""
    return k < len(state.bitmaps) - 1 and rarest_listed(state, items) == NONE


@inline
def in_residual(state: State, row: int, item: int, k: int) -> int:
    """1 if the row's k-residual has this item of the row, and 0 if not."""
    bitmap = state.bitmap_of[uint64(item)]
    if bitmap != NONE and k < len(state.bitmaps) - 1:
        return int(state.bitmaps[uint64(k), uint64(bitmap), uint64(row >> 6)] >> (row & 63) & 1)
    block, at = state.blocks[row], 0
    while state.rows.items[state.rows.starts[row] + at] != item:
        at += 1
    for i in range(block.taken):
        entry = block.start + block.words + i * (block.words + 1)
        if state.arena[entry + 1 + at // WORD] >> at % WORD & 1:
            return int(state.elements[state.arena[entry]].length < k)
    return 1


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
def intersect(state: State, words: Int64s, items: Int32s, level: int, afresh: bool) -> bool:
    """Keep the rows that have the items at this level. False once none is left."""
    bitmaps, of, every = state.bitmaps[level], state.bitmap_of, -int(afresh)
    # Each pass takes four items. It starts with the last, which are usually the rarest.
    for i in range(len(items) - 1, -1, -4):
        a, b = bitmaps[of[items[i]]], bitmaps[of[items[max(i - 1, 0)]]]
        c, d = bitmaps[of[items[max(i - 2, 0)]]], bitmaps[of[items[max(i - 3, 0)]]]
        alive = 0
        for w in range(len(words)):
            words[w] = (words[w] | every) & a[w] & b[w] & c[w] & d[w]
            alive |= words[w]
        if not alive:
            return False
        every = 0
    return True


@inline
def list_rows(state: State, scratch: Scratch, free: Int32s, spare: int, level: int) -> int:
    """List the rows of `scratch.words`; given a `spare`, those that lack no more free items."""
    words, count = scratch.words, 0
    for first in range(0, len(words), 16):
        nonzero = 0
        for i in range(16):
            nonzero |= int(words[uint64(first + i)] != 0) << i
        while nonzero:
            w = first + lowest_bit(nonzero)
            nonzero &= nonzero - 1
            word = words[w]
            if 0 < spare < 15:
                word = _missing_at_most(state, free, spare, level, w, word)
            while word:
                scratch.found[count] = 64 * w + lowest_bit(word)
                count += 1
                word &= word - 1
    return count


@inline
def _missing_at_most(state: State, items: Int32s, spare: int, level: int, w: int, word: int) -> int:
    """Count missing items for 64 rows at once, in 4-bit counters that overflow past `spare`."""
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
        word &= ~carry
    return word


@inline
def _from_lists(
    state: State, scratch: Scratch, items: Int32s, core: int, level: int, rarest: int
) -> int:
    starts, holders, found = state.rows.holder_starts, state.rows.holders, scratch.found
    count: int = starts[rarest + 1] - starts[rarest]
    for i in range(count):
        found[i] = holders[starts[rarest] + i]
    for j in range(core):
        item, kept = items[j], 0
        if item == rarest:
            continue
        if state.bitmap_of[item] != NONE:
            bitmap = state.bitmaps[level, state.bitmap_of[item]]
            for i in range(count):
                row = found[kept] = found[i]
                kept += bitmap[row >> 6] >> (row & 63) & 1
        else:
            i, at = 0, starts[item]
            while i < count and at < starts[item + 1]:
                row, other = found[i], holders[at]
                if row == other:
                    found[kept] = row
                    kept += 1
                i += row <= other
                at += other <= row
        count = kept
    return count
