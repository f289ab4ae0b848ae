"""Price up to 64 candidates of one support and length at once.

Candidates that are close in Krimp's order are taken by much the same rows. So each of those rows
is covered once for the whole batch, on words that have a bit for each candidate.
"""

from math import log, log2
from typing import NamedTuple

import numpy as np
from numpy import uint64

from krimp.base.arrays import Floats, Int32s, Int64s, Records
from krimp.base.settings import MARGIN
from krimp.engine.ledger import compare_itemsets, tally
from krimp.engine.rows.cover import fits, gather_fitting, prefetch_row, release_shorter
from krimp.engine.rows.state import PADDING, WORD, Scratch, State
from krimp.engine.sizes import price
from krimp.jit.instructions import lowest_bit
from krimp.jit.kernels import inline, routine

BATCH = 64
BITS = (1 << np.arange(32)).astype(np.int32)
PREFETCHED_ROWS = 4

STATUS = np.dtype(
    [
        ("length", "i8"),
        ("size", "i8"),  # The candidates in the batch.
        ("rows", "i8"),  # The rows that take any of them.
        ("tried", "i8"),  # The candidates of earlier batches.
        ("steps", "i8"),  # The candidates and rows of earlier batches.
        ("gain", "i8"),  # Whether `Batch.best` is set.
        ("gain_cube", "i8"),
        ("ceilings_at", "i8"),  # After this many steps the ceilings are worth setting.
        ("most_saved", "i8"),  # What `set_ceilings` returned, or NONE before that.
    ]
)


class Batch(NamedTuple):
    """A thread's memory for pricing. Each set of candidates is a word; most are 0 between uses."""

    status: Records
    itemsets: Int32s
    """Each candidate's items, in any order."""
    cubes: Int64s
    """Which cube each candidate came from."""
    having: Int64s
    """By item, the candidates that have it."""
    rows: Int32s
    taken: Int64s
    """By row, the candidates that it would take."""
    uncovered: Int64s
    """For each item of the row at hand, the candidates under which it is still uncovered."""
    losing: Int64s
    """By pattern, the candidates under which the row at hand stops using it."""
    slot_of: Int32s
    """By element, its place in the next three arrays, or 0 if no usage of it has changed."""
    elements: Int32s
    changed: Int64s
    """The candidates that may change the element's usage."""
    changes: Int32s
    """For each candidate, by how much."""
    bounds: Floats
    growth: Int64s
    """By candidate, the change in the sum of all usages."""
    best: Int32s
    """The first gain."""


def new_batch(state: State, longest: int) -> Batch:
    items, rows, slots = len(state.bitmap_of), len(state.blocks), len(state.elements) + 1
    return Batch(
        status=np.zeros(PADDING, STATUS),
        itemsets=np.empty((BATCH, longest), np.int32),
        cubes=np.empty(BATCH, np.int64),
        having=np.zeros(items, np.int64),
        rows=np.empty(rows + 1, np.int32),
        taken=np.zeros(rows, np.int64),
        uncovered=np.empty(longest + PADDING, np.int64),
        losing=np.zeros(slots, np.int64),
        slot_of=np.zeros(slots, np.int32),
        elements=np.empty(slots, np.int32),
        changed=np.zeros(slots, np.int64),
        changes=np.zeros(slots * BATCH, np.int32),
        bounds=np.empty(BATCH),
        growth=np.empty(BATCH, np.int64),
        best=np.empty(longest, np.int32),
    )


@routine
def price_batch(state: State, scratch: Scratch, batch: Batch) -> None:
    """Empty the batch, and note its first gain if that comes before `batch.best`."""
    status, slots, ahead = batch.status[0], 1, 0
    for i in range(status.rows):
        while ahead < min(status.rows, i + PREFETCHED_ROWS):
            prefetch_row(state, batch.rows[ahead])
            ahead += 1
        row = batch.rows[i]
        words = state.blocks[row].words
        # As in `cover_rows`, a constant lets the compiler drop the loops over words.
        if words == 1:
            slots = _cover_row(state, scratch, batch, row, 1, slots)
        elif words == 2:
            slots = _cover_row(state, scratch, batch, row, 2, slots)
        else:
            slots = _cover_row(state, scratch, batch, row, words, slots)
    _bound_prices(state, batch, slots)
    for candidate in range(status.size):
        for item in batch.itemsets[candidate, : status.length]:
            batch.having[uint64(item)] = 0
        # The evidence code has no bound.
        if batch.bounds[candidate] < 0 or len(state.written):
            _price_exactly(state, scratch, batch, slots, candidate)
    for slot in range(1, slots):
        batch.slot_of[batch.elements[slot]] = batch.changed[slot] = 0
    for i in range(BATCH, slots * BATCH):
        batch.changes[uint64(i)] = 0
    status.tried += status.size
    status.steps += status.size + status.rows
    status.size = status.rows = 0


