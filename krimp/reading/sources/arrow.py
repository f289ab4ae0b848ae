"""The quick way through a large CSV file. It declines what `records` might read otherwise."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from krimp.base.arrays import Bools, Floats, Int64s
from krimp.base.threads import MOST_THREADS, cores
from krimp.data.labels import clean
from krimp.data.reading import Reading
from krimp.reading import limits, numbers
from krimp.reading.cells import EMPTY, SAMPLE_ROWS, Cells, Codes, Column, cleaned, filled, narrowest
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.files import Text
from krimp.reading.thresholds import ALL_BUT_A_FEW, LONG_NUMBER, MANY_NUMBERS

# Each column costs a few calls for each chunk, so a chunk has this many bytes for each.
COLUMN_BYTES = 100_000
MOST_CHUNK_BYTES = 1 << 26
_PLAIN = re.compile(r" ?-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+][0-9]+)?")
_CODED = pa.dictionary(pa.int32(), pa.string())
# One column of one chunk: any numbers, and the codes and distinct texts of the other cells.
_Part = tuple[Floats | None, Codes, Any]


def rectangle(
    text: Text, separator: str, head: Iterable[tuple[int, list[str]]], request: Request
) -> Cells | None:
    """The cells of a CSV text; None if its rows differ in length, or its quotes are irregular."""
    first: dict[int, list[str]] = {}
    with suppress(Unclear):  # The plain way will say what is wrong.
        first.update(islice(((n, row) for n, row in head if row), SAMPLE_ROWS))
    top = min(first.keys() - request.skip_line, default=1)
    rows = [row for line, row in first.items() if line >= top]
    if len(set(map(len, rows))) != 1 or not separator.isascii():
        return None
    kinds = [_type_of(at, cells, request) for at, cells in enumerate(zip(*rows, strict=True))]
    try:
        chunks = _whole_records(text, separator.encode(), top - 1, len(kinds))
        columns, lines = _columns(chunks, separator, kinds)
    except pa.ArrowInvalid:
        return None
    cells = Cells(columns, Reading(source="text", separator=separator), lines=lines)
    return cells if any(filled(c).all() for c in columns) else _without_blanks(cells, lines, text)


def _without_blanks(cells: Cells, lines: Int64s, text: Text) -> Cells:
    """Arrow gives the same cells for a line of separators as for a line without any."""
    blank = cells.filled_widths == 0
    inner = set(lines[blank & (lines < lines[~blank].max(initial=0))].tolist())
    numbered = enumerate(islice(text.lines(), max(inner, default=0)), 1)
    spacers = [n for n, line in numbered if n in inner and str(cells.origin.separator) in line]
    return replace(cells.take(np.flatnonzero(~blank)), spacers=spacers) if blank.any() else cells


def _columns(
    chunks: Iterable[bytes], separator: str, kinds: list[Any]
) -> tuple[list[Column], Int64s]:
    """The whole columns, and the line on which each row starts."""
    rows, done = 0, []
    with ThreadPoolExecutor(min(MOST_THREADS, cores())) as pool:
        jobs = (pool.submit(_parts, chunk, separator, kinds) for chunk in chunks)
        pending = deque(islice(jobs, MOST_THREADS))  # Only so many chunks wait in memory.
        while pending:
            pending.extend(islice(jobs, 1))
            count, parts = pending.popleft().result()
            limits.check_size(rows := rows + count, rows * len(kinds))
            done.append(parts)
    heights, columns, texts = np.ones(rows, np.int64), [], 0
    for _ in kinds:
        columns.append(_joined([parts.pop(0) for parts in done], heights, texts))
        texts += len(columns[-1].texts)
    return columns, np.cumsum(heights) - heights + 1


def _parts(chunk: bytes, separator: str, kinds: list[Any]) -> tuple[int, list[_Part]]:
    """The number of rows in a chunk, and its columns."""
    types = {str(at): kind if kind == _CODED else pa.string() for at, kind in enumerate(kinds)}
    if (quote := b'"' in chunk and '"') and not _has_regular_quotes(chunk, ord(separator)):
        raise pa.ArrowInvalid("a quote is open, or has text or padding beside it")
    quoting = {"quote_char": quote, "double_quote": bool(quote), "newlines_in_values": bool(quote)}
    table = pa.csv.read_csv(
        pa.BufferReader(chunk),
        pa.csv.ReadOptions(use_threads=False, block_size=len(chunk) + 1, column_names=[*types]),
        pa.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, **quoting),
        pa.csv.ConvertOptions(column_types=types, null_values=[], check_utf8=False),
    )
    parts = []
    for column, kind in zip(table.combine_chunks(), kinds, strict=True):
        cells, values = column.chunk(0), None
        if kind != _CODED:
            values = _plain_numbers(cells, kind)
            cells = cells.filter(_mask(np.isnan(values))).dictionary_encode()
        codes = np.from_dlpack(cells.indices).astype(narrowest(len(cells.dictionary)))
        parts.append((values, codes, cells.dictionary))
    return len(table), parts


def _whole_records(text: Text, edge: bytes, title: int, width: int) -> Iterator[bytes]:
    """Chunks that end outside quotes. The lines of a skipped title are made to fit."""
    held: list[bytes] = []
    size, quotes = 0, 0
    for chunk in text.chunks():
        if title:
            *above, chunk = chunk.split(b"\n", title)
            if any(line.count(b'"') % 2 for line in above):
                raise pa.ArrowInvalid("a title has a line break inside quotes")
            cells = (line.replace(b'"', b"").replace(edge, b" ") for line in above)
            chunk, title = b"".join(cell + edge * (width - 1) + b"\n" for cell in cells) + chunk, 0
        held.append(chunk)
        size += len(chunk)
        if b'"' in chunk:
            quotes += int(np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord('"')))
        if size > min(MOST_CHUNK_BYTES, width * COLUMN_BYTES) and quotes % 2 == 0:
            yield b"".join(held)
            held, size = [], 0
        elif size > 2 * MOST_CHUNK_BYTES:
            raise pa.ArrowInvalid("a quote may be open")
    yield from filter(None, [b"".join(held)])


def _joined(parts: list[_Part], heights: Int64s, others: int) -> Column:
    """The column, beside so many other texts. Its line breaks add to their rows' heights."""
    floats, indices, texts = zip(*parts, strict=True)
    coded = pa.concat_arrays(texts).dictionary_encode()
    limits.check("different values", others + len(coded.dictionary))
    typed, ends = coded.dictionary.to_pylist(), np.cumsum(list(map(len, texts)))
    lookups = np.split(np.from_dlpack(coded.indices).astype(narrowest(len(typed))), ends)
    codes = np.concatenate([a.take(b) for a, b in zip(lookups, indices, strict=False)])
    if max(map(len, typed), default=0) > csv.field_size_limit():
        raise pa.ArrowInvalid("a cell is too long")
    values = None if floats[0] is None else np.concatenate(floats)
    if values is not None:
        codes, of_texts = np.full(len(values), EMPTY, codes.dtype), codes
        codes[np.isnan(values)] = of_texts
    if "\n" in "".join(typed):
        heights += np.array([*(cell.count("\n") for cell in typed), 0])[codes]
    return Column(*cleaned(typed, codes), values)


