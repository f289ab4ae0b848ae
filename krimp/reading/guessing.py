"""The shape of a text file: from the options, from the model, or from the rows themselves."""

from typing import NamedTuple

from krimp.errors import KrimpError
from krimp.reading import evidence, strays
from krimp.reading.baskets import MANY_ROWS
from krimp.reading.columns import numbered
from krimp.reading.evidence import ENOUGH_ROWS, Rows
from krimp.reading.grid import Grid
from krimp.reading.onehot import are_flags
from krimp.reading.request import Request, option
from krimp.reading.strays import first_row
from krimp.record import Reading


class Shape(NamedTuple):
    """Whether rows are baskets or have columns, and whether the first one holds names."""

    has_columns: bool
    header: bool


BASKETS = Shape(has_columns=False, header=False)


def shape_of(grid: Grid, request: Request, spaced: bool) -> Shape:
    """The shape of a file's rows; refuses where they could be read in two ways."""
    rows, like = grid.sample(), request.like
    if like and request.layout in (None, like.layout):
        return _shape_like(grid, rows, request, like)
    if request.layout == "baskets":
        return Shape(False, bool(request.header))
    if request.header is False:
        has_columns = evidence.is_onehot(rows) or not spaced
        return Shape(bool(request.layout) or (has_columns and _is_rectangle(grid, rows)), False)
    if request.header:
        return Shape(True, True)
    strays.check_no_title_above_table(grid, rows)
    if request.layout or not spaced:
        strays.check_no_repeats_of_names(grid, rows)
    if request.layout:
        return Shape(True, _has_header(grid, rows, request.layout))
    shape = _guess(grid, rows, spaced)
    if shape == BASKETS:
        strays.check_no_title_above_baskets(grid, rows)
    return shape


def _shape_like(grid: Grid, rows: Rows, request: Request, like: Reading) -> Shape:
    """A batch may be one row long, so the model decides unless the rows cannot fit it."""
    header = request.header
    has_its_names = tuple(numbered(rows[0])) == like.columns
    if like.layout == "baskets":
        header = like.header and has_its_names if header is None else header
        if not request.layout and _has_columns_after_all(grid, rows, header):
            return Shape(True, True)
        return Shape(False, header)
    if header is None:
        # An array saved through pandas has its column numbers as a header.
        header = like.header or (like.source == "array" and has_its_names and len(rows[0]) > 2)
    if not (request.layout or request.header) and _are_baskets_for(like, grid, rows, header):
        return BASKETS
    return Shape(True, header)


def _has_columns_after_all(grid: Grid, rows: Rows, header: bool) -> bool:
    """Whether a file for a model of baskets plainly has named columns; refuses bare pairs."""
    if len(rows[0]) < 2 or not grid.fits(len(rows[0])).all():
        return False
    if _is_named_onehot(rows):
        return True
    if header:
        return False
    if evidence.is_plain_header(rows):
        return _are_pairs(rows[1:]) or not evidence.items_wander(rows[1:])
    if len(rows) >= MANY_ROWS and _are_pairs(rows):
        raise _pairs_or_baskets()
    return False


def _are_baskets_for(like: Reading, grid: Grid, rows: Rows, header: bool) -> bool:
    """Whether a file lists the items of a model that was fitted on columns."""
    if like.layout == "table":
        return evidence.names_items(rows[0], like)
    fits = grid.fits(len(like.columns)).all() or grid.fits(len(like.kept)).all()
    if like.layout == "pairs":
        is_pairs = fits and (len(rows) > 1 or not header)
        return set(like.kept).isdisjoint(rows[0]) and not (is_pairs or _is_named_onehot(rows))
    is_table = fits and (any(map(evidence.repeats_a_value, rows)) or are_flags(rows[-1]))
    has_names = set(like.kept) <= set(rows[0]) and not set(rows[-1]) <= set(like.kept)
    return not (is_table or has_names or evidence.is_onehot(rows[1:]))


def _has_header(grid: Grid, rows: Rows, layout: str) -> bool:
    """For a layout that was asked for: a header, unless the first row is plainly data."""
    if layout == "pairs":
        is_named = evidence.names_transactions(rows[0][0])
        return evidence.is_header(rows[0], rows[1:]) if len(rows) > 1 else is_named
    if len(rows) == 1 or evidence.is_header(rows[0], rows[1:]):
        return True
    if layout == "onehot":
        return not are_flags(rows[0])
    raise KrimpError(
        f"{first_row(grid)} looks like data, not like column names; "
        f"pass {option(header=False)} if it is data, or {option(header=True)} if not"
    )


