"""Columns from Arrow, which reads large rectangles of CSV, Parquet, and other libraries' frames."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from krimp.base.arrays import Floats, Int64s
from krimp.base.cores import cores
from krimp.base.errors import KrimpError
from krimp.base.threads import MOST_THREADS
from krimp.data.labels import cell_label, clean, name_label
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
    merge,
    narrowest,
)
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.files import Text
from krimp.reading.sources.objects import array_column

BLOCK_BYTES = 1 << 27
COLUMN_BYTES = 160_000
_PLAIN = re.compile(r" ?-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+][0-9]+)?")


def rectangle(
    text: Text, separator: str, head: Iterable[tuple[int, list[str]]], request: Request
) -> Cells | None:
    """The cells of a CSV text; None if its rows differ in length, or need tidying."""
    first: list[list[str]] = []
    with suppress(Unclear):  # The head may end inside quotes.
        first.extend(row for _, row in islice(head, SAMPLE_ROWS))
    title = next((n for n in range(len(first)) if first[n] and n + 1 not in request.skip_line), 0)
    first = list(filter(None, first[title:]))
    if len(set(map(len, first))) != 1 or not separator.isascii():
        return None
    like = request.like.having("category", "item") if request.like else ()
    typed = {*request.text, *request.item, *like}  # In these, 1.50 is not 1.5.
    builders = [
        _Builder(set(cells) if typed.isdisjoint({clean(cells[0]), str(at)}) else set())
        for at, cells in enumerate(zip(*first, strict=True))
    ]
    columns: list[Column] = []
    rows, texts = 0, 0
    try:
        chunks = _whole_records(text, separator, title, len(builders))
        for parts in _parts(chunks, separator, builders):
            check_size(rows := rows + parts[0].rows, rows * len(parts))
            for builder, part in zip(builders, parts, strict=True):
                builder.parts.append(part)
        heights = np.ones(rows, np.int64)
        for builder in builders:
            columns.append(builder.column(heights, texts))
            texts += len(columns[-1].texts)
    except pa.ArrowInvalid:
        return None
    lines, blank = np.cumsum(heights) - heights + 1, np.ones(rows, np.bool_)
    for column in columns:
        if blank.any():
            blank &= ~filled(column)
    cells = Cells(columns, Reading(source="text", separator=separator), lines=lines)
    if not blank.any():
        return cells
    # Arrow gives the same cells for a line of separators as for a line without any.
    inner = set(lines[blank & (lines < lines[~blank].max(initial=0))].tolist())
    numbered = enumerate(islice(text.lines(), max(inner, default=0)), 1)
    spacers = [number for number, line in numbered if number in inner and separator in line]
    return replace(cells.take(np.flatnonzero(~blank)), spacers=spacers)


def _parts(
    chunks: Iterable[bytes], separator: str, builders: list["_Builder"]
) -> Iterator[list["_Part"]]:
    """Each chunk's columns, in order. Threads work a fixed number of chunks ahead."""

    def split(chunk: bytes, is_direct: bool) -> tuple[list[_Part], bool]:
        # Fractions are quickest parsed on the spot, which a header or a mark prevents.
        direct = [is_direct and builder.has_fractions for builder in builders]
        try:
            table, failed = _parsed(chunk, separator, direct), False
        except pa.ArrowInvalid:
            table, failed = _parsed(chunk, separator, [False] * len(direct)), True
        return list(map(_Builder.part, builders, table)), failed

    numbered, failures = enumerate(chunks), 0
    with ThreadPoolExecutor(min(MOST_THREADS, cores())) as pool:
        jobs = (pool.submit(split, chunk, n > 0 and failures < 3) for n, chunk in numbered)
        pending = deque(islice(jobs, MOST_THREADS))
        while pending:
            parts, failed = pending.popleft().result()
            failures += failed
            pending.extend(islice(jobs, 1))
            yield parts


def _parsed(chunk: bytes, separator: str, are_floats: list[bool]) -> list[Any]:
    types = {str(at): pa.float64() if each else pa.string() for at, each in enumerate(are_floats)}
    quote = b'"' in chunk and '"'
    table = csv.read_csv(
        pa.BufferReader(chunk),
        csv.ReadOptions(column_names=list(types), use_threads=False, block_size=len(chunk) + 1),
        csv.ParseOptions(
            delimiter=separator,
            quote_char=quote,
            newlines_in_values=bool(quote),
            ignore_empty_lines=False,
        ),
        csv.ConvertOptions(column_types=types, null_values=[], check_utf8=False),
    )
    columns = [c.chunk(0) if c.num_chunks == 1 else c.combine_chunks() for c in table.columns]
    columns = [
        np.from_dlpack(c) if each else c for c, each in zip(columns, are_floats, strict=True)
    ]
    if not all(np.abs(c).max() < 1e15 for c in compress(columns, are_floats)):
        raise pa.ArrowInvalid("inf, nan and long numbers stay as typed")
    return columns


