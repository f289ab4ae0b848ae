"""Parquet files, and the frames of Arrow and polars."""

from pathlib import Path
from typing import Any

import pyarrow as pa

from krimp.base.errors import KrimpError
from krimp.data.labels import cell_label, name_label
from krimp.data.reading import Reading
from krimp.reading import limits
from krimp.reading.cells import EMPTY, Cells, Column, merge
from krimp.reading.sources.objects import array_column


def parquet_cells(source: bytes | Path, like: Reading | None) -> Cells:
    """A file's content, or a folder of files that are parts of one table."""
    from pyarrow import parquet

    try:
        if isinstance(source, Path):
            parts = parquet.ParquetDataset(source)
            if not parts.fragments:
                raise OSError
            rows, width = sum(part.count_rows() for part in parts.fragments), len(parts.schema)
        else:
            parts = parquet.ParquetFile(pa.BufferReader(source))
            rows, width = parts.metadata.num_rows, parts.metadata.num_columns
        limits.check_size(rows, rows * width)
        table = parts.read()
    except (pa.ArrowException, OSError) as error:
        if isinstance(source, Path):
            raise KrimpError("a folder cannot be read unless it holds only Parquet files") from None
        raise KrimpError(f"this Parquet file is cut off or damaged ({error})") from None
    return table_cells(table, like, "parquet")


def table_cells(frame: Any, like: Reading | None, source: str = "frame") -> Cells:
    """Any frame that has Arrow's interface. An index of pandas is read only if a model needs it."""
    if hasattr(frame, "get_columns"):  # Of polars, which has types that Arrow lacks.
        columns = [_of_polars(series) for series in frame.get_columns()]
        return Cells(columns, Reading(source=source), list(map(name_label, frame.columns)))
    table = pa.table(frame)
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    named = enumerate(table.column_names)
    kept = {at: name for at, name in named if name not in index or (like and name in like.roles)}
    columns = [_column(table.column(at)) for at in kept]
    return Cells(columns, Reading(source=source), list(map(name_label, kept.values())))


def _of_polars(series: Any) -> Column:
    if str(series.dtype) in ("Object", "Int128", "UInt128"):
        return Column.of(map(cell_label, series.to_list()))
    return _column(pa.table(series.to_frame()).column(0))


def _column(cells: Any) -> Column:
    kind = cells.type
    if pa.types.is_floating(kind) or (pa.types.is_integer(kind) and not cells.null_count):
        return array_column(cells.to_numpy())
    if getattr(kind, "extension_name", "").startswith("pandas"):
        return Column.of(map(cell_label, cells.to_pandas()))
    try:
        coded = cells.dictionary_encode().combine_chunks()
    except pa.ArrowNotImplementedError:  # As for lists and UUIDs.
        return Column.of(map(cell_label, cells.to_pylist()))
    try:
        values = coded.dictionary.to_pylist()
    except (OverflowError, ValueError):  # Python's dates end with the year 9999.
        values = coded.dictionary.cast(pa.string()).to_pylist()
    indices = coded.indices.cast(pa.int32()).fill_null(EMPTY).to_numpy()
    texts, codes = merge(map(cell_label, values), indices)
    return Column(texts, codes, categorical=pa.types.is_dictionary(kind)).take(slice(None))
