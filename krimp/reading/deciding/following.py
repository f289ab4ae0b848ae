"""New data, read as a model's data was. It may be one row long, so the model decides."""

from dataclasses import replace

from krimp.base.errors import KrimpError
from krimp.base.spelling import counted
from krimp.data.reading import GIVING, Reading, first_few
from krimp.reading import lists
from krimp.reading.cells import Cells, column_names
from krimp.reading.deciding import strays
from krimp.reading.deciding.decide import decide, marks_of, width_of
from krimp.reading.head import Head
from krimp.reading.numbers import is_flag, is_word
from krimp.reading.request import BASKETS, ONEHOT, TABLE, Request, Roles, Unclear
from krimp.reading.thresholds import MANY_ROWS

_FILES = ("text", "excel")
_INHERITED = ("layout", "medians", "means", "quantiles", "bare_lists", "fill_down")


def follow(cells: Cells, request: Request, like: Reading) -> tuple[Cells, Reading]:
    """The cells below any header, and the model's reading fitted to their columns."""
    is_followed = request.wanted in (None, like.layout)
    if is_followed and like.layout == "baskets" and not like.lists:
        return _follow_baskets(cells, request, like)
    if not is_followed or cells.origin.source in ("spmf", "db"):
        return decide(cells, request)
    if cells.names is None and _lists_items(cells, request, like):
        may_be_lines = like.layout == "onehot" and _has_columns(cells, like)
        return _decide_for_baskets(cells, request) if may_be_lines else (cells, cells.origin)
    if _has_header(cells, request, like):
        cells = strays.below_header(cells, like)
    found = matched(cells, request, like)
    if like.layout != "pairs":
        cells = strays.with_empty_rows(cells, len(found), request)
    return cells, _reading(cells, request, like, found)


def _has_header(cells: Cells, request: Request, like: Reading) -> bool:
    """Whether the first row has the model's names, or stands where the model's file had them."""
    if cells.names is not None or request.header is not None:
        return cells.names is None and bool(request.header)
    names = column_names(cells.row(0))
    if cells.origin.source in _FILES and (like.layout != "baskets" or like.lists):
        # An array saved through pandas has its column numbers as a header.
        return like.header or (tuple(names) == like.columns and len(names) > 2)
    is_telling = len(cells) > 1 and (len(names) > 2 or any(map(is_word, names)))
    return like.header and is_telling and set(names) == set(like.columns[: len(names)])


def _lists_items(cells: Cells, request: Request, like: Reading) -> bool:
    """Whether rows without names list the items of a model that was fitted on columns."""
    if request.wanted or request.header or cells.origin.source == "array":
        return False
    rows, is_file = cells.head, cells.origin.source in _FILES
    fits = bool(cells.fits(len(like.columns)).all() or cells.fits(len(like.kept)).all())
    if like.layout == "table":
        return _are_labels(rows, like, is_loose=not is_file and not fits)
    is_named = _names_its_columns(rows, like) and _has_header(cells, request, like)
    return not (is_named or _are_like_columns(rows, like, is_file, fits))


def _are_labels(rows: Head, like: Reading, is_loose: bool) -> bool:
    values = (rows if is_loose else Head(rows[:9])).values
    # Flags and the parts of lists are items without a column's name before them.
    may_be_bare = not values or like.lists or not values.isdisjoint(like.having("flag"))
    return bool(is_loose and may_be_bare) or any(map(like.cell_of, values - {*like.roles}))


def _names_its_columns(rows: Head, like: Reading) -> bool:
    """Whether the first row has the model's names, and is not merely a basket of all its items."""
    is_pivot = _may_lack_columns(rows[0], like) and rows.below().repeating() > 0.5
    return (is_pivot or set(like.kept) <= set(rows[0])) and not set(rows[-1]) <= set(like.kept)


def _may_lack_columns(names: list[str], like: Reading) -> bool:
    """A pivot table has no column for what was not sold this time."""
    return like.layout == "onehot" and 2 * len({*like.kept} & {*names}) > max(len(names), 2)


def _are_like_columns(rows: Head, like: Reading, is_file: bool, fits: bool) -> bool:
    """Whether rows hold flags, lists or order lines, as the model's data did."""
    if like.layout == "onehot":
        are_flags = all(map(is_flag, rows[-1])) or rows.repeating() > 0
        return (fits and are_flags) or (is_file and rows.below().are_flags())
    if like.layout == "baskets":
        has_lists = not {*like.lists.values(), "["}.isdisjoint("".join(rows[0]))
        return fits and not like.header and (is_file or has_lists)
    if is_file:
        return not set(like.kept).isdisjoint(rows[0]) or (fits and len(rows) > like.header)
    return fits and like.source in ("rows", "array")


def _names(cells: Cells, request: Request, like: Reading) -> list[str]:
    """The columns' own names, or else the model's."""
    request = request._replace(missing=(*request.missing, *like.missing))
    widths = (n for n in (len(like.columns), len(like.kept)) if cells.fits(n).all())
    width = len(cells.store) if isinstance(cells.store, list) else 0
    names = column_names(cells.names, width or width_of(cells, request, next(widths, 0)))
    is_named = cells.names is not None and request.header is not False
    if is_named and (like.header or set(like.kept) <= set(names)):
        return names
    if len(names) not in (len(like.columns), len(like.kept)):
        raise KrimpError(
            f"there are {len(names):,} columns without names, but a row of the model needs "
            f"{counted(len(like.kept), 'cell')}: {first_few(like.kept)}"
        )
    return list(like.columns if len(names) == len(like.columns) else like.kept)


