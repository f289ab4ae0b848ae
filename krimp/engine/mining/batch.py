"""Price up to 64 candidates of one support and length at once.

Candidates that are close in Krimp's order are taken by much the same rows. So each of those rows
is covered once for the whole batch, on words that have a bit for each candidate.
"""

from math import log, log2
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Bools, Floats, Int32s, Int64s, Records
from krimp.base.settings import MARGIN
from krimp.engine.ledger import compare_itemsets, counts_evidence, tally
from krimp.engine.mining.cubes import Cubes, unpack
from krimp.engine.rows.cover import PREFETCHED_ROWS, fitting_run, prefetch_row, release_shorter
from krimp.engine.rows.state import PADDING, RUN, WORD, Scratch, State
from krimp.engine.sizes import price
from krimp.jit.instructions import add_where, lowest_bit
from krimp.jit.kernels import inline, routine

BATCH = 64
# The usage of an element changes by `amount` under each of the `candidates`.
NOTE = np.dtype([("candidates", "i8"), ("element", "i4"), ("amount", "i4")])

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
    cubes: Int64s
    """Which cube each candidate came from."""
    items: Int32s
    """Those of one cube."""
    having: Int64s
    """By item, the candidates that have it. Higher bits are set if the one being built has it."""
    rows: Int32s
    taken: Int64s
    """By row, the candidates that it would take."""
    uncovered: Int64s
    """For each item of the row at hand, the candidates under which it is still uncovered."""
    used: Int64s
    """For each pattern in the present cover of the row at hand, the candidates that it takes."""
    notes: Records
    """What changes in the row at hand. Under 64 candidates, that can be every pattern it has."""
    is_changed: Bools
    """By element, whether any candidate may change its usage."""
    changed: Int32s
    """Those elements."""
    changes: Int32s
    """For each element and candidate, the change in usage. The candidate's own is under the next
    free number of an element."""
    bounds: Floats
    """By candidate, its standard length, and later a bound on its price."""
    growth: Floats
    """By candidate, the change in the sum of all usages."""
    best: Int32s
    """The first gain."""


def new_batch(state: State, longest: int) -> Batch:
    items, rows, elements = len(state.bitmap_of), len(state.blocks), len(state.elements)
    return Batch(
        status=np.zeros(PADDING, STATUS),
        cubes=np.empty(BATCH, np.int64),
        items=np.empty(longest + PADDING, np.int32),
        having=np.zeros(items, np.int64),
        rows=np.empty(rows + 1, np.int32),
        taken=np.zeros(rows, np.int64),
        uncovered=np.empty(longest + PADDING, np.int64),
        used=np.zeros(elements, np.int64),
        notes=np.empty(elements + 1, NOTE),
        is_changed=np.zeros(elements, bool),
        changed=np.empty(elements, np.int32),
        changes=np.zeros(elements * BATCH, np.int32),
        bounds=np.empty(BATCH),
        growth=np.empty(BATCH),
        best=np.empty(longest, np.int32),
    )


@routine
def price_batch(state: State, scratch: Scratch, batch: Batch, cubes: Cubes) -> None:
    """Empty the batch, and note its first gain if that comes before `batch.best`."""
    status, changed, ahead = batch.status[0], 0, 0
    for i in range(status.rows):
        while ahead < min(status.rows, i + PREFETCHED_ROWS):
            prefetch_row(state, batch.rows[ahead])
            ahead += 1
        row = batch.rows[i]
        words = state.blocks[row].words
        # As in `cover_rows`, a constant lets the compiler drop the loops over words.
        if words == 1:
            notes = _cover_row(state, scratch, batch, row, 1)
        elif words == 2:
            notes = _cover_row(state, scratch, batch, row, 2)
        else:
            notes = _cover_row(state, scratch, batch, row, words)
        changed = _count(state, batch, row, notes, changed)
    batch.changed[changed] = state.totals[0].elements
    _bound_prices(state, batch, changed)
    for candidate in range(status.size):
        # The evidence code has no bound.
        if batch.bounds[candidate] < 0 or counts_evidence(state):
            items = batch.items[: unpack(cubes, batch.cubes[candidate], batch.items)]
            _price_exactly(state, scratch, batch, items, changed, candidate)
    for candidate in range(status.size):
        if not candidate or batch.cubes[candidate] != batch.cubes[candidate - 1]:
            for item in batch.items[: unpack(cubes, batch.cubes[candidate], batch.items)]:
                batch.having[item] >>= BATCH - 1  # This keeps only the candidate being built.
    for element in batch.changed[: changed + 1]:
        batch.is_changed[element] = False
        for candidate in range(BATCH):
            batch.changes[element * BATCH + candidate] = 0
    status.tried += status.size
    status.steps += status.size + status.rows
    status.size = status.rows = 0