def _guess(grid: Grid, rows: Rows, spaced: bool) -> Shape:
    if _is_named_onehot(rows):
        return Shape(True, True)
    if len(rows) > 1 and len(rows[0]) > 2 and evidence.is_onehot(rows):
        return Shape(True, False)
    if not spaced and len(rows) == 1 and all(map(evidence.is_word, rows[0])):
        raise KrimpError(
            f"{first_row(grid)} looks like a header with no rows below it; "
            f"if it is a basket, pass {option(layout='baskets')}"
        )
    if spaced or len(rows) == 1 or max(map(len, rows)) == 1:
        _check_is_baskets(grid, rows)
        return BASKETS
    if len(rows[0]) > 1 and evidence.is_header(rows[0], rows[1:]):
        return _guess_below_names(grid, rows)
    if _is_rectangle(grid, rows):
        raise _pairs_or_baskets() if _are_pairs(rows) else _data_or_names(grid)
    return BASKETS


def _guess_below_names(grid: Grid, rows: Rows) -> Shape:
    """The first row is like no other: a header, or a basket of rare items."""
    first, body = rows[0], rows[1:]
    numbers = evidence.has_numeric_column(body)
    lengths = set(map(len, body))
    wander = evidence.items_wander(body) and (len(lengths) > 2 or not numbers)
    fitting = grid.fits(len(first))[1:].mean()
    if wander and fitting >= 0.75 and len(first) >= max(lengths):
        raise KrimpError(
            f"{first_row(grid)} looks like column names, but the rows look like baskets; "
            f"pass {option(layout='baskets')} if it is a basket too, "
            f"{option(layout='baskets', header=True)} to skip it, or {option(layout='table')}"
        )
    is_named = evidence.is_plain_header(rows) or (numbers and all(map(evidence.is_word, first)))
    if wander or not (fitting >= 0.75 or is_named):
        return BASKETS
    strays.check_no_units(grid, rows)
    strays.check_no_totals(grid)
    return Shape(True, True)


def _check_is_baskets(grid: Grid, rows: Rows) -> None:
    """White space means baskets, unless all rows are alike in a way that baskets are not."""
    width = len(rows[0])
    if len(rows) < ENOUGH_ROWS or evidence.is_uneven(rows) or not grid.fits(width).all():
        return
    if evidence.is_plain_header(rows):
        raise KrimpError(
            f"{first_row(grid)} looks like a header; pass {option(header=True)} if it is, "
            f"or {option(layout='baskets')} if it is a basket"
        )
    if _are_pairs(rows):
        raise _pairs_or_baskets()
    if evidence.are_unlike_baskets(rows):
        raise _data_or_names(grid)


def _is_named_onehot(rows: Rows) -> bool:
    return len(rows[0]) > 1 and evidence.is_onehot(rows[1:]) and not are_flags(rows[0])


def _is_rectangle(grid: Grid, rows: Rows) -> bool:
    """Whether the rows are equally long, and not just because a spreadsheet padded them."""
    width = max(map(len, rows))
    padded = evidence.is_uneven(rows) and (evidence.is_padded(rows) or evidence.items_wander(rows))
    return width > 1 and not padded and bool(grid.fits(width).mean() >= 0.9)


def _are_pairs(rows: Rows) -> bool:
    columns = evidence.columns_of(rows)
    return len(columns) == 2 and evidence.are_pairs_either_way(("", ""), *columns)


def _data_or_names(grid: Grid) -> KrimpError:
    return KrimpError(
        f"the rows are equally long, like a table's, but {first_row(grid)} looks like data, "
        f"not like column names; pass {option(layout='baskets')} if each row is a list of items, "
        f"{option(layout='table', header=False)} for a table without a header, "
        f"or {option(header=True)} if these are the names"
        + f"; for pairs, {option(layout='pairs')}"
        * (len(grid.row(0)) == 2)
    )


def _pairs_or_baskets() -> KrimpError:
    return KrimpError(
        f"the two columns look like (transaction, item) pairs; pass {option(layout='pairs')} "
        f"if they are, or {option(layout='baskets')} if each line is a basket of two items"
    )
