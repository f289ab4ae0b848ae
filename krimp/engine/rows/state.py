"""The row engine's memory: the table's ledger, every row's cover, and the scratch space."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Bools, Floats, Int32s, Int64s, Records, as_bitmap
from krimp.engine.distinct import DistinctRows, longest_row
from krimp.engine.ledger import PADDING, Pricing, new_ledger, new_trial
from krimp.engine.rows.batch import CHUNK, STRIP, Batch, new_batch
from krimp.jit.instructions import VECTOR
from krimp.jit.kernels import kernel

# A pattern and its last four items, which are usually its rarest.
PATTERN = np.dtype([(name, "i4") for name in ("element", "start", "length", "a", "b", "c", "d")])
# Where the two bitmaps of a slot start, and the words in both; see `slots.py`.
BEFORE, AFTER, SLOT = 0, VECTOR, 2 * VECTOR
# Slot 0 stays empty. The next is for what need not be kept.
SPARE, FIRST_SLOT = SLOT, 2 * SLOT
# If memory allows, rows are also kept as bits. That must take few words, or else the average row
# must have so many items for each word.
FEW_WORDS, ITEMS_PER_WORD = 8, 1
MAX_LEVELS = 32
BITMAP_BYTES = 1 << 24
MAX_BITMAP_BYTES = 1 << 27
# If the rows have more items than this in all, they need the memory, and bitmaps get BITMAP_BYTES.
CROWDED = 1 << 25
BITMAP_BYTES_PER_OCCURRENCE = 32


class State(NamedTuple):
    rows: DistinctRows
    row_bits: Int64s
    """Each row with a bit for every item of the database; no columns if most would be 0."""
    order: Records
    """The table's patterns in cover order."""
    patterns: Int64s
    """One number: how many they are."""
    place_of: Int32s
    """By element, where it is in `order`."""
    following: Int32s
    """By item, the first pattern that ends in it; by pattern, the next such. 0 ends the chain."""
    covered_by: Int32s
    """Beside `rows.items`: the element that covers the item."""
    longest: Int32s
    """By row, a length that no element in its cover exceeds."""
    bitmaps: Int64s
    """At [k, item], the rows whose k-residual has the item; the last k stands for all longer.

    Only the commonest items have bitmaps, so that sparse data fits. `bitmap_of` numbers them.
    """
    occupied: Int64s
    """Beside each bitmap, a bit for each of its words that is not 0."""
    bitmap_of: Int32s
    repeated: Int64s
    """A bitmap of the rows whose weight is above 1."""
    elements: Records
    keys: Int64s
    element_items: Int32s
    totals: Records
    written: Int64s
    log2: Floats
    signals: Int64s


# These fields are as long as `elements`.
BY_ELEMENT = ("order", "place_of", "following")
# Engines on the same rows can share the other fields.
CHANGING = set(State._fields) - {"rows", "row_bits", "bitmap_of", "repeated", "log2", "signals"}


class Chunk(NamedTuple):
    """The memory for covering a chunk of cases. A slot is named by where its words start."""

    words: Int64s
    slot_of: Int32s
    """By item. Those without one are spread over SPARE, as writes to one word would queue."""
    element_of: Int32s
    """For each slot in turn."""
    changed: Int32s
    """The slots whose two bitmaps differ."""
    present: Int32s
    """The places of the patterns that some case may contain."""
    flags: Int64s
    """A bitmap of those places; all 0 between uses."""
    remover: Int32s
    """By element, 1 more than the number of the trial that removes it; all 0 between uses."""
    folded: Int64s
    """By item, the union of the words of its bitmap."""
    cases_of: Int64s
    """By row, its cases in one word; all 0 between uses."""
    first_cases: Int32s
    """For each word in turn, the first case of each row that it has."""
    cases: Int64s
    """Beside those, all of the row's cases in the word."""
    strips: Int64s
    """For each strip of cases, a word for each changed slot; see `usages.py`."""
    digits: Int64s
    """For each strip and each binary digit, the cases whose row's weight has a 1 there."""
    digit_counts: Int64s
    changes: Int32s
    """For each changed slot, what one trial does to the usage."""
    parabolas: Floats
    """For each changed slot, the numbers that bound a price; see `prices.py`."""
    terms: Floats


class Scratch(NamedTuple):
    itemset: Int32s
    """The itemset under trial."""
    batch: Batch
    chunk: Chunk
    found: Int32s
    """The rows to look at."""
    has_item: Bools
    """By row; it means nothing between uses."""
    words: Int64s
    """Some rows as the words of their bitmap that are not 0."""
    places: Int32s
    """Which word of the bitmap each of those is."""
    tally: Int64s
    touched: Int32s
    written: Int64s
    suspects: Int64s
    work: Int64s