def matched(cells: Cells, request: Request, like: Reading) -> Roles:
    """The role of each column, found by its name or else by its position."""
    names = _names(cells, request, like)
    present = {*names, *request.exclude}
    absent = [name for name in like.kept if name not in present]
    if absent and not _may_lack_columns(names, like):
        cause = f"the model needs columns that are missing: {first_few(absent)}"
        if len(absent) < len(like.kept):  # The header is there, so no other line can be it.
            raise KrimpError(cause)
        raise Unclear(cause, {"header": False}, {"skip_line": cells.line(0) - 1})
    # A new one-hot column is an item that was never seen; any other means nothing to the model.
    new = "flag" if like.layout == "onehot" else "unused"
    found = {name: like.roles.get(name, new) for name in names}
    if cells.names and names[0] not in like.roles and cells.names[0] in ("", "Unnamed: 0"):
        found[names[0]] = "id"
    return found


def _restated(found: Roles, request: Request, layout: str) -> Roles:
    """The model's roles, with those that the options give in their place."""
    if request.given():
        for option in ("transaction", "item"):
            if getattr(request, option):
                found = {name: "unused" if r == option else r for name, r in found.items()}
        found = found | request.roles(list(found))
    if layout != "baskets" and set(GIVING).isdisjoint(found.values()):
        raise KrimpError("there is no column left to read")
    if layout == "pairs" and "transaction" not in found.values():
        raise KrimpError("the transaction column cannot be left out")
    return found


def _reading(cells: Cells, request: Request, like: Reading, found: Roles) -> Reading:
    found, origin = _restated(found, request, like.layout), cells.origin
    separators = {
        name: like.lists.get(name) or lists.separator_of(cells.column(at).values, is_list=True)
        for at, name in enumerate(found)
        if found[name] == "list"
    }
    # A file may be the first to have gaps, or come from a program that marks them otherwise.
    is_marked = (origin.source, like.layout) == ("text", "table") and like.version > 1
    telling = [at for at, name in enumerate(found) if is_marked and found[name] == "number"]
    marks = sorted(marks_of(map(cells.column, telling)))
    return replace(
        origin,
        **{name: getattr(like, name) for name in _INHERITED},
        header=cells.names is not None,
        roles=found,
        edges={name: edges for name, edges in like.edges.items() if found.get(name) == "number"},
        lists=separators,
        missing=tuple(dict.fromkeys((*like.missing, *(request.missing or marks)))),
        decimal_comma=like.decimal_comma if like.separator == origin.separator else None,
    )


def _follow_baskets(cells: Cells, request: Request, like: Reading) -> tuple[Cells, Reading]:
    """A model of baskets says nothing about columns, unless its baskets came in these."""
    if _has_header(cells, request, like):
        cells = strays.below_header(cells, like)
    names = column_names(cells.names)
    has_its_names = bool(names) and tuple(names) == like.columns[: len(names)]
    if not (has_its_names or request.wanted) and _has_columns(cells, like):
        return _decide_for_baskets(cells, request)
    # Plain lists of items have no ids to leave out.
    is_alike = has_its_names or (not names and _starts_alike(cells, like))
    if request.exclude or request.columns or not is_alike:
        return decide(cells, request._replace(layout="baskets"))
    return cells, _reading(cells, request, like, dict(like.roles))


def _decide_for_baskets(cells: Cells, request: Request) -> tuple[Cells, Reading]:
    """As without a model, but a table is no answer."""
    try:
        body, reading = decide(cells, request)
    except Unclear as unclear:
        if cells.names is None or unclear.choices not in ((BASKETS, TABLE), (ONEHOT, TABLE)):
            raise Unclear(str(unclear), *(c for c in unclear.choices if c != TABLE)) from None
        body, reading = decide(cells, request.plus(unclear.choices[0]))
    if reading.layout == "table":
        cause = f"this looks like a table of {first_few(reading.kept)}, but the model is of baskets"
        may_be_lines = len(reading.kept) == 2 or reading.hints
        raise Unclear(cause, *([BASKETS, {"layout": "pairs"}] if may_be_lines else [BASKETS]))
    return body, reading


def _starts_alike(cells: Cells, like: Reading) -> bool:
    """Whether the cells that the model leaves out are there: ids, times and counts have digits."""
    found = [at for at, role in enumerate(like.roles.values()) if role not in (*GIVING, "excluded")]
    has_digits = not found or any(map(str.isdigit, "".join(cells.row(0)[: found[0] + 1])))
    return like.source == cells.origin.source and has_digits


def _has_columns(cells: Cells, like: Reading) -> bool:
    """Whether data for a model of baskets plainly has columns."""
    if cells.names is not None:
        return True
    if cells.origin.source == "array":
        return like.source != "array" and (cells.custom == "onehot" or cells.head.are_flags())
    rows = cells.head if cells.lines is not None else Head()
    if len(rows) < 2 or len(rows[0]) < 2 or not cells.fits(len(rows[0])).all():
        return False
    if rows.start_with_header() and not rows.below().are_slots():
        return True
    is_pairs = len(rows) >= MANY_ROWS and len(rows[0]) == 2 and not rows.are_slots()
    return is_pairs or (rows.below().are_flags() and not all(map(is_flag, rows[0])))
