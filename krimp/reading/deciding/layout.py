"""Whether the first row is a header, and whether the rows list their items or have columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from krimp.reading import lists
from krimp.reading.cells import Cells, Column, trimmed
from krimp.reading.dates import is_time
from krimp.reading.deciding import orders, signs, strays
from krimp.reading.head import Head, form_of, series_of
from krimp.reading.numbers import FEW_VALUES, is_flag, is_word
from krimp.reading.request import BASKETS, HEADER, ONEHOT, TABLE, Options, Request, Unclear
from krimp.reading.thresholds import (
    ALL_BUT_A_FEW,
    CLEAR_MAJORITY,
    ENOUGH_ROWS,
    HARDLY_REPEAT,
    MANY_ROWS,
    NEARLY_ALL,
)

# A header has as many cells as this share of the rows below it.
FITTING = 0.75
# Baskets stand below a heading if this share of the rows is longer than it.
OVERLONG = 0.2
# Columns may be slots if chance would have put a value twice into this many rows.
EXPECTED_REPEATS = 3
# Baskets may name an item twice by mistake, but at most this share as often as chance would.
MISTAKES = 0.25
_EITHER = "the rows are equally long, so each may list its items or have a value for each column"


def has_header(cells: Cells, request: Request) -> bool:
    """Whether the first row names the columns. Where that is unclear, a question is raised."""
    first, body = cells.head[0], Head(row for row in cells.head if row != cells.head[0])
    if request.wanted == "baskets" or not first:
        return False
    is_above_flags = len(first) > 1 and not all(map(is_flag, first)) and body.are_flags()
    if is_above_flags or strays.has_survey_header(cells):
        return True
    if cells.lines is None and (request.wanted or not cells.head.start_with_header()):
        return False  # Python's rows have no custom of a header.
    strays.check_no_title(cells)
    if request.wanted or request.list:
        return _header_as_asked(cells, request, first, body)
    return _header_as_it_looks(cells, first, body)


def _header_as_asked(cells: Cells, request: Request, first: list[str], body: Head) -> bool:
    """With options that need columns there is a header, unless the first row is plainly data."""
    named = {*request.transaction, *request.item, *request.list}
    if any(map(is_word, named.intersection(first))) or body.is_header(first):
        return True
    if request.wanted == "onehot":
        return not all(map(is_flag, first))
    if request.wanted == "table" and body:
        cause = f"{cells.quoted(0)} looks like data, not like column names"
        raise Unclear(cause, _headerless(cells, request), HEADER)
    return not body and (request.wanted == "table" or orders.names_transactions(first[0]))


def _header_as_it_looks(cells: Cells, first: list[str], body: Head) -> bool:
    """Words between spaces, and single cells, have a header only if it plainly is one."""
    if cells.custom != "baskets":
        if len(cells) > 2 and body.is_heading(first):
            return True
        if len(cells) == 1 < len(first) and all(map(is_word, first)):
            raise Unclear(f"{cells.quoted(0)} may be a header, with no rows below it", BASKETS)
        if max(cells.head.lengths) > 1:
            return len(first) > 1 and body.is_header(first) and _is_no_basket(cells, first, body)
    if len(first) == 1 and body.has_lists():
        return body.is_header(first)
    if cells.fits(len(first)).all() and cells.head.start_with_header():
        raise Unclear(f"{cells.quoted(0)} looks like a header", HEADER, BASKETS)
    return False


def _is_no_basket(cells: Cells, first: list[str], body: Head) -> bool:
    """A first row that is like no other is a header, or a basket of rare items."""
    fits, has_numbers = cells.fits(len(first))[1:].mean() >= FITTING, body.has_numbers()
    if body.are_slots() and (len(body.lengths) > 2 or not has_numbers):
        if not fits or len(first) < max(body.lengths):
            return False
        cause = f"{cells.quoted(0)} looks like column names, but the rows like baskets"
        raise Unclear(cause, BASKETS | HEADER, BASKETS, TABLE | HEADER)
    return fits or cells.head.start_with_header() or (has_numbers and all(map(is_word, first)))


def _headerless(cells: Cells, request: Request) -> Options:
    """The options for a table without names. Most such files are the UCI's, with "?" for a gap."""
    options: Options = {} if cells.lines is None else {"header": False}
    has_gaps = not request.missing and "?" in cells.head.values
    return options | {"missing": "?"} if has_gaps else options


