"""The fast way through a file of whole numbers and white space, as the FIMI datasets are."""

from collections.abc import Iterator

import numpy as np

from krimp.arrays import Int32s, Int64s, starts_of
from krimp.reading.grid import Grid
from krimp.reading.limits import check_items

# Small enough for a chunk's arrays to stay in the processor's cache.
CHUNK_BYTES = 1 << 17
MAX_DIGITS = 9
LOOKUP_SIZE = 1 << 22


def digit_grid(raw: bytes) -> Grid | None:
    """The grid of a file of short numbers and white space; None for any other file."""
    if raw[:1000].translate(None, b"0123456789 \t\r\n") or not raw:
        return None
    keys, widths = [], []
    for chunk in _chunks(raw):
        parsed = _parse(chunk)
        if parsed is None:
            return None
        keys.append(parsed[0])
        widths.append(parsed[1])
    distinct, codes = _number(np.concatenate(keys))
    check_items(len(distinct))
    all_widths = np.concatenate(widths)
    filled = np.flatnonzero(all_widths)
    texts = [str(key)[1:] for key in distinct.tolist()]
    return Grid(texts, starts_of(all_widths[filled]), codes, filled + 1)


def _chunks(raw: bytes) -> Iterator[bytes]:
    """Runs of whole lines, each ended by a line feed."""
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    start = 0
    while start < len(raw):
        end = raw.find(b"\n", start + CHUNK_BYTES) + 1 or len(raw)
        yield raw[start:end].removesuffix(b"\n") + b"\n"
        start = end


def _parse(chunk: bytes) -> tuple[Int32s, Int64s] | None:
    """Each number's key, and how many numbers each line has.

    A key is the number with a 1 written before it, which tells 007 from 7.
    """
    if chunk.translate(None, b"0123456789 \t\n"):
        return None
    characters = np.frombuffer(chunk, np.uint8)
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


def _number(keys: Int32s) -> tuple[Int32s, Int32s]:
    """The distinct keys, ascending, and each key's index among them."""
    size = keys.max(initial=0) + 1
    if size > LOOKUP_SIZE:
        distinct, codes = np.unique(keys, return_inverse=True)
        return distinct, codes.astype(np.int32)
    present = np.zeros(size, np.bool_)
    present[keys] = True
    return np.flatnonzero(present).astype(np.int32), (np.cumsum(present, dtype=np.int32) - 1)[keys]
