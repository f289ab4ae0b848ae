"""Read the data of all groups into one database, in which nothing names a row's group."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase
from typing import Any

import numpy as np

from krimp.answers.comparing.groups import Grouping, Groups, checked, groups_by_value
from krimp.base.arrays import Floats, as_sets, starts_of
from krimp.base.errors import KrimpError
from krimp.data.bins import quantile_edges
from krimp.data.database import Database
from krimp.data.labels import label, name_label
from krimp.reading import numbers
from krimp.reading.cells import Column, merge
from krimp.reading.deciding.fitting import decimal_commas
from krimp.reading.deciding.roles import chosen
from krimp.reading.items import BOOLEANS, database_of
from krimp.reading.request import Request, request_of
from krimp.reading.source import Sheet, read, read_sheet
from krimp.reading.sources.objects import array_column, frame_cells


def by_column(
    data: Any, by: object, picked: Sequence[str], split: Sequence[str], options: dict[str, Any]
) -> tuple[Database, Groups]:
    """`by` names a column, or has a value for each line of the data."""
    if isinstance(by, Iterable) and not isinstance(by, str):
        by = _aligned(by, data)
        name, column = name_label(getattr(by, "name", None)) or "group", _column_of(by)
        if isinstance(data, Database):
            database, row_of = read(data, **options), np.arange(len(data))
        else:
            sheet = read_sheet(data, **options)
            database, row_of = sheet.database, sheet.row_of
        if len(column.codes) != len(row_of):
            raise KrimpError(
                f"by must be one column's name, or a value for each of the {len(row_of):,} lines, "
                f"not {len(column.codes):,} values"
            )
    elif isinstance(data, Database):
        raise KrimpError("a Database has no columns left; give by a value for each row")
    else:
        sheet, name = _without(data, name_label(by), options)
        database, row_of = sheet.database, sheet.row_of
        column = sheet.body.column(sheet.names.index(name))
    column = _cleaned(column, database.reading.missing)
    picked = [BOOLEANS.get(text, text) for text in picked]
    comma = decimal_commas({name: column}, database.reading)[name]
    groups = groups_by_value(column, row_of, len(database), Grouping(name, picked, split, comma))
    rows = np.flatnonzero(groups.of_row >= 0)
    return database.take(rows), groups._replace(of_row=groups.of_row[rows])


def by_source(sources: Mapping[Any, Any], options: dict[str, Any]) -> tuple[Database, Groups]:
    """Each source is a group. The first one's reading holds for all, with the bins of all rows."""
    parts: list[Sheet | Database] = []
    like = options.pop("like", None)
    refit = like is None
    for name, source in sources.items():
        try:
            reader = read if isinstance(source, Database) else read_sheet
            parts.append(reader(source, **options, like=like))
        except KrimpError as error:
            if not parts:
                raise
            first = next(iter(sources))
            raise KrimpError(f"cannot read {name} as {first} was read: {error}") from None
        like = like or _database(parts[0]).reading
    sheets = [part for part in parts if isinstance(part, Sheet)]
    if refit and len(sheets) == len(parts) and sheets[0].database.reading.numeric:
        parts = [*_with_common_bins(sheets, request_of(options).bins)]
    databases = list(map(_database, parts))
    of_row = np.repeat(np.arange(len(parts)), list(map(len, databases)))
    return _joined(databases), checked(Groups(list(map(name_label, sources)), of_row))


def named(sources: Sequence[Any]) -> dict[str, Any]:
    """Files go by their names, as short as keeps them apart, and anything else by a, b, c."""
    if all(isinstance(source, str | os.PathLike) for source in sources):
        for names in ([Path(source).name for source in sources], list(map(os.fspath, sources))):
            if len(set(names)) == len(sources):
                return dict(zip(names, sources, strict=True))
    few = len(sources) <= len(ascii_lowercase)
    return {ascii_lowercase[at] if few else str(at): source for at, source in enumerate(sources)}


def _aligned(by: Any, data: Any) -> Any:
    """As in pandas' `groupby`, a Series goes with a frame by their indexes."""
    if not (hasattr(by, "iloc") and hasattr(data, "iloc")) or by.index.equals(data.index):
        return by
    if not (by.index.is_unique and data.index.isin(by.index).all()):
        raise KrimpError(
            "the index of by does not match the data's; by.to_numpy() goes by position"
        )
    return by.reindex(data.index)


def _column_of(values: Any) -> Column:
    if hasattr(values, "to_frame") and hasattr(values, "iloc"):
        return frame_cells(values.to_frame()).column(0)
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return array_column(values)
    return Column.of(map(label, values))


def _without(data: Any, by: str, options: dict[str, Any]) -> tuple[Sheet, str]:
    request = request_of(options)
    if by in request.item or request.transaction == (by,):
        raise KrimpError(f"{by!r} cannot be both the groups and the transaction or item")
    if by not in request.transaction:
        options = {**options, "exclude": (*request.exclude, by)}
    try:
        sheet = read_sheet(data, **options)
    except KrimpError as error:
        message = str(error).replace(f"{by!r} for --exclude", f"{by!r} for --by")
        raise KrimpError(message) from None
    name, *more = chosen(Request(exclude=(by,)), "exclude", sheet.names)
    if more:
        raise KrimpError(f"--by takes one column, not {by!r}")
    return sheet, name


def _database(part: Sheet | Database) -> Database:
    return part.database if isinstance(part, Sheet) else part


def _with_common_bins(sheets: list[Sheet], bins: int) -> Iterable[Database]:
    """Bins that are fitted to one group would depend on the groups."""
    edges = {}
    for name in sheets[0].database.reading.numeric:
        values = np.concatenate([_numbers(sheet, name) for sheet in sheets])
        if found := quantile_edges(np.sort(values[~np.isnan(values)]), bins):
            edges[name] = found
    for sheet in sheets:
        yield database_of(sheet.body, replace(sheet.database.reading, edges=edges, medians={}))[0]


def _numbers(sheet: Sheet, name: str) -> Floats:
    reading, column = sheet.database.reading, sheet.body.column(sheet.names.index(name))
    comma = decimal_commas({name: column}, reading)[name]
    return numbers.of_cells(_cleaned(column, reading.missing), comma)


def _cleaned(column: Column, missing: tuple[str, ...]) -> Column:
    """Without the marks for missing values, and with one spelling of true and false."""
    texts = (BOOLEANS.get(text, text) * (text not in missing) for text in column.texts)
    values = None if column.numbers is None else numbers.without_marks(column.numbers, missing)
    return Column(*merge(texts, column.codes), values)


def _joined(databases: list[Database]) -> Database:
    number: dict[str, int] = {}
    items = [
        np.array([number.setdefault(item, len(number)) for item in part.labels], np.int32)[
            part.items
        ]
        for part in databases
    ]
    starts = starts_of(np.concatenate([np.diff(part.starts) for part in databases]))
    rows = as_sets(starts, np.concatenate(items))
    reading = databases[0].reading
    unused = (name for part in databases for name in part.reading.having("unused"))
    roles = reading.roles | {name: "unused" for name in unused if name not in reading.roles}
    return Database(tuple(number), *rows, reading=replace(reading, roles=roles))
