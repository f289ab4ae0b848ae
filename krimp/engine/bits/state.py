"""The bit engine's memory.

A row of weight w has a bit for each power of two in w, so that all bits of a word weigh the same.
"""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Floats, Int32s, Int64s, Records
from krimp.engine.distinct import DistinctRows
from krimp.engine.ledger import Pricing, new_ledger, new_trial
from krimp.jit.kernels import kernel

# Words are covered this many at a time, so that what a trial looks at stays in the cache.
CHUNK = 128
FIRST_SLOTS = 256
# A pair in a listed cover takes about as long to count as this many pairs of words,
WORDS_PER_PAIR = 24
# and listing one use of an element as long as this many such pairs.
PAIRS_PER_USE = 6

# By element: where its bitmap is in `uses`, and its place in `order`.
SEAT = np.dtype([("slot", "i4"), ("place", "i4")])
# Beside `element_items`: whose item this is, and the item's next link in cover order.
# An item's own link, at its rank, is the head of its chain.
LINK = np.dtype([("element", "i4"), ("next", "i4")])
# What the chunk of this `stamp` has in the pool, each an offset or NONE. For an element: its old
# `uses`. For an item: where it was `free` before the `link`, and where that has `flipped`.
NOTE = np.dtype(
    [("stamp", "i8"), ("uses", "i4"), ("free", "i4"), ("flipped", "i4"), ("link", "i4")]
)
# The chunk at hand: `packed[start : start + size]`.
CHUNK_STATE = np.dtype(
    [("stamp", "i8"), ("start", "i8"), ("size", "i8"), ("top", "i8"), ("flipped", "i8")]
)


class BitState(NamedTuple):
    holds: Int64s
    """By item, the rows that have it."""
    uses: Int64s
    """By slot, the rows whose cover takes the element. A singleton's slot is its rank."""
    weights: Int64s
    """By word."""
    seats: Records
    links: Records
    order: Int32s
    """The patterns in cover order."""
    patterns: Int64s
    """One number: how many they are."""
    free_slots: Int32s
    """From that number on, the slots that no pattern has. Their bitmaps are empty."""
    words_per_pair: float
    words_per_use: float
    """The time to count pairs from listed covers, for any two uses of elements and for each use."""
    elements: Records
    keys: Int64s
    element_items: Int32s
    totals: Records
    written: Int64s
    log2: Floats
    signals: Int64s


class BitScratch(NamedTuple):
    packed: Int32s
    rows: Int64s
    """The rows that a change bears on, as the words `packed` that are not empty."""
    chunk: Records
    notes: Records
    pool: Int64s
    flipped: Int32s
    """The items that are free in other rows than before."""
    queue: Int64s
    """A bit for each place in `order` whose element must be looked at."""
    by_word: Int64s
    """Room for the bitmaps in `uses`, with the same word of all elements side by side."""
    row_ends: Int32s
    """Room for a number for each bit of a bitmap."""
    itemset: Int32s
    tally: Int64s
    touched: Int32s
    written: Int64s
    suspects: Int64s
    work: Int64s


def planes(weights: Int64s) -> list[Int64s]:
    """For each power of two, the rows whose weight has it."""
    return [np.flatnonzero(weights >> bit & 1) for bit in range(int(weights.max()).bit_length())]


def word_count(rows: DistinctRows) -> int:
    return sum(-(-len(plane) // 64) for plane in planes(rows.weights))


def new_state(rows: DistinctRows, pricing: Pricing, signals: Int64s) -> BitState:
    """The singleton-only table."""
    ledger, items = new_ledger(rows, pricing, signals), len(rows.holder_starts) - 1
    holds, weights = np.zeros((items, word_count(rows)), np.int64), list[int]()
    for bit, plane in enumerate(planes(rows.weights)):
        _set_bits(rows, plane, len(weights), holds)
        weights += [1 << bit] * -(-len(plane) // 64)
    uses = np.zeros((items + FIRST_SLOTS, len(weights)), np.int64)
    uses[:items] = holds
    seats, links = np.zeros(len(ledger["elements"]), SEAT), np.full(items, NONE, LINK)
    seats["slot"][:items] = np.arange(items)
    lengths = np.diff(rows.starts).astype(float)
    listed, total = lengths * np.bitwise_count(rows.weights), max(lengths @ rows.weights, 1)
    return BitState(
        holds=holds,
        uses=uses,
        weights=np.array(weights),
        seats=seats,
        links=links,
        order=np.empty(len(seats), np.int32),
        patterns=np.zeros(1, np.int64),
        free_slots=np.arange(items, len(uses), dtype=np.int32),
        words_per_pair=float(WORDS_PER_PAIR * listed @ lengths / total**2),
        words_per_use=float(WORDS_PER_PAIR * PAIRS_PER_USE * listed.sum() / total),
        **ledger,
    )


def new_scratch(state: BitState, longest: int) -> BitScratch:
    items, words = state.holds.shape
    return BitScratch(
        packed=np.empty(words + 1, np.int32),
        rows=np.empty(words + 1, np.int64),
        chunk=np.zeros(1, CHUNK_STATE),
        notes=np.zeros(len(state.elements), NOTE),
        pool=np.empty((len(state.uses) + items + 3) * min(words, CHUNK), np.int64),
        flipped=np.empty(items, np.int32),
        queue=np.zeros(len(state.uses) // 64 + 1, np.int64),
        by_word=np.empty(state.uses.size, np.int64),
        row_ends=np.empty(64 * words, np.int32),
        **new_trial(state, longest),
    )


@kernel
def _set_bits(rows: DistinctRows, plane: Int64s, first_word: int, holds: Int64s) -> None:
    for i in range(len(plane)):
        for item in rows.items[rows.starts[plane[i]] : rows.starts[plane[i] + 1]]:
            holds[item, first_word + (i >> 6)] |= 1 << (i & 63)
