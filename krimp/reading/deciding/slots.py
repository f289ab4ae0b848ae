"""Whether a row lists its items, as opposed to having a value for each column."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np

from krimp.reading import lists
from krimp.reading.cells import Cells, Column, TextRows, trimmed
from krimp.reading.dates import is_time
from krimp.reading.deciding import orders, shapes, signs, strays
from krimp.reading.deciding.header import HEADER, headerless
from krimp.reading.numbers import FEW_VALUES, is_flag, is_word
from krimp.reading.request import BASKETS, ONEHOT, TABLE, Options, Request, Unclear
from krimp.reading.thresholds import (
    ALL_BUT_A_FEW,
    CLEAR_MAJORITY,
    ENOUGH_ROWS,
    HARDLY_REPEAT,
    MANY_ROWS,
    NEARLY_ALL,
)

# Baskets stand below a heading if this share of the rows is longer than it.
OVERLONG = 0.2
# Columns may be slots if chance would have put a value twice into this many rows.
EXPECTED_REPEATS = 3
# Baskets may name an item twice by mistake, but at most this share as often as chance would.
MISTAKES = 0.25
_EITHER = "the rows are equally long, so each may list its items or have a value for each column"


def has_slots(cells: Cells, request: Request) -> bool:
    if request.wanted or request.list:
        is_listed = request.list or (cells.names and shapes.have_lists(cells.head))
        return request.wanted == "baskets" and not is_listed
    rows, _ = shapes.without_padding(cells.head)
    if cells.custom == "onehot" or not any(rows):
        return cells.custom == "baskets"
    if cells.names is not None:
        return _below_names(cells, rows, cells.names)
    if cells.origin.source == "array":
        return _in_array(rows)
    found = _without_names(cells, request, rows)
    if found and request.header is None:
        strays.check_no_title_above_baskets(cells)
    return found


def _without_names(cells: Cells, request: Request, rows: TextRows) -> bool:
    """Rows of different lengths are baskets, even if a spreadsheet has padded them."""
    width = max(map(len, cells.head))
    is_even = cells.fits(width).mean() >= (1 if cells.custom else NEARLY_ALL)
    if is_even and ((width > 2 and shapes.are_flags(cells.head)) or shapes.have_lists(rows)):
        return False
    if is_even and (width > 1 or cells.lines is None):
        is_full = len(set(map(len, rows))) == 1
        if is_full or not (shapes.is_padded(rows) or shapes.are_slots(_possible_slots(rows, []))):
            return _in_rectangle(cells, request, rows, width)
    _check_is_no_broken_table(cells, rows)
    return True


def _below_names(cells: Cells, rows: TextRows, names: list[str]) -> bool:
    """Named columns are a table's, unless their values wander from one to another."""
    if shapes.is_heading(names, rows) and (cells.filled_widths > len(names)).mean() > OVERLONG:
        return True
    if len(names) < 2 or all(map(is_flag, shapes.values_of(rows))):
        return False
    slots = _possible_slots(rows, names)
    if not shapes.are_slots(slots) or shapes.have_lists(rows):
        return False
    # Rows of a table end early too, where a last column is optional; but its values are its own.
    ends = shapes.columns_of(slots)[max(0, min(map(len, slots)) - 1) :]
    if any(set(left) & set(right) - {""} for left, right in pairwise(ends)):
        if shapes.series_of(names):
            return True
        raise Unclear("the columns look like padded baskets", BASKETS, TABLE)
    if shapes.series_of(names) and _may_be_full_baskets(rows, slots, names):
        raise Unclear(_EITHER, BASKETS, TABLE)
    return False


def _may_be_full_baskets(rows: TextRows, slots: TextRows, names: list[str]) -> bool:
    are_words = names[0] == "0" and len(rows) > 2 and all(map(is_word, shapes.values_of(rows)))
    is_even = len(set(map(len, slots))) == 1
    return is_even and (are_words or shapes.chance_repeats(slots) >= EXPECTED_REPEATS)


def _in_array(rows: TextRows) -> bool:
    values = shapes.values_of(rows)
    are_flags = max(map(len, rows)) > 2 and all(map(is_flag, values))
    repeats = shapes.repeating(rows, ("", "0", "-1"))
    by_chance = min(1, shapes.chance_repeats(rows) / len(rows))
    if are_flags or shapes.has_fractions(rows) or repeats > MISTAKES * by_chance:
        return False
    if all(map(is_word, values)) and shapes.are_slots(rows):
        return True
    raise Unclear("these rows may be item ids, counts or a table's", BASKETS, ONEHOT, TABLE)


def _in_rectangle(cells: Cells, request: Request, rows: TextRows, width: int) -> bool:
    """For equally long rows without names, where the custom of the source counts most."""
    wander, table = shapes.are_slots(rows), TABLE | headerless(cells, request)
    is_custom = cells.custom == "baskets"
    is_pair = width == 2 and (cells.lines is not None or not wander)
    may_be_lines = is_pair if is_custom else width > 1
    if may_be_lines and len(rows) >= ENOUGH_ROWS and cells.fits(width).all():
        columns = {str(at): cells.column(at) for at in range(width)}
        doubt = orders.doubt(columns, *((BASKETS, table) if width == 2 else (table,)))
        if doubt and not doubt.is_weak:
            raise doubt
    if is_custom:
        return _are_no_table(cells, rows, table)
    if request.header is False or len(rows) == 1:
        return request.header is None
    raise _question_of_rectangle(cells, rows, table, wander)


