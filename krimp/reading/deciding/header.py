"""Whether the first row names the columns, and what their names are."""

from dataclasses import replace
from itertools import zip_longest

from krimp.base.errors import KrimpError
from krimp.data.reading import Reading
from krimp.reading.cells import Cells, TextRows
from krimp.reading.deciding import orders, shapes, strays
from krimp.reading.numbers import is_flag, is_word
from krimp.reading.request import BASKETS, TABLE, Options, Request, Unclear
from krimp.reading.thresholds import MANY_ROWS

HEADER: Options = {"header": True}
# A header has as many cells as this share of the rows below it.
FITTING = 0.75
_RESPONSES = {"Response", "Open-Ended Response"}


def has_header(cells: Cells, request: Request) -> bool:
    """Whether the first row names the columns. Where that is unclear, a question is raised."""
    first, body = cells.head[0], [row for row in cells.head if row != cells.head[0]]
    if request.wanted == "baskets" or not first:
        return False
    is_above_flags = len(first) > 1 and not all(map(is_flag, first)) and shapes.are_flags(body)
    if is_above_flags or _has_survey_header(cells):
        return True
    if cells.lines is None and (request.wanted or not shapes.is_plain_header(cells.head)):
        return False  # Python's rows have no custom of a header.
    strays.check_no_title(cells)
    if request.wanted or request.list:
        return _as_asked(cells, request, first, body)
    return _as_it_looks(cells, first, body)


def _as_asked(cells: Cells, request: Request, first: list[str], body: TextRows) -> bool:
    """With options that need columns there is a header, unless the first row is plainly data."""
    named = {*request.transaction, *request.item, *request.list}
    if any(map(is_word, named.intersection(first))) or shapes.is_header(first, body):
        return True
    if request.wanted == "onehot":
        return not all(map(is_flag, first))
    if request.wanted != "table":
        return not body and orders.names_transactions(first[0])
    if body:
        cause = f"{cells.quoted(0)} looks like data, not like column names"
        raise Unclear(cause, headerless(cells, request), HEADER)
    return True


def _as_it_looks(cells: Cells, first: list[str], body: TextRows) -> bool:
    """Words between spaces, and single cells, have a header only if it plainly is one."""
    rows, may_have_columns = cells.head, cells.custom != "baskets"
    if may_have_columns and len(rows) > 2 and shapes.is_heading(first, body):
        return True
    if may_have_columns and max(map(len, rows)) > 1:
        if len(cells) == 1 and all(map(is_word, first)):
            raise Unclear(f"{cells.quoted(0)} may be a header, with no rows below it", BASKETS)
        return _is_unlike_the_rest(cells, first, body)
    if len(first) == 1 and shapes.have_lists(body):
        return shapes.is_header(first, body)
    if cells.fits(len(first)).all() and shapes.is_plain_header(rows):
        raise Unclear(f"{cells.quoted(0)} looks like a header", HEADER, BASKETS)
    return False


def _is_unlike_the_rest(cells: Cells, first: list[str], body: TextRows) -> bool:
    """A first row that is like no other is a header, or a basket of rare items."""
    if len(first) == 1 or not shapes.is_header(first, body):
        return False
    fits, lengths = cells.fits(len(first))[1:].mean() >= FITTING, set(map(len, body))
    has_numbers = any(map(shapes.holds_numbers, shapes.columns_of(body)))
    if shapes.are_slots(body) and (len(lengths) > 2 or not has_numbers):
        if not fits or len(first) < max(lengths):
            return False
        cause = f"{cells.quoted(0)} looks like column names, but the rows like baskets"
        raise Unclear(cause, BASKETS | HEADER, BASKETS, TABLE | HEADER)
    is_named = shapes.is_plain_header(cells.head) or (has_numbers and all(map(is_word, first)))
    return bool(fits or is_named)


def headerless(cells: Cells, request: Request) -> Options:
    """The options for a table without names. Most such files are the UCI's, with "?" for a gap."""
    has_gaps = not request.missing and "?" in shapes.values_of(cells.head)
    options: Options = {} if cells.lines is None else {"header": False}
    return options | {"missing": "?"} if has_gaps else options


def below_header(cells: Cells, like: Reading | None = None) -> Cells:
    """The other rows, under the names in the first."""
    names = cells.row(0)
    lines = 2 if _has_survey_header(cells) and not (like and like.version == 1) else 1
    if len(cells) <= lines:
        raise KrimpError("there are no rows below the header")
    if lines == 2:
        # A question stands above the first of its parts only.
        pairs, names, asked = zip_longest(names, cells.row(1), fillvalue=""), [], ""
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
    first, second, *rest = cells.head[:MANY_ROWS]
    found = _RESPONSES.intersection(second)
    return len(second) > 1 and bool(found) and found.isdisjoint(shapes.values_of([first, *rest]))
