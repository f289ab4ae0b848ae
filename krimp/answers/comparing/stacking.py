"""Read several sources as if they were one, so that no single one decides what its columns mean."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from krimp.answers.blanks import is_rectangular
from krimp.answers.comparing.groups import Groups
from krimp.base.arrays import as_sets, starts_of
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.labels import label, name_label
from krimp.reading import numbers
from krimp.reading.cells import EMPTY, Cells, Column, filled, merge
from krimp.reading.deciding.signs import are_distinct
from krimp.reading.items import decimal_commas
from krimp.reading.request import request_of
from krimp.reading.source import Sheet, read_sheet

# These options have done their work once a source has become cells.
_OF_FILES = dict.fromkeys(("skip_line", "sheet", "separator", "encoding"))
_JUDGED = ("category", "number", "flag")


def by_source(sources: Mapping[Any, Any], options: dict[str, Any]) -> Groups:
    """Each source is a group. The first one settles the layout, and all together the roles."""
    names, datasets = list(map(name_label, sources)), list(sources.values())
    if not names:
        raise KrimpError("there is no group, so nothing to compare")
    sheets = [read_sheet(datasets[0], **options)]
    alike: dict[str, Any] = options | {"like": options.get("like") or sheets[0].database.reading}
    for name, data in zip(names[1:], datasets[1:], strict=True):
        try:
            sheets.append(read_sheet(data, **alike))
        except KrimpError as error:
            raise KrimpError(f"cannot read {name} as {names[0]} was read: {error}") from None
    is_stacked = all(map(_has_roles, sheets)) and not options.get("like")
    databases = [sheet.database for sheet in sheets]
    of_row = Column(names, np.arange(len(names)).repeat(list(map(len, databases))))
    return Groups(_stacked(sheets, options) if is_stacked else _joined(databases), of_row)


def named(sources: Sequence[Any]) -> dict[str, Any]:
    """Files go by their names, as short as keeps them apart, and anything else by a, b, c."""
    if all(isinstance(source, str | os.PathLike) for source in sources):
        for names in ([Path(source).name for source in sources], list(map(os.fspath, sources))):
            if len(set(names)) == len(sources):
                return dict(zip(names, sources, strict=True))
    few = len(sources) <= len(ascii_lowercase)
    return {ascii_lowercase[at] if few else str(at): source for at, source in enumerate(sources)}


def _has_roles(sheet: Sheet) -> bool:
    """Whether the values of some column decide how it is read."""
    return is_rectangular(sheet) and bool(sheet.database.reading.having(*_JUDGED))


def _stacked(sheets: list[Sheet], options: dict[str, Any]) -> Sheet:
    """The lines of all sheets as one table, whose roles and bins are decided anew."""
    roles = {name: role for sheet in sheets for name, role in sheet.database.reading.roles.items()}
    own = [{name: s.body.column(at) for at, name in enumerate(s.names)} for s in sheets]
    columns, left_out = [], {}
    for name, role in roles.items():
        present = [each[name] for each in own if name in each]
        if len(present) < len(sheets) and role != "flag":
            left_out[name] = "unused"
        elif role in ("id", "time stamp", "free text") and all(map(are_distinct, present)):
            left_out[name] = role  # The same people in two years would look like a category.
        # A pivot table has no column for what was not sold. It gets what says so in the others.
        unsold = "0" if filled(present[0]).all() else ""
        pairs = zip(own, sheets, strict=True)
        parts = [each.get(name) or Column.of([unsold] * len(s.body)) for each, s in pairs]
        columns.append(_one_column(_spelled_alike(parts, sheets, role)))
    names = list(roles) if sheets[0].database.reading.header else None
    cells = replace(sheets[0].body, store=columns, names=names, lines=None, spacers=())
    exclude = (*request_of(options).exclude, *left_out)
    options = options | _OF_FILES | {"exclude": exclude, "header": bool(names)}
    sheet = read_sheet(cells, **options)
    reading = replace(sheet.database.reading, roles=sheet.database.reading.roles | left_out)
    return replace(sheet, database=replace(sheet.database, reading=reading))


def _spelled_alike(parts: list[Column], sheets: list[Sheet], role: str) -> list[Column]:
    """Numbers get one decimal mark. Transactions stay apart, though two files number them alike."""
    if role == "transaction":
        return [part.spelled().relabelled(f"{at} {{}}".format) for at, part in enumerate(parts)]
    if role == "number":
        pairs = zip(parts, sheets, strict=True)
        commas = [decimal_commas({"": part}, sheet.database.reading)[""] for part, sheet in pairs]
        for at in np.flatnonzero(commas if not all(commas) else []).tolist():
            parts[at] = parts[at].relabelled(lambda text: label(numbers.value(text, True)) or text)
    return parts


def _one_column(parts: list[Column]) -> Column:
    offsets = starts_of([len(part.texts) for part in parts])
    codes = [np.where(p.codes < 0, EMPTY, p.codes + offsets[at]) for at, p in enumerate(parts)]
    texts, merged = merge((text for part in parts for text in part.texts), np.concatenate(codes))
    each = (np.full(len(p.codes), np.nan) if p.numbers is None else p.numbers for p in parts)
    values = np.concatenate([*each]) if any(p.numbers is not None for p in parts) else None
    return Column(texts, merged, values, any(part.categorical for part in parts))


def _joined(databases: list[Database]) -> Sheet:
    items = _one_column([Column(list(part.labels), part.items) for part in databases])
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in databases]))
    rows = as_sets(starts, items.codes)
    return Sheet(Database(tuple(items.texts), *rows, reading=databases[0].reading), Cells([]))
