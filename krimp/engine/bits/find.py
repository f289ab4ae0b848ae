"""Which rows hold an itemset, and which of those would take it. Both end up in `scratch.rows`."""

from krimp.base.arrays import NONE, Int32s
from krimp.engine.bits.state import BitScratch, BitState
from krimp.jit.instructions import popcount
from krimp.jit.kernels import inline, routine

# Going through this many words takes about as long as the row engine does for a row.
WORDS_PER_ROW = 96


@inline
def find_holders(state: BitState, scratch: BitScratch, items: Int32s) -> int:
    """Fill all words of `scratch.rows`, and return the support."""
    rows, support = scratch.rows, 0
    rows[:] = -1
    for item in items:
        holds = state.holds[item]
        for w in range(len(holds)):
            rows[w] &= holds[w]
    for w in range(len(state.weights)):
        support += popcount(rows[w]) * state.weights[w]
    scratch.work[0] += 1 + (len(items) + 4) * len(rows) // (4 * WORDS_PER_ROW)
    return support


@inline
def pack(scratch: BitScratch) -> int:
    """Drop the empty words of `scratch.rows`, and return how many are left."""
    count = 0
    for w in range(len(scratch.rows) - 1):
        word = scratch.rows[w]
        scratch.packed[count], scratch.rows[count] = w, word
        count += word != 0
    return count


@routine
def keep_takers(state: BitState, scratch: BitScratch, length: int, place: int) -> int:
    """Pack the holders, without those in which an earlier pattern takes one of the items."""
    count, chunk, steps = pack(scratch), scratch.chunk[0], 0
    chunk.stamp += 1
    for item in scratch.itemset[:length]:
        link = state.links[item].next
        while count and link != NONE and state.seats[state.links[link].element].place < place:
            element, link = state.links[link].element, state.links[link].next
            steps += 2
            if scratch.notes[element].stamp != chunk.stamp:
                scratch.notes[element].stamp = chunk.stamp
                uses, kept = state.uses[state.seats[element].slot], 0
                for j in range(count):
                    w = scratch.packed[j]
                    word = scratch.rows[j] & ~uses[w]
                    scratch.packed[kept], scratch.rows[kept] = w, word
                    kept += word != 0
                count, steps = kept, steps + 8 + count
    scratch.work[0] += steps // WORDS_PER_ROW
    return count