def _whole_records(text: Text, separator: str, title: int, width: int) -> Iterator[bytes]:
    """Chunks that end outside quotes. The lines of a skipped title are made to fit."""
    held: list[bytes] = []
    size, quotes, edge = 0, 0, separator.encode()
    for chunk in text.chunks():
        if title:
            *above, chunk = chunk.split(b"\n", title)
            cells = (line.replace(b'"', b"").replace(edge, b" ") for line in above)
            chunk, title = b"".join(cell + edge * (width - 1) + b"\n" for cell in cells) + chunk, 0
        held.append(chunk)
        size, quotes = size + len(chunk), quotes + (b'"' in chunk and chunk.count(b'"'))
        # Each column costs a few calls for each chunk, so a wide table needs larger ones.
        if size > min(BLOCK_BYTES // 2, width * COLUMN_BYTES) and quotes % 2 == 0:
            yield b"".join(held)
            held, size = [], 0
        elif size > BLOCK_BYTES:
            raise pa.ArrowInvalid("a quote may be open")
    if quotes % 2:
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
    """One column, collected chunk by chunk. Its first values show if it has many numbers."""

    def __init__(self, values: set[str]) -> None:
        plain = [v.strip() for v in values if _PLAIN.fullmatch(v)] if len(values) > 100 else []
        # Only a value such as 1.5 shows that the point in 1.500 does not group thousands.
        has_points, is_clear = "." in "".join(plain), numbers.comma_votes(plain) < 0
        self.has_numbers = len(plain) > max(100, 0.95 * len(values)) and is_clear == has_points
        self.has_fractions = self.has_numbers and any(map(numbers.is_fraction, plain))
        self.parts: list[_Part] = []

    def part(self, cells: Any) -> _Part:
        rows, values = len(cells), None
        if isinstance(cells, np.ndarray):
            return _Part(rows, cells, pa.nulls(0, pa.string()), np.empty(0, np.int8))
        if self.has_numbers:
            values = _plain_numbers(cells)
            cells = cells.filter(_mask(np.isnan(values)))
        coded = cells.dictionary_encode()
        codes = np.from_dlpack(coded.indices).astype(narrowest(len(coded.dictionary)))
        return _Part(rows, values, coded.dictionary, codes)

    def column(self, heights: Int64s, others: int) -> Column:
        """The column, beside so many other texts. Its line breaks add to their rows' heights."""
        (_, floats, texts, indices), self.parts = zip(*self.parts, strict=True), []
        coded = pa.concat_arrays(texts).dictionary_encode()
        limits.check("different values", others + len(coded.dictionary))
        typed, ends = coded.dictionary.to_pylist(), np.cumsum(list(map(len, texts)))
        lookups = np.split(np.from_dlpack(coded.indices).astype(narrowest(len(typed))), ends)
        codes = np.concatenate([a.take(b) for a, b in zip(lookups, indices, strict=False)])
        joined = "\0" + "\0".join(typed)
        if '"' in joined and re.search('\0 +"', joined):
            raise pa.ArrowInvalid("padding hides a quote")
        values = np.concatenate(floats) if self.has_numbers else None
        if values is not None:
            codes, of_texts = np.full(len(values), EMPTY, codes.dtype), codes
            codes[np.isnan(values)] = of_texts
        if "\n" in joined:
            heights += np.array([*(cell.count("\n") for cell in typed), 0])[codes]
        return Column(*cleaned(typed, codes), values)


def _plain_numbers(cells: Any) -> Floats:
    """The value of each cell that is a number with no leading zero; NaN for the others."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32)[: len(cells) + 1].astype(np.intp)
    characters, lengths = np.frombuffer(data or b"?", np.uint8), np.diff(starts)
    first, second = (characters.take(starts[:-1] + n, mode="clip") for n in (0, 1))
    if ((first == ord(" ")) & (lengths > 0)).any():
        return _plain_numbers(pc.ascii_trim_whitespace(cells))
    plain = (first - ord("0") < 10) | ((first == ord("-")) & (lengths > 1))
    plain &= (lengths > 0) & ((first != ord("0")) | (lengths == 1) | (second == ord(".")))
    values = np.full(len(cells), np.nan)
    with suppress(pa.ArrowInvalid):  # Then they all stay texts, which is slower and no less right.
        places, chosen = (
            (slice(None), cells) if plain.all() else (plain, cells.filter(_mask(plain)))
        )
        values[places] = np.from_dlpack(chosen.cast(pa.float64()))
    values[np.abs(values) >= 1e15] = np.nan
    return values


def _mask(chosen: NDArray[np.bool_]) -> Any:
    # pa.array and to_numpy would import pandas.
    bits = pa.py_buffer(np.packbits(chosen, bitorder="little"))
    return pa.Array.from_buffers(pa.bool_(), len(chosen), [None, bits])


def parquet_cells(content: bytes) -> Cells:
    from pyarrow import parquet

    try:
        file = parquet.ParquetFile(pa.BufferReader(content))
        check_size(file.metadata.num_rows, file.metadata.num_rows * file.metadata.num_columns)
        return table_cells(file.read(), "parquet")
    except (pa.ArrowException, OSError) as error:
        raise KrimpError(f"this Parquet file is cut off or damaged ({error})") from None


def table_cells(frame: Any, source: str = "frame") -> Cells:
    """Any frame that has Arrow's interface."""
    table = pa.table(frame)
    kept = [n for n, name in enumerate(table.column_names) if not name.startswith("__index_level_")]
    names = [name_label(table.column_names[n]) for n in kept]
    return Cells([_column(table.column(n)) for n in kept], Reading(source=source), names)


def _column(cells: Any) -> Column:
    kind = cells.type
    if pa.types.is_floating(kind) or (pa.types.is_integer(kind) and not cells.null_count):
        return array_column(cells.to_numpy())
    if pa.types.is_nested(kind) or pa.types.is_null(kind):
        return Column.of(map(cell_label, cells.to_pylist()))
    coded = cells.dictionary_encode().combine_chunks()
    codes = coded.indices.cast(pa.int32()).fill_null(EMPTY).to_numpy()
    texts, codes = merge(map(cell_label, coded.dictionary.to_pylist()), codes)
    return Column(texts, codes, categorical=pa.types.is_dictionary(kind)).take(slice(None))