@inline
def _cover_row(state: State, scratch: Scratch, batch: Batch, row: int, words: int) -> int:
    """Cover the row under each candidate that it takes. Returns the number of `batch.notes`."""
    arena, block, taken = state.arena, state.blocks[row], batch.taken[row]
    items = state.rows.items[state.rows.starts[row] : state.rows.starts[row + 1]]
    residual, cover, notes = scratch.residual, block.start + words, 0
    kept = release_shorter(state, residual, row, words, batch.status[0].length)
    for i in range(kept, block.taken):
        batch.used[arena[cover + i * (words + 1)]] = taken
    # An item that all the candidates have leaves the residual.
    for w in range(words):
        some = 0
        for i in range(min(len(items), WORD * (w + 1)) - 1, WORD * w - 1, -1):
            left = batch.uncovered[i] = taken & ~batch.having[items[i]]
            some = 2 * some + (left != 0)
        residual[w] &= some
    for first in range(0, block.listed, RUN):
        fitting = fitting_run(state, residual, row, words, first)
        while fitting:
            entry = block.list_start + first + lowest_bit(fitting)
            pattern, fitting = arena[entry], fitting & fitting - 1
            using = _take(state, batch, entry, block.room, words)
            if using:
                notes = _note(batch, notes, pattern, batch.used[pattern], using)
                batch.used[pattern] = 0
    for i in range(kept, block.taken):
        pattern = arena[cover + i * (words + 1)]
        notes = _note(batch, notes, pattern, batch.used[pattern], 0)
        batch.used[pattern] = 0
    for w in range(words):
        leftover = np.int64(arena[block.start + w])
        bits = residual[w] | leftover
        while bits:
            at, before = WORD * w + lowest_bit(bits), taken & -(leftover >> lowest_bit(bits) & 1)
            notes = _note(batch, notes, items[at], before, batch.uncovered[at])
            bits &= bits - 1
    return notes


@inline
def _take(state: State, batch: Batch, entry: int, room: int, words: int) -> int:
    """Cover a list entry's items under the candidates that leave all uncovered. Returns those."""
    using = -int(state.keys[state.arena[entry]] != 0)
    for w in range(words):
        bits = np.int64(state.arena[entry + (1 + w) * room])
        while bits:
            using &= batch.uncovered[WORD * w + lowest_bit(bits)]
            bits &= bits - 1
    for w in range(words if using else 0):
        bits = np.int64(state.arena[entry + (1 + w) * room])
        while bits:
            batch.uncovered[WORD * w + lowest_bit(bits)] &= ~using
            bits &= bits - 1
    return using


@inline
def _note(batch: Batch, notes: int, element: int, before: int, after: int) -> int:
    """Note under which candidates the row uses the element: `before` has all of them or none."""
    note = batch.notes[notes]
    note.candidates, note.element, note.amount = before ^ after, element, -1 if before else 1
    return notes + int(before != after)


@inline
def _count(state: State, batch: Batch, row: int, notes: int, changed: int) -> int:
    """Add a row's notes to `batch.changes`. Returns the new length of `batch.changed`."""
    taken, weight = batch.taken[row], state.rows.weights[row]
    batch.taken[row] = 0
    for note in batch.notes[:notes]:
        if not batch.is_changed[note.element]:
            batch.is_changed[note.element], batch.changed[changed] = True, note.element
            changed += 1
    while taken:
        first = lowest_bit(taken) & -16
        add_where(batch.changes, state.totals[0].elements * BATCH + first, taken >> first, weight)
        for note in batch.notes[:notes]:
            at = note.element * BATCH + first
            add_where(batch.changes, at, note.candidates >> first, note.amount * weight)
        taken &= ~(0xFFFF << first)
    return changed


@inline
def _bound_prices(state: State, batch: Batch, changed: int) -> None:
    """Set `batch.bounds` to below the candidates' prices in the talk's code.

    In the formula of `talk.py`, only log T is not a sum over the elements. It is kept at its
    present value, and a tangent bounds what that leaves out. Tangents bound the logarithms of the
    other usages too, which leaves a parabola in each change.
    """
    totals, logs, size = state.totals[0], state.log2, batch.status[0].size
    log_total, table, bounds = log2(totals.usage), totals.table_weight, batch.bounds
    for candidate in range(size):
        usage = batch.growth[candidate] = batch.changes[totals.elements * BATCH + candidate]
        bounds[candidate] = table * (bounds[candidate] + log_total) - (usage + table) * logs[usage]
    for number in batch.changed[:changed]:
        element = state.elements[number]
        entry = table * (element.standard + log_total - logs[element.usage] + 1 / log(2))
        curve = 1 / log(2) / max(element.usage, 1)
        slope = logs[element.usage] + (element.usage + table) * curve if element.usage else 0.0
        if_used, if_unused = (0.0, -entry) if element.usage else (entry, 0.0)
        changes, end = batch.changes[number * BATCH :], -float(element.usage)
        for candidate in range((size + 3) & -4):
            change = float(changes[candidate])
            bits = if_unused if change == end else if_used
            bounds[candidate] += bits - change * (slope + change * curve)
            batch.growth[candidate] += change
    most_used = totals.used + changed + 1
    for candidate in range(size):
        growth = batch.growth[candidate]
        shorter_codes = table * most_used * min(growth, 0) / (totals.usage + growth)
        bounds[candidate] += growth * log_total + (growth + shorter_codes) / log(2)


@inline
def _price_exactly(
    state: State, scratch: Scratch, batch: Batch, items: Int32s, changed: int, candidate: int
) -> None:
    """`items` are those of the candidate's cube."""
    status, itemset, length = batch.status[0], scratch.itemset, 0
    for item in items:
        if batch.having[item] >> candidate & 1:
            at, length = length, length + 1
            while at > 0 and itemset[at - 1] > item:
                itemset[at] = itemset[at - 1]
                at -= 1
            itemset[at] = item
    if status.gain and (
        state.totals[0].ties_listed or compare_itemsets(itemset, batch.best, status.length) > 0
    ):
        return
    touched = 0
    for element in batch.changed[: changed + 1]:
        change = batch.changes[element * BATCH + candidate]
        if change:
            touched = tally(scratch, touched, element, change)
    if price(state, scratch, touched, status.length) < -MARGIN:
        status.gain, status.gain_cube = 1, batch.cubes[candidate]
        for i in range(status.length):
            batch.best[i] = itemset[i]
