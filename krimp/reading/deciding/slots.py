"""Whether a row lists its items, as opposed to having a value for each column."""

from collections import Counter
from itertools import chain, pairwise

import numpy as np

from krimp.reading import lists
from krimp.reading.cells import Cells, TextRows, trimmed
from krimp.reading.deciding import orders, roles, shapes, strays
from krimp.reading.deciding.header import HEADER, headerless
from krimp.reading.deciding.shapes import ENOUGH_ROWS
from krimp.reading.numbers import is_flag, is_word
from krimp.reading.request import BASKETS, ONEHOT, TABLE, Request, Unclear

_EITHER = "the rows are equally long, so each may list its items or have a value for each column"


def has_slots(cells: Cells, request: Request) -> bool:
    if request.wanted or request.list:
        is_listed = request.list or (cells.names and shapes.have_lists(cells.head))
        return request.wanted == "baskets" and not is_listed
    if cells.custom == "onehot":
        return False
    rows, _ = shapes.without_padding(cells.head)
    if not any(rows):
        return cells.custom == "baskets"
    if cells.names is not None:
        return _below_names(cells, rows, cells.names)
    if cells.origin.source == "array":
        return _in_array(rows)
    width = max(map(len, cells.head))
    is_even = cells.fits(width).mean() >= (1 if cells.custom else 0.9)
    if is_even and ((width > 2 and shapes.are_flags(cells.head)) or shapes.have_lists(rows)):
        return False
    is_padded = len(set(map(len, rows))) > 1 and (
        shapes.is_padded(rows) or shapes.are_slots(_without_others(rows, []))
    )
    if not is_even or is_padded or (width == 1 and cells.lines is not None):
        _check_is_no_broken_table(cells, rows)
    elif not _in_rectangle(cells, request, rows, width):
        return False
    if request.header is None:
        strays.check_no_title_above_baskets(cells)
    return True


def _below_names(cells: Cells, rows: TextRows, names: list[str]) -> bool:
    """Named columns are a table's, unless their values wander from one to another."""
    if shapes.is_heading(names, rows) and (cells.filled_widths > len(names)).mean() > 0.2:
        return True
    if len(names) < 2 or all(map(is_flag, shapes.values_of(rows))):
        return False
    slots, only_count = _without_others(rows, names), bool(shapes.series_of(names))
    if not shapes.are_slots(slots) or shapes.have_lists(rows):
        return False
    # Rows of a table end early too, where a last column is optional; but its values are its own.
    ends = shapes.columns_of(slots)[max(0, min(map(len, slots)) - 1) :]
    is_padded = any(set(left) & set(right) - {""} for left, right in pairwise(ends))
    if is_padded and only_count:
        return True
    are_words = names[0] == "0" and len(rows) > 2 and all(map(is_word, shapes.values_of(rows)))
    is_even = len(set(map(len, slots))) == 1
    if is_padded or (only_count and is_even and (are_words or shapes.chance_repeats(slots) >= 3)):
        cause = "the columns look like padded baskets" if is_padded else _EITHER
        raise Unclear(cause, BASKETS, TABLE)
    return False


def _in_array(rows: TextRows) -> bool:
    values = shapes.values_of(rows)
    are_flags = max(map(len, rows)) > 2 and all(map(is_flag, values))
    # Baskets may name an item twice by mistake, but far less often than chance would.
    repeats = shapes.repeating(rows, ("", "0", "-1"))
    by_chance = min(1, shapes.chance_repeats(rows) / len(rows))
    if are_flags or shapes.has_fractions(rows) or repeats > by_chance / 4:
        return False
    if all(map(is_word, values)) and shapes.are_slots(rows):
        return True
    raise Unclear("these rows may be item ids, counts or a table's", BASKETS, ONEHOT, TABLE)


def _in_rectangle(cells: Cells, request: Request, rows: TextRows, width: int) -> bool:
    """For equally long rows without names, where the custom of the source counts most."""
    is_file, is_custom = cells.lines is not None, cells.custom == "baskets"
    wander, table = shapes.are_slots(rows), TABLE | headerless(cells, request)
    may_be_lines = (width == 2 and (is_file or not wander)) if is_custom else width > 1
    if may_be_lines and len(rows) >= ENOUGH_ROWS and cells.fits(width).all():
        columns = {str(at): cells.column(at) for at in range(width)}
        orders.check_are_none(columns, *[BASKETS] * (width == 2), table)
    if not is_custom:
        if request.header is False or len(rows) == 1:
            return request.header is None
        cause = f"{strays.quoted(cells, 0)} looks like data, not like names, in rows of one length"
        is_listed = width == 2 and lists.are_words(cells.column(1).values)
        choices = [*[{"header": False, "list": "1"}] * is_listed, table]
        choices += [] if wander and rows[0] in rows[1:] else [TABLE | HEADER]
        raise Unclear(cause, *([BASKETS, *choices] if wander else [*choices, BASKETS]))
    is_varied = len({len(set(row)) for row in rows}) > 1 or not is_file
    is_coded, has_fractions = is_varied and shapes.repeating(rows) > 0.5, shapes.has_fractions(rows)
    enough = ENOUGH_ROWS if is_file else 1 if has_fractions else 2
    if len(rows) < enough or not (is_coded or has_fractions):
        return True
    # Items repeat too, but they have more values, and no place has some all to itself.
    kinds = list(map(set, shapes.columns_of(rows)))
    places = Counter(chain.from_iterable(kinds))
    are_own = any(2 * len(own) <= len(rows) and {*map(places.get, own)} == {1} for own in kinds)
    if is_file or not (has_fractions or len(places) <= max(width, 3) or are_own):
        raise Unclear(_EITHER, table, BASKETS)
    return False


def _without_others(rows: TextRows, names: list[str]) -> TextRows:
    """The cells that may be slots."""
    series = shapes.series_of(names)
    lead = max(len(roles.leading_roles(rows, names)), series.start)
    return [trimmed(list(row[lead : series.stop or None])) for row in rows]


def _check_is_no_broken_table(cells: Cells, rows: TextRows) -> None:
    width = max(map(len, rows))
    full = [row for row in rows if len(row) == width]
    if cells.lines is None or len(full) < max(ENOUGH_ROWS, 0.6 * len(rows)):
        return
    is_coded = len({len(set(row)) for row in full}) > 1 and shapes.repeating(full) > 0.5
    is_table = is_coded or shapes.has_fractions(full)
    if is_table and (wrong := np.flatnonzero(~cells.fits(width)).tolist()):
        cause = f"{cells.place(wrong[0])} lacks the {width} values of this table's other lines"
        table = TABLE | {"header": False}
        skip = (table | choice for choice in strays.skipping(cells, wrong))
        raise Unclear(cause, table | {"missing": ""}, *skip, BASKETS)
