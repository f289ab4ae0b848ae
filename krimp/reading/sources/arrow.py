"""Columns from Arrow, which reads large rectangles of CSV, Parquet, and other libraries' frames."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from krimp.arrays import Floats, Int64s
from krimp.errors import KrimpError
from krimp.reading import limits, numbers
from krimp.reading.cells import EMPTY, SAMPLE_ROWS, Cells, Column, check_size, filled, merge
from krimp.reading.labels import cell_label, clean, name_label
from krimp.reading.request import Request, Unclear
from krimp.reading.sources.files import Text
from krimp.reading.sources.objects import array_column
from krimp.record import Reading

_PLAIN = re.compile(r" ?-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?(e[-+][0-9]+)?")


def rectangle(
    text: Text, separator: str, head: Iterable[tuple[int, list[str]]], request: Request
) -> tuple[list[Column], Int64s] | None:
    """The columns and lines of a CSV text; None if its rows differ in length, or need tidying."""
    first: list[list[str]] = []
    with suppress(Unclear):  # The head may end inside quotes.
        first.extend(row for line, row in islice(head, SAMPLE_ROWS) if row)
    title = next((n for n in range(len(first)) if n + 1 not in request.skip_line), 0)
    if len(set(map(len, first[title:]))) != 1 or not separator.isascii():
        return None
    width = len(first[-1])
    typed = request.text or request.item or request.wanted == "baskets"
    builders = [
        _Builder(not typed and _are_many_numbers(c)) for c in zip(*first[title:], strict=True)
    ]
    names, rows = list(map(str, range(width))), 0
    options = (
        csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 26),
        csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )
    try:
        for chunk in _whole_records(text, separator, title, width):
            table = csv.read_csv(pa.BufferReader(chunk), *options)
            check_size(rows := rows + len(table), rows * width)
            for builder, cells in zip(builders, table.columns, strict=True):
                builder.add(cells.chunk(0) if cells.num_chunks == 1 else cells.combine_chunks())
        heights = np.ones(rows, np.int64)
        columns = [builders.pop(0).column(heights) for _ in names]
    except pa.ArrowInvalid:
        return None
    lines, blank = np.cumsum(heights) - heights + 1, np.ones(rows, np.bool_)
    for column in columns:
        blank &= ~filled(column)
    kept = np.flatnonzero(~blank)
    if len(kept) < rows:
        columns, lines = [columns.pop(0).take(kept) for _ in names], lines[kept]
    return columns, lines


def _whole_records(text: Text, separator: str, title: int, width: int) -> Iterator[bytes]:
    """Chunks that end outside quotes. The lines of a skipped title are made to fit."""
    held = ""
    for chunk in text.chunks():
        if title:
            *above, chunk = chunk.split("\n", title)
            cells = (re.sub(f'["{re.escape(separator)}]', " ", line) for line in above)
            chunk, title = (
                "".join(f"{cell}{separator * (width - 1)}\n" for cell in cells) + chunk,
                0,
            )
        held += chunk
        if '"' not in held or held.count('"') % 2 == 0:
            yield held.encode()
            held = ""
        elif len(held) > limits.LIMITS["bytes in a line"]:
            break
    if held:
        raise pa.ArrowInvalid("a quote may be open")


def _are_many_numbers(cells: Iterable[str]) -> bool:
    values = set(cells)
    plain = list(filter(_PLAIN.fullmatch, values))
    # Only a value such as 1.5 shows that the point in 1.500 does not group thousands.
    is_clear = "." not in "".join(plain) or numbers.comma_votes([v.strip() for v in plain]) < 0
    return len(plain) > max(100, 0.95 * len(values)) and is_clear


class _Builder:
    """One column, collected chunk by chunk."""

    def __init__(self, has_numbers: bool) -> None:
        self.coded: list[Any] = []
        self.numbers: list[Floats] | None = [] if has_numbers else None

    def add(self, cells: Any) -> None:
        if self.numbers is not None:
            values = _plain_numbers(cells)
            self.numbers.append(values)
            cells = cells.filter(_mask(np.isnan(values)))
        self.coded.append(cells.dictionary_encode())

    def column(self, heights: Int64s) -> Column:
        """The column. Each line break in it is added to its row's height."""
        coded = pa.chunked_array(self.coded).combine_chunks()
        self.coded.clear()
        limits.check("different values", len(coded.dictionary))
        typed, codes = (
            coded.dictionary.to_pylist(),
            np.asarray(np.from_dlpack(coded.indices), np.int32),
        )
        values = None if self.numbers is None else np.concatenate(self.numbers)
        if values is not None:
            codes, among_texts = np.full(len(values), EMPTY, np.int32), codes
            codes[np.isnan(values)] = among_texts
        joined = "\0" + "\0".join(typed)
        if '"' in joined and re.search('\0 +"', joined):
            raise pa.ArrowInvalid("padding hides a quote")
        if "\n" in joined:
            heights += np.array([*(cell.count("\n") for cell in typed), 0])[codes]
        return Column(*merge(map(clean, typed), codes), values)


def _plain_numbers(cells: Any) -> Floats:
    """The value of each cell that is a number with no leading zero; NaN for the others."""
    _, offsets, data = cells.buffers()
    starts, values = np.frombuffer(offsets, np.int32)[: len(cells) + 1], np.full(len(cells), np.nan)
    characters = np.frombuffer(data or b"?", np.uint8)
    first, second = (characters.take(starts[:-1] + n, mode="clip") for n in (0, 1))
    lengths = np.diff(starts)
    if ((first == ord(" ")) & (lengths > 0)).any():
        return _plain_numbers(pc.ascii_trim_whitespace(cells))
    plain = (first - ord("0") < 10) | ((first == ord("-")) & (lengths > 1))
    plain &= (lengths > 0) & ((first != ord("0")) | (lengths == 1) | (second == ord(".")))
    with suppress(pa.ArrowInvalid):  # Then they all stay texts, which is slower and no less right.
        chosen = cells if plain.all() else cells.filter(_mask(plain))
        values[plain] = np.from_dlpack(chosen.cast(pa.float64()))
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
