"""Count how a trial changes the usages, for all the changed slots of a chunk at once.

A *strip* is 32 cases. One word holds a slot's bits for a strip: those AFTER, and above them the
opposite of those BEFORE. So one count of bits gives the change, plus the number of cases.
"""

from krimp.base.arrays import Int32s, Record
from krimp.engine.ledger import tally
from krimp.engine.rows.batch import CHUNK, STRIP, own_cases
from krimp.engine.rows.state import AFTER, BEFORE, SLOT, Chunk, Scratch, State
from krimp.jit.instructions import VECTOR, lowest_bit, popcount
from krimp.jit.kernels import inline

LOWER = (1 << STRIP) - 1


@inline
def padded(changed: int) -> int:
    """Loops run to this many slots, so that they need no slow last part."""
    return (changed + VECTOR) & -VECTOR


@inline
def lay_out(state: State, chunk: Chunk, rows: Int32s, changed: int) -> None:
    """Fill `chunk.strips` and `chunk.digits` for a chunk that has just been covered."""
    width = padded(changed)
    for i in range(changed, width):
        chunk.changed[i] = 0
    for i in range(width):
        slot = chunk.changed[i]
        for w in range((len(rows) + 63) >> 6):
            after, other = chunk.words[slot + AFTER + w], ~chunk.words[slot + BEFORE + w]
            chunk.strips[2 * w * width + i] = after & LOWER | other << STRIP
            chunk.strips[(2 * w + 1) * width + i] = after >> STRIP & LOWER | other & ~LOWER
    for strip in range((len(rows) + STRIP - 1) // STRIP):
        _split_weights(state, chunk, rows[STRIP * strip : STRIP * (strip + 1)], strip)


@inline
def _split_weights(state: State, chunk: Chunk, rows: Int32s, strip: int) -> None:
    """A case counts once for each power of 2 that its row's weight has, times that power."""
    digits, repeated = chunk.digits[strip], 0
    for i in range(len(rows) - 1, -1, -1):
        repeated = 2 * repeated + (state.repeated[rows[i] >> 6] >> (rows[i] & 63) & 1)
    digits[0], count = ~repeated, 1
    while repeated:
        weight, digit = state.rows.weights[rows[lowest_bit(repeated)]], 0
        while weight >> digit:
            if digit == count:
                digits[digit], count = 0, count + 1
            digits[digit] |= repeated & -repeated & -(weight >> digit & 1)
            digit += 1
        repeated &= repeated - 1
    chunk.digit_counts[strip] = count


@inline
def count_changes(chunk: Chunk, trial: Record, start: int, changed: int) -> None:
    """Set `chunk.changes`, by the trial's cases in the chunk that begins at `start`."""
    width, changes = padded(changed), chunk.changes
    for i in range(width):
        changes[i] = 0
    first, end = max(trial.start - start, 0), min(trial.end - start, CHUNK)
    for strip in range(first // STRIP, (end + STRIP - 1) // STRIP):
        own, words = own_cases(trial, start + STRIP * strip) & LOWER, chunk.strips[strip * width :]
        for digit in range(chunk.digit_counts[strip]):
            cases = own & chunk.digits[strip, digit]
            both, count = cases | cases << STRIP, popcount(cases)
            for i in range(width if cases else 0):
                changes[i] += popcount(words[i] & both) - count << digit


@inline
def tally_changes(scratch: Scratch, changed: int, touched: int) -> int:
    """Add `chunk.changes` to the tally. Returns the new length of `scratch.touched`."""
    chunk = scratch.chunk
    for i in range(changed):
        if chunk.changes[i]:
            element = chunk.element_of[chunk.changed[i] // SLOT]
            touched = tally(scratch, touched, element, chunk.changes[i])
    return touched