def _type_of(position: int, first: tuple[str, ...], request: Request) -> Any:
    """A column's type, by its first cells: one of numbers only where that loses nothing."""
    like = request.like.having("category", "item", "slot") if request.like else ()
    is_text = {clean(first[0]), str(position)} & {*request.text, *request.item, *like}
    plain = [value.strip() for value in set(first) if _PLAIN.fullmatch(value)]
    if is_text or len(plain) <= max(MANY_NUMBERS, ALL_BUT_A_FEW * len(set(first))):
        return _CODED
    if not re.search("[.e]", "".join(plain)):
        return pa.int64()
    # Only a value such as 1.5 shows that the point in 1.500 does not group thousands.
    is_clear = numbers.comma_votes(plain) < 0 and request.wanted not in ("baskets", "pairs")
    return pa.float64() if is_clear else _CODED


def _plain_numbers(cells: Any, kind: Any) -> Floats:
    """The value of each cell that is a number with no leading zero; NaN for the others."""
    _, offsets, data = cells.buffers()
    ends = np.frombuffer(offsets, np.int32)[: len(cells) + 1].astype(np.intp)
    characters, starts = np.frombuffer(data or b"?", np.uint8), ends[:-1]
    signs = characters.take(starts, mode="clip")
    if ((signs == ord(" ")) & (starts < ends[1:])).any():
        return _plain_numbers(pc.ascii_ltrim(cells, " "), kind)
    starts = starts + (signs == ord("-"))
    first, second = characters.take(starts, mode="clip"), characters.take(starts + 1, mode="clip")
    lengths = ends[1:] - starts
    plain = (first - ord("0") < 10) & (lengths > 0)
    plain &= (first != ord("0")) | np.where(lengths == 1, signs == first, second == ord("."))
    values = np.full(len(cells), np.nan)
    with suppress(pa.ArrowInvalid):  # Then they all stay texts, which is slower and no less right.
        places, chosen = (..., cells) if plain.all() else (plain, cells.filter(_mask(plain)))
        values[places] = np.from_dlpack(chosen.cast(kind))
    values[np.abs(values) >= LONG_NUMBER] = np.nan
    return values


def _has_regular_quotes(chunk: bytes, separator: int) -> bool:
    """Whether Arrow reads the quotes as Python does: they enclose whole cells, or begin none."""
    characters = np.frombuffer(chunk, np.uint8)
    quotes = np.flatnonzero(characters == ord('"'))
    beside = np.append(characters.take(quotes[::2] - 1), characters[1:].take(quotes[1::2]))
    is_edge = (beside == separator) | (beside == ord("\n")) | (beside == ord('"'))
    if len(quotes) % 2 == 0 and is_edge.all():  # As programs write them. This is the quicker test.
        return True
    edge = f"\\x{separator:02x}"
    regular = f'^(?:(?:"(?:[^"]|"")*"| *(?:[^ "{edge}\\n][^{edge}\\n]*)?)[{edge}\\n])*$'
    offsets = pa.py_buffer(np.array([0, len(chunk)], np.int32))
    text = pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(chunk)])
    return bool(pc.match_substring_regex(text, regular)[0].as_py())


def _mask(chosen: Bools) -> Any:
    """Built from a buffer, since pa.array would import pandas."""
    bits = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(chosen), [None, bits])
