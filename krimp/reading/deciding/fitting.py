"""From roles to a whole reading: missing marks, the decimal mark, bins and their medians."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from krimp.base.threads import mapped
from krimp.data.bins import FEW_VALUES, bin_names, inner_quantiles, quantile_edges
from krimp.data.labels import label
from krimp.data.reading import Reading
from krimp.reading import lists, numbers
from krimp.reading.cells import Column
from krimp.reading.deciding import orders
from krimp.reading.deciding.roles import NamedColumns
from krimp.reading.deciding.signs import is_measured
from krimp.reading.request import Request


def fitted(reading: Reading, columns: NamedColumns, request: Request) -> Reading:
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


def decimal_commas(columns: NamedColumns, reading: Reading) -> dict[str, bool]:
    """Whether each column has decimal commas. Where 1.234 leaves it open, the file decides."""
    votes = {name: numbers.comma_votes(column.values) for name, column in columns.items()}
    if any(votes.values()):
        usual = sum(votes.values()) > 0
    else:
        usual = reading.separator == ";" if reading.decimal_comma is None else reading.decimal_comma
    return {name: vote > 0 if vote else usual for name, vote in votes.items()}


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
