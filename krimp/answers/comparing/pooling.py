"""Read one source without the column or the item that says which row is in which group."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from krimp.answers.blanks import as_answers, blanks_of, database_in
from krimp.base.arrays import Int64s, starts_of
from krimp.base.errors import KrimpError
from krimp.base.spelling import names_like
from krimp.data.database import Database
from krimp.data.labels import label, name_label
from krimp.data.reading import first_few
from krimp.reading.cells import EMPTY, Column
from krimp.reading.deciding.fitting import decimal_commas
from krimp.reading.deciding.roles import chosen
from krimp.reading.request import Request, request_of
from krimp.reading.source import Sheet, read, sheet_reader
from krimp.reading.sources.objects import array_column, frame_cells

WITH_AND_WITHOUT = ["with", "without"]
# If the column changes within a larger share of the transactions, it describes lines, not rows.
MOST_MIXED = 0.05


class SetApart(NamedTuple):
    """Data, and a column that is no part of it."""

    source: Sheet | Database
    name: str
    column: Column
    """A cell for each line."""
    row_of: Int64s
    """The row that each line went to, or -1."""

    @property
    def database(self) -> Database:
        return database_in(self.source)

    @property
    def decimal_comma(self) -> bool:
        return decimal_commas({self.name: self.column}, self.database.reading)[self.name]


def set_apart(data: Any, by: object, options: dict[str, Any]) -> SetApart:
    """`by` has a value for each line, or names a column or an item, perhaps only in part.

    An item becomes a column that says "with" or "without".
    """
    reader: Callable[..., Any] = (
        partial(read, data) if isinstance(data, Database) else sheet_reader(data)
    )
    if isinstance(by, Iterable) and not isinstance(by, str):
        by = _aligned(by, data)
        name = name_label(getattr(by, "name", None)) or "group"
        return _with_column(reader(**options), name, _column_of(by))
    name = name_label(by)
    try:
        whole = reader(**options)
    except KrimpError as error:
        try:  # It may be that column which leaves the reading open.
            return _without_column(reader, name, options)
        except KrimpError:
            raise error from None
    columns = whole.names if isinstance(whole, Sheet) else ()
    name = _meant(name, columns, database_in(whole).labels)
    if name not in columns and name in database_in(whole).labels:
        return _without_item(whole, name)
    if isinstance(whole, Database):
        raise KrimpError(
            f"this Database has no item {name!r}, and no columns; give by a value for each row"
        )
    return _without_column(reader, name, options)


def _meant(given: str, columns: Sequence[str], items: Sequence[str]) -> str:
    """The full name of the column or item. A number stays, as it may be a position."""
    fitting = [given] if given.isdecimal() else names_like(given, columns, items)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise KrimpError(f"{given!r} for --by could be any of {first_few(sorted(fitting))}")
    hint = suggestion(given, [*columns, *items])
    raise KrimpError(f"there is no column {given!r} for --by, nor such an item; {hint}")


def suggestion(given: str, names: Sequence[str]) -> str:
    near = get_close_matches(given, names, 1)
    return f"did you mean {first_few(near)}?" if near else f"there are {first_few(names)}"


def _with_column(source: Sheet | Database, name: str, column: Column) -> SetApart:
    row_of = source.row_of if isinstance(source, Sheet) else np.arange(len(source))
    if len(column.codes) != len(row_of):
        raise KrimpError(
            f"by must be one column's name, or a value for each of the {len(row_of):,} lines, "
            f"not {len(column.codes):,} values"
        )
    return SetApart(source, name, as_answers(column, database_in(source).reading.missing), row_of)


def _without_column(reader: Callable[..., Sheet], by: str, options: dict[str, Any]) -> SetApart:
    request = request_of(options)
    if by in request.item or request.transaction == (by,):
        raise KrimpError(f"{by!r} cannot be both the groups and the transaction or item")
    if by not in request.transaction:
        options = options | {"exclude": (*request.exclude, by)}
    try:
        sheet = reader(**options)
    except KrimpError as error:
        raise KrimpError(str(error).replace(f"{by!r} for --exclude", f"{by!r} for --by")) from None
    name = chosen(Request(exclude=(by,)), "exclude", sheet.names)[0]
    return _with_column(sheet, name, sheet.body.column(sheet.names.index(name)))


def _without_item(source: Sheet | Database, item: str) -> SetApart:
    """The other values of the item's column go too, since each would give the group away."""
    database, blanks = database_in(source), blanks_of(source)
    number, column_of = database.labels.index(item), database.column_of
    is_gone = np.arange(len(database.labels)) == number
    if column_of is not None and column_of[number] >= 0:
        is_gone = column_of == column_of[number]
    codes = 1 - np.diff(starts_of(database.items == number)[database.starts])
    codes[blanks.rows.get(blanks.column_of(item), False)] = EMPTY
    if not (codes == 1).any():
        raise KrimpError(
            f"{first_few([item])} is in every row that answered, so there is nothing to compare"
        )
    kept = ~is_gone[database.items]
    rest = replace(database, starts=starts_of(kept)[database.starts], items=database.items[kept])
    source = replace(source, database=rest) if isinstance(source, Sheet) else rest
    return SetApart(source, item, Column(WITH_AND_WITHOUT, codes), np.arange(len(rest)))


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
