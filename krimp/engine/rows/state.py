"""The row engine's memory: the table's ledger, every row's cover, and each thread's scratch space.

Each row owns a block of the arena:

    leftover mask | cover: the patterns that it takes | list: every pattern that it contains

A mask has a bit for each item *of that row*, so one word serves rows of up to 32 items however
many items the database has. A pattern is stored as an *entry*: its number and its mask. The cover
and the list are in cover order. The items of the leftover mask are covered by singletons.

The cover has one entry after the other. The list has all the numbers, then the first word of every
mask, and so on, so that a *run* of 32 entries is tested at a time. The entries of removed
patterns stay in a list until it moves.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import NONE, Bools, Floats, Int32s, Int64s, Records, as_bitmap, starts_of
from krimp.engine.distinct import DistinctRows
from krimp.engine.ledger import Pricing, new_ledger, new_trial

Arena = NDArray[np.uint32]

# Bits in a word of the arena. With many rows, time goes to fetching it, so small words pay.
WORD = 32
RUN = 32

# The cover has `taken` entries. The list has `listed` entries, and can grow to `room`.
BLOCK = np.dtype(
    [
        ("start", "i8"),
        ("words", "i4"),
        ("taken", "i4"),
        ("listed", "i4"),
        ("room", "i4"),
        ("list_start", "i8"),
    ]
)
# Where the free part of the arena starts, and how many rows have listed the next element.
PROGRESS = np.dtype([("arena_end", "i8"), ("listed", "i8")])

# Unused words behind a small array keep other threads off its cache line.
PADDING = 16
MAX_LEVELS = 32
BITMAP_BYTES = 1 << 24
MAX_BITMAP_BYTES = 1 << 27
# If the rows have more items than this in all, they need the memory, and bitmaps get BITMAP_BYTES.
CROWDED = 1 << 25
BITMAP_BYTES_PER_OCCURRENCE = 32


class State(NamedTuple):
    rows: DistinctRows
    blocks: Records
    arena: Arena
    progress: Records
    covered_by: NDArray[np.uint8]
    """Beside `rows.items`: the length of the element that covers the item, up to MAX_LEVELS."""
    longest: Int32s
    """By row, the length of the longest element in its cover."""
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


class Scratch(NamedTuple):
    itemset: Int32s
    """The itemset under trial."""
    marks: Int32s
    """By item; all 0 between uses."""
    found: Int32s
    """The rows to look at."""
    has_item: Bools
    """By row; it means nothing between uses."""
    words: Int64s
    """Some rows as the words of their bitmap that are not 0."""
    places: Int32s
    """Which word of the bitmap each of those is."""
    mask: Int64s
    residual: Int64s
    cover: Int64s
    tally: Int64s
    touched: Int32s
    written: Int64s
    suspects: Int64s
    work: Int64s


class Change(NamedTuple):
    """Remove an element, or if that is NONE insert `scratch.itemset[:length]`."""

    length: int
    support: int
    removed: int


def new_state(rows: DistinctRows, pricing: Pricing, signals: Int64s) -> State:
    """The singleton-only table."""
    lengths = np.diff(rows.starts)
    blocks, arena = _empty_blocks(lengths)
    longest = int(lengths.max(initial=0))
    bitmaps, occupied, bitmap_of = _bitmaps(rows, longest)
    return State(
        rows=rows,
        blocks=blocks,
        arena=arena,
        progress=np.array([(len(arena), 0)], PROGRESS),
        covered_by=np.ones(len(rows.items), np.uint8),
        longest=np.ones(len(blocks), np.int32),
        bitmaps=bitmaps,
        occupied=occupied,
        bitmap_of=bitmap_of,
        repeated=as_bitmap(np.flatnonzero(rows.weights > 1), bitmaps.shape[2]),
        **new_ledger(rows, pricing, signals),
    )


def new_scratch(state: State) -> Scratch:
    longest = int(np.diff(state.rows.starts).max(initial=0))
    words = longest // WORD + 1
    return Scratch(
        marks=np.zeros(len(state.bitmap_of), np.int32),
        found=np.empty(len(state.blocks) + 1, np.int32),
        has_item=np.empty(len(state.blocks), bool),
        words=np.empty(state.bitmaps.shape[2] + PADDING, np.int64),
        places=np.empty(state.bitmaps.shape[2] + PADDING, np.int32),
        mask=np.empty(words + PADDING, np.int64),
        residual=np.empty(words + PADDING, np.int64),
        cover=np.empty((longest // 2 + 1) * (words + 1), np.int64),
        **new_trial(state, longest),
    )


def _empty_blocks(lengths: Int64s) -> tuple[Records, Arena]:
    """Blocks with no room yet, and all of each row left over."""
    words = np.maximum(1, -(-lengths // WORD))
    starts = starts_of(words)
    blocks = np.zeros(len(lengths), BLOCK)
    blocks["start"], blocks["list_start"], blocks["words"] = starts[:-1], starts[1:], words
    arena = np.full(starts[-1], (1 << WORD) - 1, np.uint32)
    arena[starts[1:] - 1] = (1 << (lengths - WORD * (words - 1))) - 1
    return blocks, arena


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
