"""The fast way through a file of whole numbers and white space, as the FIMI datasets are."""

from array import array
from collections.abc import Iterable, Iterator

import numpy as np

from krimp.base.arrays import BLOCK, Int32s, Int64s, starts_of
from krimp.reading import limits
from krimp.reading.cells import Grid

# Small enough for a piece's arrays to stay in the processor's cache.
PIECE_BYTES = 1 << 17
MAX_DIGITS = 9
LOOKUP_SIZE = 1 << 25


def digit_grid(chunks: Iterable[bytes]) -> tuple[Grid, Int64s] | None:
    """The rows and lines of a text of short numbers and white space; None for any other text."""
    keys, widths = array("i"), array("i")
    for piece in _pieces(chunks):
        parsed = _parse(piece)
        if parsed is None:
            return None
        keys.frombytes(parsed[0].tobytes())
        widths.frombytes(parsed[1].astype(np.int32).tobytes())
        limits.check_size(len(widths), len(keys))
    codes, all_widths = np.frombuffer(keys, np.int32), np.frombuffer(widths, np.int32)
    texts = [str(key)[1:] for key in _renumber(codes).tolist()]
    filled = np.flatnonzero(all_widths)
    return Grid(texts, starts_of(all_widths[filled]), codes), filled + 1


def _pieces(chunks: Iterable[bytes]) -> Iterator[bytes]:
    for chunk in chunks:
        start = 0
        while start < len(chunk):
            end = chunk.find(b"\n", start + PIECE_BYTES) + 1 or len(chunk)
            yield chunk[start:end]
            start = end


def _parse(piece: bytes) -> tuple[Int32s, Int64s] | None:
    """Each number's key, and how many numbers each line has.

    A key is the number with a 1 written before it, which tells 007 from 7.
    """
    if piece.translate(None, b"0123456789 \t\n"):
        return None
    characters = np.frombuffer(piece, np.uint8)
    changes = np.flatnonzero(np.diff(characters >= ord("0"), prepend=False))
    begins, lengths = changes[::2], changes[1::2] - changes[::2]
    longest = lengths.max(initial=0)
    if longest > MAX_DIGITS:
        return None
    keys = np.ones(len(begins), np.int32)
    for position in range(longest):
        digits = characters.take(begins + position, mode="clip") & 15
        keys = np.where(lengths > position, keys * 10 + digits, keys)
    line_ends = np.flatnonzero(characters == ord("\n"))
    return keys, np.diff(np.searchsorted(begins, line_ends), prepend=0)


def _renumber(keys: Int32s) -> Int32s:
    """Replace each key by its index among the distinct ones, and return those."""
    size = keys.max(initial=0) + 1
    if size > LOOKUP_SIZE:
        distinct, lookup = np.unique(keys), None
    else:
        lookup = np.zeros(size, np.int32)
        lookup[keys] = 1
        distinct = np.flatnonzero(lookup).astype(np.int32)
        lookup[distinct] = np.arange(len(distinct))
    limits.check("different values", len(distinct))
    for start in range(0, len(keys), BLOCK):
        block = keys[start : start + BLOCK]
        block[:] = np.searchsorted(distinct, block) if lookup is None else lookup.take(block)
    return distinct
