"""The bit engine's part in growth: counting the rows that use two elements, and pricing a union."""

from numpy import uint32

from krimp.base.arrays import Bools, Int32s, Int64s, Record, Records
from krimp.engine.bits.cover import cover_words
from krimp.engine.bits.find import WORDS_PER_ROW, find_holders, keep_takers, place_of_trial
from krimp.engine.bits.state import BitScratch, BitState
from krimp.engine.estimates import Offers, bounds, offer, price_offers
from krimp.engine.ledger import tally
from krimp.engine.pair_counts import Uses, offer_listed
from krimp.engine.sizes import price
from krimp.jit.instructions import lowest_bit, popcount
from krimp.jit.kernels import inline, kernel

# Partners are counted this many at a time, so that their counts stay in the cache.
TILE = 512


@kernel
def estimate_by_lists(
    state: BitState,
    scratch: BitScratch,
    offers: Offers,
    used: Int32s,
    changed: Bools,
    uses: Uses,
    ends: Int64s,
) -> None:
    """For sparse covers: list each row's elements, in the order of `used`: the changed first.

    `ends` has a 0 for each bit of a bitmap.
    """
    _list_uses(state, used, ends, uses.covers[:0])
    size = 0
    for row in range(len(ends)):
        length, ends[row] = ends[row], size
        if length:
            uses.covers[size + length] = -state.weights[row >> 6]
            size += length + 1
    _list_uses(state, used, ends, uses.covers)
    scratch.work[0] += (2 * len(used) * len(state.weights) + 8 * size) // WORDS_PER_ROW
    offer_listed(state, scratch, offers, uses, size, changed)


@inline
def _list_uses(state: BitState, used: Int32s, ends: Int64s, covers: Int32s) -> None:
    for element in used:
        bitmap = state.uses[state.seats[element].slot]
        for w in range(len(bitmap)):
            word = bitmap[w]
            while word:
                row = uint32(64 * w + lowest_bit(word))
                word &= word - 1
                if len(covers):
                    covers[uint32(ends[row])] = element
                ends[row] += 1


@kernel
def estimate_by_words(
    state: BitState, scratch: BitScratch, offers: Offers, used: Int32s, firsts: int, room: Int64s
) -> None:
    """For dense covers: pair each of `used[:firsts]` with those behind it, word by word.

    `room` has a line for each word and three more, as long as `used`.
    """
    words, both, fewest, whole = room[:-3], room[-3], room[-2], room[-1]
    for i in range(len(used)):
        fewest[i], whole[i] = bounds(state, used[i])
        for w in range(len(words)):
            words[w, i] = state.uses[state.seats[used[i]].slot, w]
    steps, kept = 8 * room.size, offers.counts[0].offered
    for i in range(firsts):
        partners = 0
        for start in range(i + 1, len(used), TILE):
            tile = slice(start, min(start + TILE, len(used)))
            counts, promising = both[: tile.stop - start], 0
            steps += _count_tile(state, words, i, start, counts)
            low, exactly, own_low, own_exactly = fewest[tile], whole[tile], fewest[i], whole[i]
            for j in range(len(counts)):
                count = counts[j]
                pays = (count >= max(own_low, low[j])) | (count == own_exactly)
                counts[j] = count * (pays | (count == exactly[j]))
                promising |= counts[j]
            for j in range(len(counts) if promising else 0):
                if counts[j]:
                    partner = used[start + j]
                    scratch.touched[partners], scratch.tally[partner] = partner, counts[j]
                    partners += 1
        steps += 40 * partners
        if not offer(state, scratch, offers, used[i], partners):
            break
    scratch.work[0] += steps // (4 * WORDS_PER_ROW) + offers.counts[0].offered - kept


@inline
def _count_tile(state: BitState, words: Int64s, first: int, start: int, counts: Int64s) -> int:
    """Four words to a pass. Returns the steps that this took."""
    counts[:] = 0
    steps, last = 3 * len(counts), len(words) - 1
    for w in range(0, len(words), 4):
        x, y, z = min(w + 1, last), min(w + 2, last), min(w + 3, last)
        a, b = words[w, first], words[x, first] * (x > w)
        c, d = words[y, first] * (y > x), words[z, first] * (z > y)
        if a | b | c | d:
            at_w, at_x = words[w, start:], words[x, start:]
            at_y, at_z = words[y, start:], words[z, start:]
            sa, sb = lowest_bit(state.weights[w]), lowest_bit(state.weights[x])
            sc, sd = lowest_bit(state.weights[y]), lowest_bit(state.weights[z])
            for j in range(len(counts)):
                counts[j] += (popcount(a & at_w[j]) << sa) + (popcount(b & at_x[j]) << sb)
                counts[j] += (popcount(c & at_y[j]) << sc) + (popcount(d & at_z[j]) << sd)
            steps += 3 * len(counts) + 64
    return steps


@kernel
def may_gain(state: BitState, changed: Bools, used: Int32s) -> tuple[int, int, int, int]:
    """List the elements that some union could gain with, the changed ones first.

    Returns the number of those and of all, and their usages.
    """
    least = len(state.log2)
    for pattern in state.order[: state.patterns[0]]:
        least = min(least, state.elements[pattern].usage or least)
    firsts = count = first_uses = uses = 0
    for wanted in (True, False):
        firsts, first_uses = count, uses
        for element in range(state.totals[0].elements):
            usage = state.elements[element].usage
            if (
                usage
                and changed[element] == wanted
                and usage >= min(least, bounds(state, element)[0])
            ):
                used[count], count, uses = element, count + 1, uses + usage
    return firsts, count, first_uses, uses


@kernel
def price_pairs(
    state: BitState,
    scratch: BitScratch,
    rejected: Int64s,
    pairs: Records,
    wanted: int,
    max_work: float,
) -> int:
    return price_offers(state, scratch, rejected, pairs, wanted, max_work, _price_union)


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
    place = place_of_trial(state, scratch, length, pair.support)
    count = keep_takers(state, scratch, length, place)
    touched = cover_words(state, scratch, element, items, place, count, touched, False)
    return price(state, scratch, touched, length)
