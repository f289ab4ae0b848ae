"""The layout that the values of columns show; refuses where they could be read in two ways."""

from itertools import compress

from krimp.errors import KrimpError
from krimp.reading import evidence
from krimp.reading.columns import Column
from krimp.reading.grid import EMPTY, SAMPLE_ROWS, grid_of_rows
from krimp.reading.numbers import FEW_VALUES, is_number
from krimp.reading.onehot import COUNT, are_flags, is_set
from krimp.reading.request import Request, option
from krimp.reading.splitting import DELIMITERS
from krimp.record import some


def layout_of(columns: dict[str, Column], request: Request) -> str:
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
    if lists := _list_column(columns):
        raise KrimpError(
            f"the column {lists!r} seems to hold lists of items; make each list a row of "
            f"its own without quotes, or pass {option(layout='table')} to keep each one whole"
        )
    return _table_unless_baskets(columns, request)


def _table_unless_baskets(columns: dict[str, Column], request: Request) -> str:
    """Baskets come in columns padded to one length, or as a count for each item."""
    first, values = next(iter(columns.items()))
    # A few counts may all differ by chance.
    telling = evidence.names_transactions(first) or len(values.codes) >= evidence.ENOUGH_ROWS
    ids = {"exclude": first} if telling and _is_id(first, values, columns) else {}
    cells = [column for name, column in columns.items() if name not in ids.values()]
    padded = _are_padded_baskets(columns)
    counts = _are_counts(cells) and (padded or _are_sparse(cells))
    if not (padded or counts):
        return "table"
    if request.model("baskets") and padded != counts and not (counts and ids):
        return "baskets" if padded else "onehot"
    raise KrimpError(
        f"the columns look like {'padded baskets' if padded else 'counts of items'}; pass "
        + f"{option(layout='baskets')} if each row is a list of items, " * padded
        + f"{option(layout='onehot', **ids)} if each column is an item, " * counts
        + f"or {option(layout='table')} for column=value items"
    )


def _are_counts(columns: list[Column]) -> bool:
    return all(COUNT.fullmatch(text) for column in columns for text in column.texts)


def _are_sparse(columns: list[Column]) -> bool:
    """Whether, of several columns of counts, at least half the cells are 0 or empty."""
    filled = sum(sum(compress(column.counts(), map(is_set, column.texts))) for column in columns)
    return len(columns) > 2 and 2 * int(filled) <= len(columns) * len(columns[0].codes)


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
    """The name of a column of lists that stands alone or beside a column of ids."""
    *before, (name, lists) = columns.items()
    if len(before) > 1 or not all(_is_id(*ids, columns) for ids in before):
        return None
    texts = [text for text in lists.texts if not is_number(text)]
    vary = any(len({text.count(mark) for text in texts}) > 2 for mark in DELIMITERS)
    return name if vary else None


def _are_padded_baskets(columns: dict[str, Column]) -> bool:
    if EMPTY not in [*columns.values()][-1].codes:
        return False
    heads = (column.head(SAMPLE_ROWS) for column in columns.values())
    rows = list(filter(None, grid_of_rows(zip(*heads, strict=True)).sample()))
    return evidence.are_ragged_baskets(rows)


def _are_pairs(columns: dict[str, Column]) -> bool:
    left, right = (column.head(SAMPLE_ROWS) for column in columns.values())
    return evidence.are_pairs_either_way(list(columns), left, right)
