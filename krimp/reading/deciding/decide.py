"""The one place that decides how cells are read. Where the evidence leaves it open, it asks."""

from dataclasses import replace

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.reading import Reading, first_few
from krimp.reading import lists
from krimp.reading.cells import Cells
from krimp.reading.deciding import orders, roles, shapes, strays
from krimp.reading.deciding.fitting import fitted
from krimp.reading.deciding.header import below_header, has_header
from krimp.reading.deciding.roles import NamedColumns, Roles
from krimp.reading.deciding.slots import has_slots
from krimp.reading.request import BASKETS, ONEHOT, TABLE, Request, Unclear


def decide(cells: Cells, request: Request) -> tuple[Cells, Reading]:
    """The cells below any header, and how to read them."""
    if cells.origin.source in ("spmf", "db"):
        if request.wanted not in (None, "baskets") or request.header or request.list:
            raise KrimpError("its format holds baskets, so it has no header and no other layout")
        request = request._replace(layout="baskets")
    if request.header is False:
        cells = replace(cells, names=None)
    elif cells.names is None and (request.header or has_header(cells, request)):
        cells = below_header(cells)
    reading = replace(cells.origin, header=cells.names is not None)
    if has_slots(cells, request):
        return cells, _of_baskets(cells, request, reading)
    names = roles.column_names(cells.names, width_of(cells, request))
    if cells.names:
        strays.check_below_header(cells, request)
    if request.wanted != "pairs":
        cells = strays.with_empty_rows(cells, len(names), request)
    columns = {name: cells.column(at) for at, name in enumerate(names)}
    given = _row_names(cells, columns, request) | roles.stated(request, names)
    if request.wanted == "pairs":
        given = orders.key_and_items(columns, given)
        given = given if request.columns else dict.fromkeys(names, "unused") | given
    found = roles.roles_of(columns, request, given)
    if not request.wanted:
        _check_is_table({n: c for n, c in columns.items() if n not in given}, found)
    return cells, fitted(reading, columns, found, request)


def _check_is_table(columns: NamedColumns, found: Roles) -> None:
    """Refuse columns that make sense as a table, and more sense as something else."""
    if nested := [name for name, column in columns.items() if lists.are_records(column.values)]:
        cause = (
            f"{first_few(nested)} holds lists of objects, whose "
            f"fields are not read; give each object "
            "a line of its own, as pandas.json_normalize does"
        )
        raise Unclear(cause, {"exclude": tuple(nested)}, {"list": tuple(nested)})
    if roles.are_counts(columns, {name: found[name] for name in columns}):
        raise Unclear("the columns look like counts of items", ONEHOT, TABLE)
    plain = {name: columns[name] for name in columns if found[name] not in ("flag", "list")}
    orders.check_are_none(plain, TABLE)
    name, *others = [name for name in found if found[name] not in ("id", "excluded")] or [""]
    if name in plain and not others and lists.are_words(plain[name].values):
        raise Unclear(
            f"each word in {first_few([name])} may be an item", {"list": name}, {"text": name}
        )


def width_of(cells: Cells, request: Request, width: int = 0) -> int:
    """The number of columns; refuses rows that have too few or too many cells."""
    if cells.names is not None:
        width = len(cells.names)
    elif not width:
        widths = cells.widths if cells.lines is None else cells.filled_widths
        width = int(widths.max())
        width = width if cells.fits(width).all() else int(np.bincount(widths).argmax())
    if not width:
        raise KrimpError("there is no column to read")
    fitting = cells.filled_widths <= width if "" in request.missing else cells.fits(width)
    if wrong := np.flatnonzero(~fitting).tolist():
        count = min(cells.widths[wrong[0]], max(width, cells.filled_widths[wrong[0]]))
        others = "the header has" if cells.names else "most have"
        values = f"{count} value{'s' * int(count != 1)}"
        cause = f"{cells.place(wrong[0])} has {values}, but {others} {width}"
        raise Unclear(cause, *strays.skipping(cells, wrong), {"missing": ""}, BASKETS)
    return width


def _of_baskets(cells: Cells, request: Request, reading: Reading) -> Reading:
    """Slots, and any columns with other roles around them."""
    rows, marks = shapes.without_padding(cells.head)
    by_custom = cells.custom == "baskets" and len(set(map(len, rows))) == 1
    as_they_are = cells.names is None and (request.layout or by_custom)
    lead = [] if as_they_are else roles.leading_roles(rows, cells.names or [])
    places = [int(n) + 1 for n in (*request.exclude, *request.text) if n.isdecimal() and len(n) < 6]
    widest = int(cells.widths.max()) if request.columns else 0
    names = roles.column_names(cells.names, max(len(cells.names or ()), len(lead), widest, *places))
    found = dict.fromkeys(names, "slot") | dict(zip(names, lead, strict=False))
    found |= dict.fromkeys(roles.chosen(request, "columns", names), "slot")
    series = None if request.layout else shapes.series_of(cells.names or [])
    others = [at for at in range(len(lead), len(names)) if series and at not in series]
    columns = {names[at]: cells.column(at) for at in others}
    if columns:
        slots = {name: role for name, role in found.items() if name not in columns}
        found |= roles.roles_of(columns, Request(missing=request.missing), slots)
    found |= roles.stated(request, names)
    return fitted(replace(reading, missing=marks), columns, found, request, "baskets")


def _row_names(cells: Cells, columns: NamedColumns, request: Request) -> Roles:
    """The index that pandas and R write as a first column without a name."""
    name, column = next(iter(columns.items()))
    is_unnamed = cells.names and len(columns) > 1 and cells.names[0] in ("", "Unnamed: 0")
    is_meant = name in (*request.columns, *request.text, *request.transaction, *request.item)
    if is_unnamed and not is_meant and len(orders.grouped_by([column])[1]) == len(cells):
        return {name: "id"}
    return {}
