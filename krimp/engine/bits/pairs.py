"""The bit engine's part in growth: counting the rows that use two elements, and pricing a union."""

from krimp.base.arrays import Int64s, Record
from krimp.base.settings import MARGIN
from krimp.engine.bits.commit import insert, prune
from krimp.engine.bits.cover import cover_words
from krimp.engine.bits.find import WORDS_PER_ROW, find_holders, keep_takers
from krimp.engine.bits.state import BitScratch, BitState
from krimp.engine.estimates import Growth, estimate
from krimp.engine.ledger import can_grow, place_of_trial, tally
from krimp.engine.pair_counts import count_listed
from krimp.engine.shortlist import next_union
from krimp.engine.signals import stopped
from krimp.engine.sizes import price
from krimp.jit.instructions import lowest_bit, popcount
from krimp.jit.kernels import inline, kernel, routine

# Partners are counted this many at a time, so that their counts stay in the cache.
TILE = 512


@kernel
def insert_unions(state: BitState, scratch: BitScratch, growth: Growth, pruning: bool) -> int:
    """As `next_union`, but insert the unions right here for as long as there is room for them."""
    while True:
        length = next_union(state, scratch, growth, _count_pairs, _price_union)
        if length <= 0 or state.patterns[0] == len(state.free_slots) or not can_grow(state, length):
            return length
        suspects = insert(state, scratch, scratch.itemset[:length], growth.round[0].support)
        if pruning:
            prune(state, scratch, suspects, MARGIN)


@routine
def _count_pairs(state: BitState, scratch: BitScratch, growth: Growth) -> None:
    """By words where covers are dense, and by lists where that takes fewer steps."""
    current, uses, changed_uses = growth.round[0], 0, 0
    for i in range(current.used):
        uses += state.elements[growth.used[i]].usage
        if i < current.changed:
            changed_uses = uses
    by_lists = (state.words_per_pair * changed_uses + state.words_per_use) * uses
    if current.changed * current.used * (len(state.weights) + 8) < by_lists:
        _count_by_words(state, scratch, growth)
    else:
        count_listed(state, scratch, growth, _list_covers(state, scratch, growth))


@inline
def _list_covers(state: BitState, scratch: BitScratch, growth: Growth) -> int:
    """Fill `growth.covers`, each row in the order of `growth.used`, and return their size."""
    used, ends, size = growth.used[: growth.round[0].used], scratch.row_ends, 0
    ends[:] = 0
    for measuring in range(1, -1, -1):
        for element in used:
            bitmap = state.uses[state.seats[element].slot]
            for w in range(len(bitmap)):
                word = bitmap[w]
                while word:
                    row = 64 * w + lowest_bit(word)
                    word &= word - 1
                    if not measuring:
                        growth.covers[ends[row]] = element
                    ends[row] += 1
        for bit in range(len(ends) if measuring else 0):
            length, ends[bit] = ends[bit], size
            if length:
                growth.covers[size + length] = -state.weights[bit >> 6]
                size += length + 1
    scratch.work[0] += (2 * len(used) * len(state.weights) + 8 * size) // WORDS_PER_ROW
    return size


@inline
def _count_by_words(state: BitState, scratch: BitScratch, growth: Growth) -> None:
    """Pair each changed element with all behind it in `growth.used`."""
    used = growth.used[: growth.round[0].used]
    for i in range(len(used)):
        bitmap = state.uses[state.seats[used[i]].slot]
        for w in range(len(bitmap)):
            scratch.by_word[w * len(used) + i] = bitmap[w]
    steps = 8 * len(used) * (len(state.weights) + 3)
    for i in range(growth.round[0].changed):
        if stopped(state.signals):
            break
        partners = used[i + 1 :]
        for start in range(0, len(partners), TILE):
            joints = growth.joints[start : min(start + TILE, len(partners))]
            steps += _count_tile(state, scratch.by_word[i:], len(used), start + 1, joints)
        estimate(state, scratch, growth, used[i], partners)
    scratch.work[0] += steps // (4 * WORDS_PER_ROW)


@inline
def _count_tile(state: BitState, words: Int64s, stride: int, start: int, joints: Int64s) -> int:
    """Count the first element's rows with those from `start` on, four words to a pass.

    Word `w` of the element `i` is `words[w * stride + i]`. Returns the steps that this took.
    """
    joints[:] = 0
    steps, last = 3 * len(joints), len(state.weights) - 1
    for w in range(0, last + 1, 4):
        x, y, z = min(w + 1, last), min(w + 2, last), min(w + 3, last)
        a, b = words[w * stride], words[x * stride] * (x > w)
        c, d = words[y * stride] * (y > x), words[z * stride] * (z > y)
        if a | b | c | d:
            at_w, at_x = words[w * stride + start :], words[x * stride + start :]
            at_y, at_z = words[y * stride + start :], words[z * stride + start :]
            sa, sb = lowest_bit(state.weights[w]), lowest_bit(state.weights[x])
            sc, sd = lowest_bit(state.weights[y]), lowest_bit(state.weights[z])
            for j in range(len(joints)):
                joints[j] += (popcount(a & at_w[j]) << sa) + (popcount(b & at_x[j]) << sb)
                joints[j] += (popcount(c & at_y[j]) << sc) + (popcount(d & at_z[j]) << sd)
            steps += 3 * len(joints) + 64
    return steps


@inline
def _price_union(state: BitState, scratch: BitScratch, pair: Record, length: int) -> float:
    """A row that uses both parts takes the union instead, and nothing else changes in it."""
    element, items = state.totals[0].elements, scratch.itemset[:length]
    pair.support = find_holders(state, scratch, items)
    first = state.uses[state.seats[pair.first].slot]
    second, both = state.uses[state.seats[pair.second].slot], 0
    both_live = state.keys[pair.first] and state.keys[pair.second]  # Else a slot may be another's.
    for w in range(len(first) if both_live else 0):
        scratch.rows[w] &= ~(first[w] & second[w])
        both += popcount(first[w] & second[w]) * state.weights[w]
    touched = tally(scratch, 0, element, both)
    touched = tally(scratch, tally(scratch, touched, pair.first, -both), pair.second, -both)
    place = place_of_trial(state, scratch, state.order[: state.patterns[0]], length, pair.support)
    count = keep_takers(state, scratch, length, place)
    touched = cover_words(state, scratch, element, items, place, count, touched, False)
    return price(state, scratch, touched, length)