def has_slots(cells: Cells, request: Request) -> bool:
    """Whether each row lists its items, as opposed to having a value for each column."""
    if request.wanted or request.list:
        is_listed = request.list or (cells.names and cells.head.has_lists())
        return request.wanted == "baskets" and not is_listed
    rows, _ = cells.head.without_padding()
    if cells.custom == "onehot" or not any(rows):
        return cells.custom == "baskets"
    if cells.names is not None:
        return _slots_below_names(cells, rows, cells.names)
    if cells.origin.source == "array":
        return _slots_in_array(rows)
    found = _slots_without_names(cells, request, rows)
    if found and request.header is None:
        strays.check_no_title_above_baskets(cells)
    return found


def _slots_below_names(cells: Cells, rows: Head, names: list[str]) -> bool:
    """Named columns are a table's, unless their values wander from one to another."""
    if rows.is_heading(names) and (cells.filled_widths > len(names)).mean() > OVERLONG:
        return True
    if len(names) < 2 or all(map(is_flag, rows.values)):
        return False
    if not (slots := _possible_slots(rows, names)).are_slots() or rows.has_lists():
        return False
    # Rows of a table end early too, where a last column is optional; but its values are its own.
    ends = slots.columns[max(0, min(slots.lengths) - 1) :]
    are_shared = any(set(left) & set(right) - {""} for left, right in pairwise(ends))
    if are_shared and not series_of(names):
        raise Unclear("the columns look like padded baskets", BASKETS, TABLE)
    if not are_shared and _may_be_full_baskets(rows, slots, names):
        raise Unclear(_EITHER, BASKETS, TABLE)
    return are_shared


def _may_be_full_baskets(rows: Head, slots: Head, names: list[str]) -> bool:
    are_words = names[0] == "0" and len(rows) > 2 and all(map(is_word, rows.values))
    is_even = len(series_of(names)) > 0 and len(slots.lengths) == 1
    return is_even and (are_words or slots.chance_repeats() >= EXPECTED_REPEATS)


def _slots_in_array(rows: Head) -> bool:
    are_flags = max(rows.lengths) > 2 and all(map(is_flag, rows.values))
    by_chance = min(1, rows.chance_repeats() / len(rows))
    if are_flags or rows.has_fractions() or rows.repeating(("", "0", "-1")) > MISTAKES * by_chance:
        return False
    if all(map(is_word, rows.values)) and rows.are_slots():
        return True
    raise Unclear("these rows may be item ids, counts or a table's", BASKETS, ONEHOT, TABLE)


def _slots_without_names(cells: Cells, request: Request, rows: Head) -> bool:
    """Rows of different lengths are baskets, even if a spreadsheet has padded them."""
    width = max(cells.head.lengths)
    is_even = cells.fits(width).mean() >= (1 if cells.custom else NEARLY_ALL)
    if is_even and ((width > 2 and cells.head.are_flags()) or rows.has_lists()):
        return False
    if is_even and (width > 1 or cells.lines is None):
        is_full = len(rows.lengths) == 1
        if is_full or not (rows.are_padded() or _possible_slots(rows, []).are_slots()):
            return _slots_in_rectangle(cells, request, rows, width)
    _check_is_no_broken_table(cells, rows)
    return True


def _slots_in_rectangle(cells: Cells, request: Request, rows: Head, width: int) -> bool:
    """For equally long rows without names, where the custom of the source counts most."""
    table, is_custom = TABLE | _headerless(cells, request), cells.custom == "baskets"
    is_pair = width == 2 and (cells.lines is not None or not rows.are_slots())
    may_be_lines = is_pair if is_custom else width > 1
    if may_be_lines and len(rows) >= ENOUGH_ROWS and cells.fits(width).all():
        columns = {str(at): cells.column(at) for at in range(width)}
        doubt = orders.doubt(columns, *((BASKETS, table) if width == 2 else (table,)))
        if doubt and not doubt.is_weak:
            raise doubt
    if is_custom:
        return (_slots_in_python if cells.lines is None else _slots_between_spaces)(rows, table)
    if request.header is False or len(rows) == 1:
        return request.header is None
    raise _question_of_rectangle(cells, rows, table)


