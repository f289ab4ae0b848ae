"""From columns to a database, by the layout that was asked for or that their values show."""

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading import evidence
from krimp.reading.baskets import database_of
from krimp.reading.columns import Column, Table, select
from krimp.reading.grid import EMPTY, SAMPLE_ROWS, grid_of_rows
from krimp.reading.numbers import FEW_VALUES, is_number
from krimp.reading.onehot import are_flags, read_onehot
from krimp.reading.options import Reading, some
from krimp.reading.pairs import read_pairs
from krimp.reading.request import Request, option
from krimp.reading.splitting import DELIMITERS
from krimp.reading.tables import read_table, side_by_side


def read_columns(table: Table, request: Request, reading: Reading) -> Database:
    """The database of a table, a one-hot table or pairs, or of baskets laid out in columns."""
    if not table.rows:
        raise KrimpError("there are no rows" + " below the header" * (reading.source == "text"))
    kept, reading = select(table, request, reading)
    columns = {name: table.column(position) for name, position in kept.items()}
    layout = request.layout or _layout_like(request.like, reading) or _layout_of(columns, request)
    if layout == "baskets":
        return database_of(side_by_side(list(columns.values()), table.lines), reading)
    if layout == "onehot":
        return read_onehot(columns, table.lines, reading)
    if layout == "pairs":
        return read_pairs(columns, table.lines, request, reading)
    if reading.source == "text" and not request.layout and request.model("baskets"):
        raise KrimpError(
            f"this looks like a table of {some(columns)}, but the model is of baskets; pass "
            f"{option(layout='baskets')} if each line is one, or name another --layout"
        )
    return read_table(columns, table.lines, request, reading)


def _layout_like(like: Reading | None, reading: Reading) -> str | None:
    """A model of baskets says nothing about columns, unless its baskets came in these."""
    if like and (like.layout != "baskets" or like.columns == reading.columns):
        return like.layout
    return None


def _layout_of(columns: dict[str, Column], request: Request) -> str:
    others = [name for name, column in columns.items() if not _holds_flags(column)]
    if not others and any(are_flags(column.texts) for column in columns.values()):
        return "onehot"
    flags = sum(bool(column.texts) for name, column in columns.items() if name not in others)
    if len(others) == 1 and flags > 1 and _is_id(others[0], columns[others[0]], columns):
        raise KrimpError(
            f"every column but {some(others)} looks one-hot; pass {option(exclude=others[0])} "
            f"if that one holds ids, or {option(layout='table')} for column=value items"
        )
    if len(columns) == 2 and _are_pairs(columns):
        raise KrimpError(
            f"the columns {some(columns)} look like (transaction, item) pairs; pass "
            f"{option(layout='pairs')} if they are, or {option(layout='table')} if not"
        )
    if len(columns) == 2 and (lists := _list_column(columns)):
        raise KrimpError(
            f"the column {lists!r} seems to hold lists of items; save each list as a line of "
            f"its own without quotes, or pass {option(layout='table')} to keep each one whole"
        )
    if not _are_padded_baskets(columns):
        return "table"
    if request.model("baskets"):
        return "baskets"
    raise KrimpError(
        "values move between the columns and rows end early, as in padded baskets; pass "
        f"{option(layout='baskets')} if each row is a list of items, "
        f"or {option(layout='table')} for column=value items"
    )


def _holds_flags(column: Column) -> bool:
    """Whether a column is flags but for a few words, which are errors to report, not values."""
    if len(column.texts) > FEW_VALUES:
        return False
    strays = [code for code, text in enumerate(column.texts) if not are_flags([text])]
    if not strays:
        return True
    counts = column.counts()
    is_rare = 10 * counts[strays].sum() <= counts.sum()
    return is_rare and not any(is_number(column.texts[code]) for code in strays)


def _is_id(name: str, column: Column, columns: dict[str, Column]) -> bool:
    is_first = name == next(iter(columns))
    return len(column.texts) == len(column.codes) and (
        is_first or evidence.names_transactions(name)
    )


def _list_column(columns: dict[str, Column]) -> str | None:
    """The name of a column of lists beside a column of ids."""
    (first, ids), (second, lists) = columns.items()
    texts = [text for text in lists.texts if not is_number(text)]
    vary = any(len({text.count(mark) for text in texts}) > 2 for mark in DELIMITERS)
    return second if vary and _is_id(first, ids, columns) else None


def _are_padded_baskets(columns: dict[str, Column]) -> bool:
    if EMPTY not in [*columns.values()][-1].codes:
        return False
    heads = (column.head(SAMPLE_ROWS) for column in columns.values())
    rows = list(filter(None, grid_of_rows(zip(*heads, strict=True)).sample()))
    return evidence.are_ragged_baskets(rows)


def _are_pairs(columns: dict[str, Column]) -> bool:
    left, right = (column.head(SAMPLE_ROWS) for column in columns.values())
    return evidence.are_pairs_either_way(list(columns), left, right)
