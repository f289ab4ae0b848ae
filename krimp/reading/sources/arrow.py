"""The quick way through a large CSV file. It declines what `records` might read otherwise."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from krimp.base.arrays import Bools, Floats, Int64s
from krimp.base.cores import cores
from krimp.base.threads import MOST_THREADS
from krimp.data.labels import clean
from krimp.data.reading import Reading
from krimp.reading import limits, numbers
from krimp.reading.cells import (
    EMPTY,
    SAMPLE_ROWS,
    Cells,
    Codes,
    Column,
    check_size,
    cleaned,
    filled,
    narrowest,
)
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.files import Text

BLOCK_BYTES = 1 << 27
COLUMN_BYTES = 160_000
# With more distinct numbers than this in its first rows, a column is kept as numbers, not as texts.
MANY_NUMBERS = 100
_PLAIN = re.compile(r" ?-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+][0-9]+)?")
_CODED = pa.dictionary(pa.int32(), pa.string())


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
    builders = [_Builder(at, cells, request) for at, cells in enumerate(zip(*rows, strict=True))]
    try:
        chunks = _whole_records(text, separator.encode(), top - 1, len(builders))
        columns, lines = _columns(_parts(chunks, separator, builders), builders)
    except pa.ArrowInvalid:
        return None
    cells = Cells(columns, Reading(source="text", separator=separator), lines=lines)
    return _without_blank_rows(cells, columns, lines, text)


def _columns(
    chunks: Iterable[list["_Part"]], builders: list["_Builder"]
) -> tuple[list[Column], Int64s]:
    """The whole columns, and the line on which each row starts."""
    rows, texts, columns = 0, 0, []
    for parts in chunks:
        check_size(rows := rows + parts[0].rows, rows * len(parts))
        for builder, part in zip(builders, parts, strict=True):
            builder.parts.append(part)
    heights = np.ones(rows, np.int64)
    for builder in builders:
        columns.append(builder.column(heights, texts))
        texts += len(columns[-1].texts)
    return columns, np.cumsum(heights) - heights + 1


def _without_blank_rows(cells: Cells, columns: list[Column], lines: Int64s, text: Text) -> Cells:
    blank = np.ones(len(cells), np.bool_)
    for column in columns:
        if not (blank := blank & ~filled(column)).any():
            return cells
    # Arrow gives the same cells for a line of separators as for a line without any.
    inner = set(lines[blank & (lines < lines[~blank].max(initial=0))].tolist())
    numbered = enumerate(islice(text.lines(), max(inner, default=0)), 1)
    spacers = [n for n, line in numbered if n in inner and str(cells.origin.separator) in line]
    return replace(cells.take(np.flatnonzero(~blank)), spacers=spacers)


def _parts(
    chunks: Iterable[bytes], separator: str, builders: list["_Builder"]
) -> Iterator[list["_Part"]]:
    """Each chunk's columns, in order. Threads work a fixed number of chunks ahead."""
    types = {str(at): pa.string() if b.number_type else _CODED for at, b in enumerate(builders)}
    edge = f"\\x{ord(separator):02x}"
    regular = f'^(?:(?:"(?:[^"]|"")*"| *(?:[^ "{edge}\\n][^{edge}\\n]*)?)[{edge}\\n])*$'

    def split(chunk: bytes) -> list[_Part]:
        quote = b'"' in chunk and '"'
        if quote and not pc.match_substring_regex(_binary(chunk), regular)[0].as_py():
            raise pa.ArrowInvalid("a quote is open, or has text or padding beside it")
        table = pa.csv.read_csv(
            pa.BufferReader(chunk),
            pa.csv.ReadOptions(use_threads=False, block_size=len(chunk) + 1, column_names=[*types]),
            pa.csv.ParseOptions(
                delimiter=separator,
                quote_char=quote,
                double_quote=bool(quote),
                newlines_in_values=bool(quote),
                ignore_empty_lines=False,
            ),
            pa.csv.ConvertOptions(column_types=types, null_values=[], check_utf8=False),
        )
        return [b.part(c.chunk(0)) for b, c in zip(builders, table.combine_chunks(), strict=True)]

    with ThreadPoolExecutor(min(MOST_THREADS, cores())) as pool:
        jobs = (pool.submit(split, chunk) for chunk in chunks)
        pending = deque(islice(jobs, MOST_THREADS))
        while pending:
            pending.extend(islice(jobs, 1))
            yield pending.popleft().result()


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
        quotes += b'"' in chunk and int(
            np.count_nonzero(np.frombuffer(chunk, np.uint8) == ord('"'))
        )
        # Each column costs a few calls for each chunk, so a wide table needs larger ones.
        if size > min(BLOCK_BYTES // 2, width * COLUMN_BYTES) and quotes % 2 == 0:
            yield b"".join(held)
            held, size = [], 0
        elif size > BLOCK_BYTES:
            raise pa.ArrowInvalid("a quote may be open")
    yield from filter(None, [b"".join(held)])


class _Part(NamedTuple):
    """One column of one chunk."""

    rows: int
    numbers: Floats | None
    texts: Any
    """The distinct cells that are not among the numbers."""
    codes: Codes


class _Builder:
    """One column, collected chunk by chunk."""

    def __init__(self, position: int, first: tuple[str, ...], request: Request) -> None:
        like = request.like.having("category", "item", "slot") if request.like else ()
        is_typed = {clean(first[0]), str(position)} & {*request.text, *request.item, *like}
        self.number_type = None if is_typed else _number_type(set(first), request)
        self.parts: list[_Part] = []

    def part(self, cells: Any) -> _Part:
        rows, values = len(cells), None
        if self.number_type:
            values = _plain_numbers(cells, self.number_type)
            cells = cells.filter(_mask(np.isnan(values))).dictionary_encode()
        codes = np.from_dlpack(cells.indices).astype(narrowest(len(cells.dictionary)))
        return _Part(rows, values, cells.dictionary, codes)

    def column(self, heights: Int64s, others: int) -> Column:
        """The column, beside so many other texts. Its line breaks add to their rows' heights."""
        (_, floats, texts, indices), self.parts = zip(*self.parts, strict=True), []
        coded = pa.concat_arrays(texts).dictionary_encode()
        limits.check("different values", others + len(coded.dictionary))
        typed, ends = coded.dictionary.to_pylist(), np.cumsum(list(map(len, texts)))
        lookups = np.split(np.from_dlpack(coded.indices).astype(narrowest(len(typed))), ends)
        codes = np.concatenate([a.take(b) for a, b in zip(lookups, indices, strict=False)])
        if max(map(len, typed), default=0) > csv.field_size_limit():
            raise pa.ArrowInvalid("a cell is too long")
        values = np.concatenate(floats) if self.number_type else None
        if values is not None:
            codes, of_texts = np.full(len(values), EMPTY, codes.dtype), codes
            codes[np.isnan(values)] = of_texts
        if "\n" in "".join(typed):
            heights += np.array([*(cell.count("\n") for cell in typed), 0])[codes]
        return Column(*cleaned(typed, codes), values)


def _number_type(values: set[str], request: Request) -> Any:
    """The type in which a column's many numbers lose nothing that matters, or None."""
    plain = [value.strip() for value in values if _PLAIN.fullmatch(value)]
    if len(plain) <= max(MANY_NUMBERS, 0.95 * len(values)):
        return None
    if not re.search("[.e]", "".join(plain)):
        return pa.int64()
    # Only a value such as 1.5 shows that the point in 1.500 does not group thousands.
    is_clear = numbers.comma_votes(plain) < 0 and request.wanted not in ("baskets", "pairs")
    return pa.float64() if is_clear else None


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
    values[np.abs(values) >= 1e15] = np.nan
    return values


# These two build arrays from buffers, since pa.array would import pandas.
def _mask(chosen: Bools) -> Any:
    bits = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(chosen), [None, bits])


def _binary(chunk: bytes) -> Any:
    offsets = pa.py_buffer(np.array([0, len(chunk)], np.int32))
    return pa.Array.from_buffers(pa.binary(), 1, [None, offsets, pa.py_buffer(chunk)])
