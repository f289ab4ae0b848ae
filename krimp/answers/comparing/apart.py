"""Read one source without the column or the item that `--by` names."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np

from krimp.answers.blanks import as_answers, blanks_of
from krimp.base.arrays import starts_of
from krimp.base.errors import KrimpError
from krimp.base.spelling import names_like
from krimp.data.labels import label, name_label
from krimp.data.reading import first_few
from krimp.reading.cells import EMPTY, Column
from krimp.reading.request import Request, request_of
from krimp.reading.source import Sheet, sheet_reader
from krimp.reading.sources.objects import array_column, frame_cells

WITH_AND_WITHOUT = ["with", "without"]
# If the column changes within a larger share of the transactions, it describes lines, not rows.
_MOST_MIXED = 0.05


class SetApart(NamedTuple):
    """Data, and a column with a cell for each of its lines that is no part of it."""

    sheet: Sheet
    name: str
    column: Column

    def check_mixed(self, mixed: int, advice: str = "") -> None:
        """`mixed` counts the transactions whose lines disagree."""
        if mixed > _MOST_MIXED * (rows := len(self.sheet.database)):
            raise KrimpError(
                f"{first_few([self.name])} changes within {mixed:,} of {rows:,} transactions; "
                f"{advice}add it with a further --transaction"
            )


def set_apart(data: Any, by: object, options: dict[str, Any]) -> SetApart:
    """`by` has a value for each line, or names a column or an item, perhaps only in part."""
    reader = sheet_reader(data)
    if isinstance(by, Iterable) and not isinstance(by, str):
        name, column = name_label(getattr(by, "name", None)) or "group", _column_of(by, data)
        return _with_column(reader(**options), name, column)
    name = name_label(by)
    try:
        whole = reader(**options)
    except KrimpError as error:
        try:  # It may be that column which leaves the reading open.
            return _without_column(reader, name, options)
        except KrimpError:
            raise error from None
    columns, items = whole.names if whole.body else (), whole.database.labels
    name = _meant(name, columns, items)
    if name not in columns and name in items:
        return _without_item(whole, name)
    if not whole.body:
        raise KrimpError(
            f"this Database has no item {name!r}, and no columns; give by a value for each row"
        )
    return _without_column(reader, name, options)


def suggestion(given: str, names: Sequence[str]) -> str:
    near = get_close_matches(given, names, 1)
    return f"did you mean {first_few(near)}?" if near else f"there are {first_few(names)}"


def _meant(given: str, columns: Sequence[str], items: Sequence[str]) -> str:
    """The full name of the column or item. A number stays, as it may be a position."""
    fitting = [given] if given.isdecimal() else names_like(given, columns, items)
    if not fitting:
        hint = suggestion(given, [*columns, *items])
        raise KrimpError(f"there is no column {given!r} for --by, nor such an item; {hint}")
    if fitting[1:]:
        raise KrimpError(f"{given!r} for --by could be any of {first_few(sorted(fitting))}")
    return fitting[0]


def _with_column(sheet: Sheet, name: str, column: Column) -> SetApart:
    if len(column.codes) != (lines := len(sheet.row_of)):
        raise KrimpError(
            f"by must be one column's name, or a value for each of the {lines:,} lines, "
            f"not {len(column.codes):,} values"
        )
    return SetApart(sheet, name, as_answers(column, sheet.database.reading.missing))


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
    name = Request(exclude=(by,)).chosen("exclude", sheet.names)[0]
    return _with_column(sheet, name, sheet.body.column(sheet.names.index(name)))


def _without_item(sheet: Sheet, item: str) -> SetApart:
    """The other values of the item's column go too, since each would give the group away."""
    database, blanks = sheet.database, blanks_of(sheet)
    number, column_of = database.labels.index(item), database.column_of
    has_column = column_of is not None and column_of[number] >= 0
    places = np.asarray(column_of) if has_column else np.arange(len(database.labels))
    codes = 1 - np.diff(starts_of(database.items == number)[database.starts])
    codes[blanks.rows.get(blanks.column_of(item), False)] = EMPTY
    if not (codes == 1).any():
        raise KrimpError(
            f"{first_few([item])} is in every row that answered, so there is nothing to compare"
        )
    kept = (places != places[number])[database.items]
    rest = replace(database, starts=starts_of(kept)[database.starts], items=database.items[kept])
    by_rows = replace(sheet, database=rest, groups=None)
    return SetApart(by_rows, item, Column(WITH_AND_WITHOUT, codes))


def _column_of(values: Any, data: Any) -> Column:
    """As in pandas' `groupby`, a Series goes with a frame by their indexes."""
    if hasattr(values, "iloc") and hasattr(data, "iloc") and not values.index.equals(data.index):
        if not (values.index.is_unique and data.index.isin(values.index).all()):
            raise KrimpError(
                "the index of by does not match the data's; by.to_numpy() goes by position"
            )
        values = values.reindex(data.index)
    if hasattr(values, "to_frame") and hasattr(values, "iloc"):
        return frame_cells(values.to_frame()).column(0)
    is_array = isinstance(values, np.ndarray) and values.ndim == 1
    return array_column(values) if is_array else Column.of(map(label, values))
