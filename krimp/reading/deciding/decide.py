"""The one place that decides how cells are read. Where the evidence leaves it open, it asks."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from krimp.base.errors import KrimpError
from krimp.base.spelling import counted
from krimp.base.threads import mapped
from krimp.data.bins import FEW_VALUES, bin_names, inner_quantiles, quantile_edges
from krimp.data.labels import label
from krimp.data.reading import GIVING, LEFT_OUT, Reading, first_few
from krimp.reading import lists, numbers
from krimp.reading.cells import Cells, Column, NamedColumns, column_names, grouped_by
from krimp.reading.deciding import layout, orders, strays
from krimp.reading.deciding.signs import ROW_NAMES, Signs, are_counts, is_measured, signs_of
from krimp.reading.head import series_of
from krimp.reading.items import decimal_commas
from krimp.reading.request import BASKETS, ONEHOT, TABLE, Request, Roles, Unclear, spell_options


def decide(cells: Cells, request: Request) -> tuple[Cells, Reading]:
    """The cells below any header, and how to read them."""
    if cells.origin.source in ("spmf", "db"):
        if request.wanted not in (None, "baskets") or request.header or request.list:
            raise KrimpError("its format holds baskets, so it has no header and no other layout")
        request = request._replace(layout="baskets")
    if request.header is False:
        cells = replace(cells, names=None)
    elif cells.names is None and (request.header or layout.has_header(cells, request)):
        cells = strays.below_header(cells)
    reading = replace(cells.origin, header=cells.names is not None, decimal_comma=None)
    if layout.has_slots(cells, request):
        return cells, _of_baskets(cells, request, reading)
    return _of_columns(cells, request, reading)


def _of_columns(cells: Cells, request: Request, reading: Reading) -> tuple[Cells, Reading]:
    names = column_names(cells.names, width_of(cells, request))
    hints = _hints(strays.doubts_below_header(cells, request) if cells.names else ())
    if request.wanted != "pairs":
        cells = strays.with_empty_rows(cells, len(names), request)
    columns = {name: cells.column(at) for at, name in enumerate(names)}
    index = _row_names(cells, columns, request)
    given = _roles(index) | request.roles(names)
    if request.wanted == "pairs":
        given = orders.key_and_items(columns, given)
        given = given if request.columns else dict.fromkeys(names, "unused") | given
    signs = signs_of(columns, request, given)
    found = dict.fromkeys(names, "") | given | _roles(signs)
    if not request.wanted:
        hints += _hints(_other_layouts({name: columns[name] for name in signs}, found))
    named = {name: sign.name for name, sign in (index | signs).items()}
    reading = replace(reading, layout=_layout_of(found), roles=found, hints=hints, signs=named)
    return cells, _fitted(reading, columns, request)


def _layout_of(found: Roles) -> str:
    if set(GIVING).isdisjoint(kinds := set(found.values()) - set(LEFT_OUT)):
        judged = [name for name in found if found[name] in ("id", "time stamp", "free text")]
        left_out = first_few(name for name in found if found[name] in LEFT_OUT)
        choices = ({"text": name} for name in judged[:3])
        raise Unclear(f"no column is left to read; left out: {left_out}", *choices)
    if "transaction" in kinds:
        return "pairs"
    return "onehot" if kinds == {"flag"} else "baskets" if kinds == {"list"} else "table"


def _roles(signs: Signs) -> Roles:
    return {name: sign.role for name, sign in signs.items()}


def _hints(doubts: Iterable[Unclear]) -> tuple[str, ...]:
    """A line for the summary for each weak doubt. A strong one is raised."""
    hints = []
    for doubt in doubts:
        if not doubt.is_weak:
            raise doubt
        hints.append(f"{doubt}: if so, use {spell_options(doubt.choices[0])}")
    return tuple(hints)


def _other_layouts(columns: NamedColumns, found: Roles) -> Iterator[Unclear]:
    """The doubts about columns that make sense as a table, and as something else too."""
    if nested := tuple(name for name in columns if lists.are_records(columns[name].values)):
        cause = (
            f"{first_few(nested)} holds lists of objects, whose fields are not read; "
            "give each object a line of its own, as pandas.json_normalize does"
        )
        yield Unclear(cause, {"exclude": nested}, {"list": nested})
    if are_counts(columns, found):
        yield Unclear("the columns look like counts of items", ONEHOT, TABLE)
    plain = {name: columns[name] for name in columns if found[name] not in ("flag", "list")}
    yield from filter(None, [orders.doubt(plain, TABLE)])
    name, *others = [name for name in found if found[name] not in ("id", "excluded")] or [""]
    if name in plain and not others and lists.are_words(plain[name].values):
        cause = f"each word in {first_few([name])} may be an item"
        yield Unclear(cause, {"list": name}, {"text": name})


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
        cause = f"{cells.place(wrong[0])} has {counted(int(count), 'value')}, but {others} {width}"
        raise Unclear(cause, *strays.skipping(cells, wrong), {"missing": ""}, BASKETS)
    return width


def _of_baskets(cells: Cells, request: Request, reading: Reading) -> Reading:
    """Slots, and any columns with other roles around them."""
    rows, marks = cells.head.without_padding()
    is_rectangle = cells.custom == "baskets" and len(rows.lengths) == 1
    as_they_are = cells.names is None and (request.layout or is_rectangle)
    lead = [] if as_they_are else layout.leading_roles(rows, cells.names or [])
    names = _names_of_slots(cells, request, len(lead))
    found = dict.fromkeys(names, "slot") | dict(zip(names, lead, strict=False))
    found |= dict.fromkeys(request.chosen("columns", names), "slot")
    series = None if request.layout else series_of(cells.names or [])
    others = set(range(len(lead), len(names))).difference(series) if series else ()
    columns = {names[at]: cells.column(at) for at in sorted(others)}
    if columns:
        slots = dict.fromkeys(found.keys() - columns.keys(), "slot")
        found |= _roles(signs_of(columns, Request(missing=request.missing), slots))
    found |= request.roles(names)
    return _fitted(replace(reading, roles=found, missing=marks), columns, request)


def _names_of_slots(cells: Cells, request: Request, leading: int) -> list[str]:
    """The header, and a number for each further place that has a role or an option names."""
    places = [int(n) + 1 for n in (*request.exclude, *request.text) if n.isdecimal() and len(n) < 6]
    widest = int(cells.widths.max()) if request.columns else 0
    return column_names(cells.names, max(leading, widest, *places))


def _row_names(cells: Cells, columns: NamedColumns, request: Request) -> Signs:
    """The index that pandas and R write as a first column without a name."""
    name, column = next(iter(columns.items()))
    is_unnamed = cells.names and len(columns) > 1 and cells.names[0] in ("", "Unnamed: 0")
    is_meant = name in (*request.columns, *request.text, *request.transaction, *request.item)
    if is_unnamed and not is_meant and len(grouped_by([column])[1]) == len(cells):
        return {name: ROW_NAMES}
    return {}


def _fitted(reading: Reading, columns: NamedColumns, request: Request) -> Reading:
    """The reading, which has its layout and its roles, with all that the cells add to it."""
    marks = marks_of(columns[name] for name in reading.having("number", "flag") if name in columns)
    missing = sorted({*request.missing, *reading.missing, *marks})
    keys, listed = reading.transaction, {n: columns[n].values for n in reading.having("list")}
    return replace(
        reading,
        **_of_numbers({name: columns[name] for name in reading.numeric}, reading, request),
        lists={name: lists.separator_of(listed[name], is_list=True) for name in listed},
        bare_lists=tuple(name for name in listed if not lists.are_printed(listed[name])),
        # Stated marks replace the usual ones, but the empty mark only lets lines end early.
        missing=request.missing if any(request.missing) else tuple(missing),
        fill_down=bool(keys) and orders.is_named_once(columns[keys[0]]),
    )


def _of_numbers(columns: NamedColumns, reading: Reading, request: Request) -> dict[str, Any]:
    commas = decimal_commas(columns, reading)
    many = [n for n, c in columns.items() if len(c.values) > FEW_VALUES and is_measured(n, c)]
    cells = sum(len(columns[name].codes) for name in many)
    fields: dict[str, Any] = defaultdict(dict)
    for found in mapped(lambda n: _bins(n, columns[n], commas[n], request), many, cells):
        for key, values in found.items():
            fields[key] |= values
    has_marks = any(re.search("[.,]", "".join(column.values)) for column in columns.values())
    return fields | {"decimal_comma": any(commas.values()) if has_marks else None}


def marks_of(columns: Iterable[Column]) -> set[str]:
    return {text for column in columns for text in column.texts if numbers.is_mark(text)}


def _bins(name: str, column: Column, comma: bool, request: Request) -> dict[str, dict[str, Any]]:
    """The fields of a reading that tell of one column's bins; none if it has few numbers."""
    values = np.array([numbers.value(text, comma) for text in column.texts])
    ascending = np.repeat(values, column.counts if column.texts else 0)
    if column.numbers is not None:
        ascending = np.concatenate([ascending, column.numbers])
    ascending = numbers.without_marks(ascending, request.missing)
    ascending.sort()
    ascending = ascending[: np.searchsorted(ascending, np.inf)]
    if not (edges := quantile_edges(ascending, request.bins)):
        return {}
    fields: dict[str, Any] = defaultdict(dict, edges={name: edges})
    parts = np.split(ascending, np.searchsorted(ascending, edges, "right"))
    for bin_name, own in zip(bin_names(edges), parts, strict=True):
        item, median = f"{name}={bin_name}", float(own[(len(own) - 1) // 2])
        typed = [column.texts[at] for at in np.flatnonzero(values == median)[:1]]
        is_plain = not typed or (not comma and numbers.spelling(typed[0], median) == label(median))
        fields["medians"][item] = label(median) if is_plain else typed[0]
        fields["means"][item] = float(f"{(own / len(own)).sum():.12g}")
        if quantiles := inner_quantiles(own, ascending):
            fields["quantiles"][item] = quantiles
    return fields