def _question_of_rectangle(cells: Cells, rows: Head, table: Options) -> Unclear:
    cause = f"{cells.quoted(0)} looks like data, not like names, in rows of one length"
    wander = rows.are_slots()
    choices = [table] if wander and rows[0] in rows[1:] else [table, TABLE | HEADER]
    if max(rows.lengths) == 2 and lists.are_words(cells.column(1).values):
        choices.insert(0, {"header": False, "list": "1"})
    return Unclear(cause, *([BASKETS, *choices] if wander else [*choices, BASKETS]))


def _slots_between_spaces(rows: Head, table: Options) -> bool:
    """Baskets, unless there are fractions, repeats, or places that differ more than by sorting."""
    sizes = [len(set(column)) for column in rows.columns]
    are_sorted = (row == sorted(row, key=lambda cell: (len(cell), cell)) for row in rows)
    differ = min(sizes) <= FEW_VALUES and max(sizes) > HARDLY_REPEAT * len(rows)
    are_unlike = len(rows) >= MANY_ROWS and differ and not all(are_sorted)
    if len(rows) >= ENOUGH_ROWS and (are_unlike or rows.has_fractions() or rows.are_coded()):
        raise Unclear(_EITHER, table, BASKETS)
    return True


def _slots_in_python(rows: Head, table: Options) -> bool:
    """Baskets, unless there are fractions or a few repeated answers."""
    if rows.has_fractions() or len(rows) < 2 or rows.repeating() <= 0.5:
        return not rows.has_fractions()
    # Items repeat too, but they have more values, and no place has some all to itself.
    places = Counter(chain.from_iterable(kinds := list(map(set, rows.columns))))
    are_own = any(2 * len(own) <= len(rows) and {*map(places.get, own)} == {1} for own in kinds)
    if len(places) > max(len(kinds), 3) and not are_own:
        raise Unclear(_EITHER, table, BASKETS)
    return False


def _check_is_no_broken_table(cells: Cells, rows: Head) -> None:
    width = max(rows.lengths)
    full = Head(row for row in rows if len(row) == width)
    if cells.lines is None or len(full) < max(ENOUGH_ROWS, CLEAR_MAJORITY * len(rows)):
        return
    is_table = full.are_coded() or full.has_fractions()
    if is_table and (wrong := np.flatnonzero(~cells.fits(width)).tolist()):
        cause = f"{cells.place(wrong[0])} lacks the {width} values of this table's other lines"
        table = TABLE | {"header": False}
        skip = (table | choice for choice in strays.skipping(cells, wrong))
        raise Unclear(cause, table | {"missing": ""}, *skip, BASKETS)


def _possible_slots(rows: Head, names: list[str]) -> Head:
    """The cells that may be slots."""
    series = series_of(names)
    lead = max(len(leading_roles(rows, names)), series.start)
    return Head(trimmed(row[lead : series.stop or None]) for row in rows)


def leading_roles(rows: Head, names: Sequence[str]) -> list[str]:
    """The roles of the ids, time stamps and counts that stand before the slots of baskets."""
    roles: list[str] = []
    while len(rows) > 2 and 0 not in rows.lengths:
        cells, rows = [row[0] for row in rows], Head(row[1:] for row in rows)
        counted = sum(cell == str(len(row)) for cell, row in zip(cells, rows, strict=True))
        if len(rows) >= ENOUGH_ROWS and counted > NEARLY_ALL * len(rows) and len(set(cells)) > 2:
            roles.append("count of items")
        elif all(map(is_time, set(cells))) and rows.values and not any(map(is_time, rows.values)):
            roles.append("time stamp")
        elif _are_ids(cells, rows, names[len(roles) :]):
            roles.append("id")
        else:
            break
    return roles


def _are_ids(cells: list[str], rest: Head, names: Sequence[str]) -> bool:
    if len(set(cells)) <= ALL_BUT_A_FEW * len(cells) or not rest.values:
        return False
    if names and (signs.names_ids(names[0]) or not names[0]):
        return True
    recur = len(cells) >= ENOUGH_ROWS and len(rest.values) <= HARDLY_REPEAT * sum(map(len, rest))
    if signs.counts_up(Column.of(cells)):
        return recur or not all(map(str.isdigit, rest.values))
    return recur and rest.values.isdisjoint(cells) and all("0" in form_of(cell) for cell in cells)