def _question_of_rectangle(cells: Cells, rows: TextRows, table: Options, wander: bool) -> Unclear:
    cause = f"{cells.quoted(0)} looks like data, not like names, in rows of one length"
    choices = [table] if wander and rows[0] in rows[1:] else [table, TABLE | HEADER]
    if max(map(len, rows)) == 2 and lists.are_words(cells.column(1).values):
        choices.insert(0, {"header": False, "list": "1"})
    return Unclear(cause, *([BASKETS, *choices] if wander else [*choices, BASKETS]))


def _are_no_table(cells: Cells, rows: TextRows, table: Options) -> bool:
    """Where baskets are the custom, it takes fractions, repeats or unlike columns to doubt them."""
    is_file, has_fractions = cells.lines is not None, shapes.has_fractions(rows)
    kinds = list(map(set, shapes.columns_of(rows)))
    if is_file:
        is_odd = has_fractions or _are_coded(rows) or _are_unlike(rows, kinds)
        if len(rows) >= ENOUGH_ROWS and is_odd:
            raise Unclear(_EITHER, table, BASKETS)
        return True
    if has_fractions or len(rows) < 2 or shapes.repeating(rows) <= 0.5:
        return not has_fractions
    # Items repeat too, but they have more values, and no place has some all to itself.
    places = Counter(chain.from_iterable(kinds))
    are_own = any(2 * len(own) <= len(rows) and {*map(places.get, own)} == {1} for own in kinds)
    if len(places) > max(len(kinds), 3) and not are_own:
        raise Unclear(_EITHER, table, BASKETS)
    return False


def _are_coded(rows: TextRows) -> bool:
    """Whether most rows hold a value twice, as coded answers do."""
    return len({len(set(row)) for row in rows}) > 1 and shapes.repeating(rows) > 0.5


def _are_unlike(rows: TextRows, kinds: list[set[str]]) -> bool:
    """Whether one place has few values and another hardly repeats, and not from sorting."""
    sizes = list(map(len, kinds))
    are_unlike = min(sizes) <= FEW_VALUES and max(sizes) > HARDLY_REPEAT * len(rows)
    are_sorted = (list(row) == sorted(row, key=lambda cell: (len(cell), cell)) for row in rows)
    return len(rows) >= MANY_ROWS and are_unlike and not all(are_sorted)


def _possible_slots(rows: TextRows, names: list[str]) -> TextRows:
    """The cells that may be slots."""
    series = shapes.series_of(names)
    lead = max(len(leading_roles(rows, names)), series.start)
    return [trimmed(list(row[lead : series.stop or None])) for row in rows]


def _check_is_no_broken_table(cells: Cells, rows: TextRows) -> None:
    width = max(map(len, rows))
    full = [row for row in rows if len(row) == width]
    if cells.lines is None or len(full) < max(ENOUGH_ROWS, CLEAR_MAJORITY * len(rows)):
        return
    is_table = _are_coded(full) or shapes.has_fractions(full)
    if is_table and (wrong := np.flatnonzero(~cells.fits(width)).tolist()):
        cause = f"{cells.place(wrong[0])} lacks the {width} values of this table's other lines"
        table = TABLE | {"header": False}
        skip = (table | choice for choice in strays.skipping(cells, wrong))
        raise Unclear(cause, table | {"missing": ""}, *skip, BASKETS)


def leading_roles(rows: TextRows, names: Sequence[str]) -> list[str]:
    """The roles of the ids, time stamps and counts that stand before the slots of baskets."""
    roles: list[str] = []
    while len(rows) > 2 and min(map(len, rows)) > (at := len(roles)):
        cells, rest = [row[at] for row in rows], [row[at + 1 :] for row in rows]
        if not (role := _leading_role(cells, rest, names[at:])):
            break
        roles.append(role)
    return roles


def _leading_role(cells: list[str], rest: TextRows, names: Sequence[str]) -> str | None:
    others, distinct = shapes.values_of(rest), set(cells)
    counted = sum(cell == str(len(row)) for cell, row in zip(cells, rest, strict=True))
    if len(cells) >= ENOUGH_ROWS and counted > NEARLY_ALL * len(cells) and len(distinct) > 2:
        return "count of items"
    if others and all(map(is_time, distinct)) and not any(map(is_time, others)):
        return "time stamp"
    is_distinct = len(distinct) > ALL_BUT_A_FEW * len(cells)
    return "id" if others and is_distinct and _are_ids(cells, rest, names) else None


def _are_ids(cells: list[str], rest: TextRows, names: Sequence[str]) -> bool:
    if names and (signs.names_ids(names[0]) or not names[0]):
        return True
    others = shapes.values_of(rest)
    recur = len(cells) >= ENOUGH_ROWS and len(others) <= HARDLY_REPEAT * sum(map(len, rest))
    if signs.counts_up(Column.of(cells)):
        return recur or not all(map(str.isdigit, others))
    return recur and others.isdisjoint(cells) and all("0" in shapes.form_of(cell) for cell in cells)