def new_state(rows: DistinctRows, pricing: Pricing, signals: Int64s) -> State:
    """The singleton-only table."""
    bitmaps, occupied, bitmap_of = _bitmaps(rows, longest_row(rows))
    ledger = new_ledger(rows, pricing, signals)
    return State(
        rows=rows,
        row_bits=_row_bits(rows),
        order=np.zeros(len(ledger["elements"]), PATTERN),
        patterns=np.zeros(PADDING, np.int64),
        place_of=np.zeros(len(ledger["elements"]), np.int32),
        following=np.zeros(len(ledger["elements"]), np.int32),
        covered_by=rows.items.copy(),
        longest=np.ones(len(rows.weights), np.int32),
        bitmaps=bitmaps,
        occupied=occupied,
        bitmap_of=bitmap_of,
        repeated=as_bitmap(np.flatnonzero(rows.weights > 1), bitmaps.shape[2]),
        **ledger,
    )


def new_scratch(state: State) -> Scratch:
    longest, rows = longest_row(state.rows), len(state.longest)
    return Scratch(
        batch=new_batch(rows, longest),
        chunk=_new_chunk(state),
        found=np.empty(rows + 1, np.int32),
        has_item=np.empty(rows, bool),
        words=np.empty(state.bitmaps.shape[2] + PADDING, np.int64),
        places=np.empty(state.bitmaps.shape[2] + PADDING, np.int32),
        **new_trial(state, longest),
    )


def _row_bits(rows: DistinctRows) -> Int64s:
    count, words = len(rows.weights), (len(rows.holder_starts) + 62) // 64
    is_dense = words <= FEW_WORDS or ITEMS_PER_WORD * words * count <= len(rows.items)
    fits = 8 * words * count <= max(BITMAP_BYTES, 2 * len(rows.items))
    bits = np.zeros((count, words if is_dense and fits else 0), np.int64)
    if bits.size:
        _fill_row_bits(rows, bits)
    return bits


@kernel
def _fill_row_bits(rows: DistinctRows, bits: Int64s) -> None:
    for row in range(len(bits)):
        for item in rows.items[rows.starts[row] : rows.starts[row + 1]]:
            bits[row, item >> 6] |= 1 << (item & 63)


def _new_chunk(state: State) -> Chunk:
    # The last word of `row_bits` fills 64 slots, however few items it has.
    slots, items = len(state.elements) + 64 + PADDING, np.arange(len(state.bitmap_of))
    words = np.zeros(slots * SLOT, np.int64)
    element_of, changed, present, remover = np.zeros((4, slots), np.int32)
    element_of[FIRST_SLOT // SLOT + items] = items
    own_slots = FIRST_SLOT + SLOT * items if state.row_bits.size else SPARE + items % VECTOR
    return Chunk(
        words=words[-words.ctypes.data // 8 % VECTOR :],  # A vector then lies in one cache line.
        slot_of=own_slots.astype(np.int32),
        element_of=element_of,
        changed=changed,
        present=present,
        flags=np.zeros(slots // 64 + PADDING, np.int64),
        remover=remover,
        folded=np.zeros(len(items) + PADDING, np.int64),
        cases_of=np.zeros(len(state.longest), np.int64),
        first_cases=np.empty(CHUNK + PADDING, np.int32),
        cases=np.empty(CHUNK + PADDING, np.int64),
        strips=np.empty(CHUNK // STRIP * slots, np.int64),
        digits=np.empty((CHUNK // STRIP + 1, 32), np.int64),
        digit_counts=np.empty(CHUNK // STRIP + PADDING, np.int64),
        changes=np.empty(slots, np.int32),
        parabolas=np.empty((5, slots)),
        terms=np.empty(slots),
    )


def _bitmaps(rows: DistinctRows, longest: int) -> tuple[Int64s, Int64s, Int32s]:
    levels = min(longest + 1, MAX_LEVELS) + 1
    words = len(rows.weights) // 64 + 1
    budget = min(max(BITMAP_BYTES, BITMAP_BYTES_PER_OCCURRENCE * len(rows.items)), MAX_BITMAP_BYTES)
    budget = BITMAP_BYTES if len(rows.items) > CROWDED else budget
    commonest = np.argsort(-np.diff(rows.holder_starts), kind="stable")
    commonest = commonest[: budget // (8 * levels * words)]
    bitmap_of = np.full(len(rows.holder_starts) - 1, NONE, np.int32)
    bitmap_of[commonest] = np.arange(len(commonest))
    bitmaps = np.zeros((levels, len(commonest), words), np.int64)
    occupied = np.zeros((levels, len(commonest), words // 64 + 1), np.int64)
    for number, item in enumerate(commonest):
        holders = rows.holders[rows.holder_starts[item] : rows.holder_starts[item + 1]]
        bitmaps[2:, number] = bitmap = as_bitmap(holders, words)
        occupied[2:, number] = as_bitmap(np.flatnonzero(bitmap), occupied.shape[2])
    return bitmaps, occupied, bitmap_of
