"""Whether the first row names the columns, and what their names are."""

from dataclasses import replace
from itertools import zip_longest

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.reading import Reading
from krimp.reading.cells import Cells
from krimp.reading.deciding import orders, shapes, strays
from krimp.reading.numbers import is_flag, is_word
from krimp.reading.request import BASKETS, TABLE, Options, Request, Unclear

HEADER: Options = {"header": True}
_RESPONSES = {"Response", "Open-Ended Response"}


def has_header(cells: Cells, request: Request) -> bool:
    rows, layout = cells.head, request.wanted
    first, body = rows[0], [row for row in rows if row != rows[0]]
    if layout == "baskets" or not first:
        return False
    if len(first) > 1 and body and not all(map(is_flag, first)) and shapes.are_flags(body):
        return True
    if _has_survey_header(cells):
        return True
    if cells.lines is None and (layout or not shapes.is_plain_header(rows)):
        return False  # Python's rows have no custom of a header.
    strays.check_no_title(cells)
    if layout or request.list:
        return _as_asked(cells, request)
    if len(rows) > 2 and shapes.is_heading(first, body) and cells.custom != "baskets":
        return True
    if cells.custom == "baskets" or max(map(len, rows)) == 1:
        if len(first) == 1 and shapes.have_lists(body):
            return shapes.is_header(first, body)
        if cells.fits(len(first)).all() and shapes.is_plain_header(rows):
            raise Unclear(f"{strays.quoted(cells, 0)} looks like a header", HEADER, BASKETS)
        return False
    if len(rows) == 1 and all(map(is_word, first)):
        raise Unclear(f"{strays.quoted(cells, 0)} may be a header, with no rows below it", BASKETS)
    if len(first) == 1 or not shapes.is_header(first, body):
        return False
    # The first row is like no other: a header, or a basket of rare items.
    fitting, lengths = cells.fits(len(first))[1:].mean(), set(map(len, body))
    has_numbers = any(map(shapes.holds_numbers, shapes.columns_of(body)))
    if shapes.are_slots(body) and (len(lengths) > 2 or not has_numbers):
        if fitting < 0.75 or len(first) < max(lengths):
            return False
        cause = f"{strays.quoted(cells, 0)} looks like column names, but the rows like baskets"
        raise Unclear(cause, BASKETS | HEADER, BASKETS, TABLE | HEADER)
    is_named = shapes.is_plain_header(rows) or (has_numbers and all(map(is_word, first)))
    return bool(fitting >= 0.75 or is_named)


def _as_asked(cells: Cells, request: Request) -> bool:
    """With options that need columns: a header, unless the first row is plainly data."""
    first, body = cells.head[0], [row for row in cells.head if row != cells.head[0]]
    named = {*request.transaction, *request.item, *request.list}
    if any(is_word(name) and name in first for name in named) or shapes.is_header(first, body):
        return True
    if request.wanted == "onehot":
        return not all(map(is_flag, first))
    if request.wanted != "table":
        return not body and orders.names_transactions(first[0])
    if body:
        cause = f"{strays.quoted(cells, 0)} looks like data, not like column names"
        raise Unclear(cause, headerless(cells, request), HEADER)
    return True


def headerless(cells: Cells, request: Request) -> Options:
    """The options for a table without names. Most such files are the UCI's, with "?" for a gap."""
    has_gaps = not request.missing and "?" in shapes.values_of(cells.head)
    return ({} if cells.lines is None else {"header": False}) | (
        {"missing": "?"} if has_gaps else {}
    )


def below_header(cells: Cells, like: Reading | None = None) -> Cells:
    """The other rows, under the names in the first."""
    names, lines = (
        cells.row(0),
        1 + (_has_survey_header(cells) and not (like and like.version == 1)),
    )
    if len(cells) <= lines:
        raise KrimpError("there are no rows below the header")
    if lines == 2:
        pairs = list(zip_longest(names, cells.row(1), fillvalue=""))
        names, asked = [], ""
        for name, part in pairs:
            asked = name or asked
            names.append(asked if part in _RESPONSES else f"{asked} {part}".strip())
    body = cells.take(slice(lines, None))
    if len(names) < cells.widths[0]:  # Last columns without a name, or separators at the end.
        names += [""] * (min(cells.widths[0], body.filled_widths.max()) - len(names))
    is_wider = len(body) > 1 and (body.widths == len(names) + 1).all() and body.row(0)[len(names) :]
    if is_wider and len(body.column(0).spelled().texts) == len(body):
        names = ["", *names]  # R writes no name above its row names.
    return replace(body, names=names)


def _has_survey_header(cells: Cells) -> bool:
    """SurveyMonkey writes a question once, and below it "Response" or each of its parts."""
    if cells.lines is None or len(cells) < 2:
        return False
    first, second, *rest = cells.rows(np.arange(min(len(cells), 20)))
    found = _RESPONSES.intersection(second)
    return len(second) > 1 and bool(found) and found.isdisjoint(shapes.values_of([first, *rest]))
