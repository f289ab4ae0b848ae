"""From columns to a database, by the layout that was asked for or that their values show."""

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading.baskets import database_of
from krimp.reading.column_layout import layout_of
from krimp.reading.columns import Table, select
from krimp.reading.onehot import read_onehot
from krimp.reading.pairs import read_pairs
from krimp.reading.request import Request, option
from krimp.reading.tables import read_table, side_by_side
from krimp.record import Reading, some


def read_columns(table: Table, request: Request, reading: Reading) -> Database:
    """The database of a table, a one-hot table or pairs, or of baskets laid out in columns."""
    if not table.rows:
        raise KrimpError("there are no rows" + " below the header" * (reading.source == "text"))
    kept, reading = select(table, request, reading)
    columns = {name: table.column(position) for name, position in kept.items()}
    layout = request.layout or _layout_like(request.like, reading) or layout_of(columns, request)
    if layout == "baskets":
        return database_of(side_by_side(list(columns.values()), table.lines), reading)
    if layout == "onehot":
        return read_onehot(columns, table.lines, reading)
    if layout == "pairs":
        return read_pairs(columns, table.lines, request, reading)
    if not request.layout and request.model("baskets"):
        raise KrimpError(
            f"this looks like a table of {some(columns)}, but the model is of baskets; pass "
            f"{option(layout='baskets')} if each row is one, or name another layout"
        )
    return read_table(columns, table.lines, request, reading)


def _layout_like(like: Reading | None, reading: Reading) -> str | None:
    """A model of baskets says nothing about columns, unless its baskets came in these."""
    if like and (like.layout != "baskets" or like.columns == reading.columns):
        return like.layout
    return None