@inline
def _cover_row(
    state: State, scratch: Scratch, batch: Batch, row: int, words: int, slots: int
) -> int:
    """Cover the row under each candidate that it takes, and count the usages that change.

    `scratch.mask` has the row's residual, and `scratch.residual` those of its items that are
    still uncovered under at least one candidate.
    """
    arena, block, weight = state.arena, state.blocks[row], state.rows.weights[row]
    length, start = batch.status[0].length, state.rows.starts[row]
    taken, batch.taken[row] = batch.taken[row], 0
    cover, stride = block.start + words, words + 1
    kept = release_shorter(state, scratch.mask, row, words, length)
    for i in range(kept, block.taken):
        batch.losing[arena[uint64(cover + i * stride)]] = taken
    for w in range(words):
        bits, residual = scratch.mask[w], 0
        while bits:
            at = WORD * w + lowest_bit(bits)
            left = taken & ~batch.having[uint64(state.rows.items[uint64(start + at)])]
            batch.uncovered[uint64(at)] = left
            residual |= int(left != 0) << lowest_bit(bits)
            bits &= bits - 1
        scratch.residual[w] = residual
    for i in range(gather_fitting(state, scratch, row, words, length - 1) - 1, -1, -1):
        entry = scratch.fitting[uint64(i)]
        if fits(arena, entry + 1, scratch.residual, words):
            pattern, using = arena[uint64(entry)], _take(state, scratch, batch, entry, words)
            if batch.losing[pattern]:
                batch.losing[pattern] ^= using
            elif using:
                slots = _count(batch, slots, pattern, using, weight)
    for i in range(kept, block.taken):
        pattern = arena[uint64(cover + i * stride)]
        slots = _count(batch, slots, pattern, batch.losing[pattern], -weight)
        batch.losing[pattern] = 0
    for w in range(words):
        leftover = np.int64(arena[uint64(block.start + w)])
        bits = scratch.residual[w] | leftover
        while bits:
            at, was_left = WORD * w + lowest_bit(bits), leftover >> lowest_bit(bits) & 1
            differing = batch.uncovered[uint64(at)] ^ taken & -was_left
            if differing:
                item = state.rows.items[uint64(start + at)]
                slots = _count(batch, slots, item, differing, (1 - 2 * was_left) * weight)
            bits &= bits - 1
    return _count(batch, slots, state.totals[0].elements, taken, weight)


@inline
def _take(state: State, scratch: Scratch, batch: Batch, entry: int, words: int) -> int:
    """Cover the entry's items under the candidates that leave them all uncovered. Returns those."""
    using = -1
    for w in range(words):
        bits = np.int64(state.arena[uint64(entry + 1 + w)])
        while bits:
            using &= batch.uncovered[uint64(WORD * w + lowest_bit(bits))]
            bits &= bits - 1
    for w in range(words if using else 0):
        bits, covered = np.int64(state.arena[uint64(entry + 1 + w)]), 0
        while bits:
            at = uint64(WORD * w + lowest_bit(bits))
            batch.uncovered[at] &= ~using
            covered |= int(batch.uncovered[at] == 0) << lowest_bit(bits)
            bits &= bits - 1
        scratch.residual[w] ^= covered
    return using


@inline
def _count(batch: Batch, slots: int, element: int, candidates: int, change: int) -> int:
    """Change the element's usage under these candidates. Returns the number of slots in use."""
    known = batch.slot_of[uint64(element)]
    slot = uint64(known if known else slots)
    batch.slot_of[uint64(element)], batch.elements[slot] = slot, element
    batch.changed[slot] |= candidates
    # In 32-bit halves, this loop becomes a few vector instructions.
    for half in range(2):
        bits, first = np.int32(candidates >> 32 * half), slot * uint64(BATCH) + uint64(32 * half)
        for i in range(32):
            batch.changes[first + uint64(i)] += np.int32(change) if bits & BITS[i] else np.int32(0)
    return slots + int(known == 0)


@inline
def _bound_prices(state: State, batch: Batch, slots: int) -> None:
    """Set `batch.bounds` to just below the candidates' prices in the talk's code.

    In the formula of `talk.py`, only log T is not a sum over the elements. It is kept at its
    present value, and a tangent bounds what that leaves out.
    """
    totals, logs, status = state.totals[0], state.log2, batch.status[0]
    log_total, table = log2(totals.usage), totals.table_weight
    for candidate in range(status.size):
        standard = 0.0
        for item in batch.itemsets[candidate, : status.length]:
            standard += state.elements[uint64(item)].standard
        batch.bounds[candidate], batch.growth[candidate] = table * standard, 0
    for slot in range(1, slots):
        element, candidates = state.elements[batch.elements[slot]], batch.changed[slot]
        before, entry = element.usage, table * (element.standard + log_total)
        present = (entry if before else 0.0) - (before + table) * logs[before]
        while candidates:
            candidate = lowest_bit(candidates)
            change = batch.changes[uint64(slot * BATCH + candidate)]
            after = before + change
            bits = entry * min(after, 1) - (after + table) * logs[uint64(after)]
            batch.bounds[uint64(candidate)] += bits - present
            batch.growth[uint64(candidate)] += change
            candidates &= candidates - 1
    for candidate in range(status.size):
        growth = batch.growth[candidate]
        shorter_codes = table * (totals.used + slots) * min(growth, 0) / (totals.usage + growth)
        batch.bounds[candidate] += growth * log_total + (growth + shorter_codes) / log(2)


@inline
def _price_exactly(
    state: State, scratch: Scratch, batch: Batch, slots: int, candidate: int
) -> None:
    status, itemset = batch.status[0], scratch.itemset
    for i in range(status.length):
        item, at = batch.itemsets[candidate, i], i
        while at > 0 and itemset[at - 1] > item:
            itemset[at] = itemset[at - 1]
            at -= 1
        itemset[at] = item
    if status.gain and (
        state.totals[0].ties_listed or compare_itemsets(itemset, batch.best, status.length) > 0
    ):
        return
    touched = 0
    for slot in range(1, slots):
        change = batch.changes[slot * BATCH + candidate]
        touched = tally(scratch, touched, batch.elements[slot], change)
    if price(state, scratch, touched, status.length) < -MARGIN:
        status.gain, status.gain_cube = 1, batch.cubes[candidate]
        for i in range(status.length):
            batch.best[i] = itemset[i]
