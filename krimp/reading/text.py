"""Text files of every layout."""

import os

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading import formats
from krimp.reading.baskets import read_baskets
from krimp.reading.columns import table_of
from krimp.reading.digits import digit_grid
from krimp.reading.files import FilePath, decode, read_bytes
from krimp.reading.grid import Grid
from krimp.reading.guessing import BASKETS, shape_of
from krimp.reading.layouts import read_columns
from krimp.reading.request import Request
from krimp.reading.splitting import split
from krimp.reading.strays import check_no_second_header
from krimp.record import Reading


def read_file(path: FilePath, request: Request) -> Database:
    """The database in a file."""
    grid, reading = _cells(read_bytes(path), is_csv(path), request)
    if not grid.rows:
        raise KrimpError("there are no rows: the file is empty")
    if reading.source == "text":
        shape = shape_of(grid, request, spaced=reading.separator == " ")
    elif request.layout in (None, "baskets") and not request.header:
        shape = BASKETS
    else:
        raise KrimpError("its format holds baskets, so it has no header and no other layout")
    if shape.has_columns:
        if shape.header:
            check_no_second_header(grid)
        return read_columns(table_of(grid, shape.header, request.like), request, reading)
    return read_baskets(grid, shape.header, request, reading)


def is_csv(path: FilePath) -> bool:
    return os.fsdecode(path).lower().removesuffix(".gz").endswith((".csv", ".tsv"))


def _cells(raw: bytes, named_csv: bool, request: Request) -> tuple[Grid, Reading]:
    if _may_skip_decoding(raw, request) and (grid := digit_grid(raw)):
        return grid, Reading(source="text", encoding="ascii", separator=" ")
    text, encoding = decode(raw, request.encoding, request.like)
    if formats.is_db(text):
        grid, numbering = formats.db_grid(text)
        return grid, Reading(source="db", encoding=encoding, numbering=numbering)
    if formats.is_spmf(text):
        return formats.spmf_grid(text), Reading(source="spmf", encoding=encoding)
    if not request.separator:
        formats.check_is_data(text)
    grid, separator = split(text, request.separator, request.like, named_csv)
    return grid, Reading(source="text", encoding=encoding, separator=separator)


def _may_skip_decoding(raw: bytes, request: Request) -> bool:
    """Whether, if the file has only numbers, any white space in it separates them."""
    if request.encoding or request.separator not in (None, " "):
        return False
    # Between the tabs of a table, an empty cell must keep its place.
    layout = request.layout or (request.like.layout if request.like else None)
    has_columns = layout not in (None, "baskets") or request.header is not None
    return not (has_columns and b"\t" in raw)
