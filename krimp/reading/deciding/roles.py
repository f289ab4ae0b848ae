"""The role of each column, judged by most of its values and by its company."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.reading import LEFT_OUT, first_few
from krimp.reading import lists, numbers
from krimp.reading.cells import SAMPLE_ROWS, Column, TextRows, filled
from krimp.reading.dates import has_clock, is_time
from krimp.reading.deciding import shapes
from krimp.reading.deciding.shapes import ENOUGH_ROWS
from krimp.reading.numbers import FEW_VALUES, is_flag, is_mark, is_set, is_whole
from krimp.reading.request import Request

NamedColumns = dict[str, Column]
Roles = dict[str, str]

# With fewer rows than this, values may all differ by chance.
MANY_ROWS = 20
ORDER_WORDS = "tid|trans|transaction|txn|order|basket|invoice|receipt|bill|billno|cart|session"
_IDS = re.compile(
    "(.* )?(id|uuid|nr|#|no|zip)|.+(?<! of)(?<! per) (number|key|code)|index|unnamed 0"
    f"|({ORDER_WORDS}|user)(id)?"
)
_PREFIX = re.compile(r"(?<=.)[\W_]")


def column_names(header: Sequence[str] | None, width: int = 0) -> list[str]:
    """A name for each column: its position if it has none, and as pandas does if it is taken."""
    copies: dict[str, int] = {}
    for position, given in enumerate([*(header or ()), *[""] * (width - len(header or ()))]):
        name = given = given or str(position)
        while name in copies:
            copies[given] += 1
            name = f"{given}.{copies[given]}"
        copies[name] = 0
    return list(copies)


def words_of(name: str) -> str:
    """A name in small words: "InvoiceNo" and "invoice_no" are "invoice no"."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|#", name)).lower()


def names_ids(name: str) -> bool:
    return _IDS.fullmatch(words_of(name)) is not None and name.lower() != "no"


def chosen(request: Request, option: str, names: Sequence[str]) -> list[str]:
    """The columns that an option names: by name, by position, or several between commas."""
    found = []
    for given in getattr(request, option):
        for name in [given] if given in names else map(str.strip, given.split(",")):
            if name.isdecimal() and name not in names and len(name) < 7 and int(name) < len(names):
                name = names[int(name)]
            if name in names:
                found.append(name)
            elif not (request.like and option == "exclude" and name in request.like.exclude):
                raise KrimpError(
                    f"there is no column {name!r} for --{option} among {first_few(names)}"
                )
    return found


def stated(request: Request, names: Sequence[str]) -> Roles:
    """The roles that the options give."""
    only = chosen(request, "columns", names)
    roles = dict.fromkeys(set(names) - set(only), "excluded") if only else {}
    for option in ("text", "list", "item", "transaction", "exclude"):
        role = {"text": "category", "exclude": "excluded"}.get(option, option)
        roles |= dict.fromkeys(chosen(request, option, names), role)
    return roles


def roles_of(columns: NamedColumns, request: Request, given: Roles) -> Roles:
    """Every column's role in a table, in which some roles may be given."""
    wanted, first = chosen(request, "columns", list(columns)), next(iter(columns))
    roles = {
        name: _role(name, column, request, name in wanted)
        for name, column in columns.items()
        if name not in given
    }
    flags = [name for name, role in roles.items() if role == "flag" and columns[name].texts]
    others = [name for name, role in roles.items() if role not in ("flag", *LEFT_OUT)]
    if others == [first] and len(flags) > 1 and not wanted and are_distinct(columns[first]):
        roles[others.pop()] = "id"
    is_onehot = request.layout == "onehot"
    is_flagged = flags and (not others or len(flags) >= max(4, 2 * len(others)))
    if is_onehot or (is_flagged and request.layout != "table"):
        is_pivot = others and not is_onehot and _are_small_counts(columns, flags)
        for name in others:
            is_sparse = is_pivot and _share_set(columns[name]) <= 0.5
            if _may_count(columns[name]) if is_onehot else is_sparse:
                roles[name] = "flag"
            elif len(columns[name].values) == 1 and name not in wanted:
                is_tick = columns[name].values[0].lower() in numbers.TICKS
                roles[name] = "flag" if is_tick else "constant"
    else:
        dummies = set() if request.layout == "table" else _dummies(columns, set(flags))
        plain = [name for name in roles if roles[name] == "flag" and name not in dummies]
        roles |= {name: _giving_role(columns[name], request) for name in plain}
    if not given and set(roles.values()) == {"id"} and not any(map(names_ids, roles)):
        roles |= {n: "number" for n in roles if _giving_role(columns[n], request) == "number"}
    return {name: given.get(name) or roles[name] for name in columns}


def _are_small_counts(columns: NamedColumns, flags: list[str]) -> bool:
    """Among a pivot table's counts some are all 0 and 1. Dummies and booleans are not such."""
    digits = {name for name in flags if not any(map(numbers.is_word, columns[name].texts))}
    return len(digits - _dummies(columns, digits)) >= len(flags) / 2


def _dummies(columns: NamedColumns, flags: set[str]) -> set[str]:
    """Neighbouring flags that exclude each other, and share a prefix or leave no row out."""
    found: set[str] = set()
    run: list[str] = []
    taken = np.array(False)
    for name, column in columns.items():
        states = list(map(is_set, column.texts)) if name in flags else [None]
        if None in states:
            run, taken = [], np.array(False)
            continue
        own = np.array([*states, False])[column.codes]
        if (taken & own).any():
            run, taken = [], np.array(False)
        run.append(name)
        taken = taken | own
        if len(run) > 1 and taken.all():
            found.update(run)
        elif len(run) > 1 and _PREFIX.split(run[-2])[0] == _PREFIX.split(name)[0]:
            found.update(run[-2:])
    return found


def _role(name: str, column: Column, request: Request, is_wanted: bool) -> str:
    if _holds_flags(column, request.missing):
        return "flag"
    if request.layout != "table" and lists.separator_of(column.values):
        return "list"
    role = _giving_role(column, request)
    if is_wanted or column.categorical:
        return role
    if (names_ids(name) and are_distinct(column)) or (role == "number" and _counts_up(column)):
        return "id"
    return role if role == "number" and is_measured(name, column) else _why_unusable(column) or role


def is_measured(name: str, column: Column) -> bool:
    """Whether numbers say how much, so that they may be binned, or which one."""
    return not (column.categorical or (names_ids(name) and _are_whole(column)))


def _giving_role(column: Column, request: Request) -> str:
    values = [value for value in column.values if value not in request.missing]
    return "number" if numbers.is_numeric(values) else "category"


def _why_unusable(column: Column) -> str | None:
    """The role of texts that hardly repeat."""
    column = column.spelled()
    count = np.count_nonzero(filled(column))
    is_stamp = column.share(is_time) > 0.8
    if is_stamp and column.share(has_clock) > 0.8 and len(column.texts) > 2 * FEW_VALUES:
        return "time stamp"
    if count < MANY_ROWS:
        is_series = all(re.fullmatch(r"(\D+ )?\S*[0-9]\S*", text) for text in column.texts)
        if not (len(column.texts) == count >= ENOUGH_ROWS and (is_stamp or is_series)):
            return None
    elif len(column.texts) <= 0.7 * count:
        return None
    is_worded = column.share(lambda text: " " in text or text.isalpha()) > 0.5
    return "time stamp" if is_stamp else "free text" if is_worded else "id"


def _are_whole(column: Column) -> bool:
    return column.share(lambda text: is_whole(text) or is_mark(text)) > 0.9


def are_distinct(column: Column) -> bool:
    """Whether every row has a value of its own, but for the odd one."""
    rows = len(column.codes)
    if column.numbers is None:
        return rows > 1 and len(column.texts) > 0.95 * rows
    return len(column.texts) + len(np.unique(column.numbers)) > 0.95 * rows


def _counts_up(column: Column) -> bool:
    """Whether whole numbers run on: one by one, or in small steps if they are long."""
    cells = column.cells(slice(0, 200))
    if len(cells) < ENOUGH_ROWS or not all(cell.isdecimal() for cell in cells[:ENOUGH_ROWS]):
        return False
    steps = np.diff([float(cell) for cell in cells if cell.isdecimal()])
    is_long = len(cells) >= MANY_ROWS and len(cells[0]) > 5 and abs(np.sign(steps).mean()) > 0.95
    # Sorted measurements that lay this close together would not be distinct.
    is_close = is_long and np.median(abs(steps)) <= 3
    return (is_close or (steps == 1).mean() > 0.8) and _are_whole(column) and are_distinct(column)


def _holds_flags(column: Column, missing: Sequence[str]) -> bool:
    """Whether a column is flags but for a few words, which are errors to report, not values."""
    if column.numbers is not None or len(column.texts) > FEW_VALUES:
        return False
    odd = [at for at, text in enumerate(column.texts) if not is_flag(text) and text not in missing]
    if not odd:
        return True
    words = {column.texts[at].lower() for at in odd}
    if len(odd) == len(column.texts) and len(words) > 1:
        return False
    rows = column.counts[odd].sum()
    if len(words) == 1 and words <= numbers.TICKS and rows < len(column.codes):
        return all(is_mark(text) or not is_flag(text) for text in column.texts)
    return bool(10 * rows <= column.counts.sum()) and not any(map(numbers.is_number, words))


def _may_count(column: Column) -> bool:
    """Whether a column can say which rows have an item. A price, which every row has, cannot."""
    if not any(map(is_set, column.values)):
        return None not in map(is_set, column.values) or "0" in column.values
    has_zeros = any(is_set(text) is False and not is_mark(text) for text in column.values)
    is_judged = len(column.codes) >= MANY_ROWS or not _are_whole(column)
    is_price = numbers.is_numeric(column.values) and is_judged and not has_zeros
    cells = column.cells(slice(SAMPLE_ROWS))
    return not (is_price and sum(map(numbers.is_number, cells)) > 0.8 * len(cells))


def _share_set(column: Column, is_count: Callable[[str], bool] = is_whole) -> float:
    """For a column of counts, the share of its cells that are above 0; else 1."""
    if column.numbers is not None or column.share(lambda t: is_count(t) or is_flag(t)) <= 0.9:
        return 1
    return float(column.counts[[bool(is_set(t)) for t in column.texts]].sum() / len(column.codes))


def are_counts(columns: NamedColumns, roles: Roles) -> bool:
    """Whether most columns are whole numbers that are mostly 0 or empty, as in a pivot table."""
    kept = [name for name, role in roles.items() if role not in LEFT_OUT]
    # Rare items may exclude each other by chance, and so pass for dummies.
    zeros = {name for name in kept if roles[name] == "flag" and set(columns[name].texts) <= {*"01"}}
    numeric = [columns[name] for name in kept if roles[name] == "number" or name in zeros]
    if len(numeric) < max(3, 2 / 3 * len(kept)):
        return False
    is_count = numbers.is_number if "id" in roles.values() else is_whole  # Weights, by invoice.
    shares = [(_share_set(c, is_count), all(map(is_flag, c.values))) for c in numeric]
    has_counts = any(share <= 0.5 and not are_flags for share, are_flags in shares)
    return has_counts and 2 * sum(share for share, _ in shares) <= len(shares)


def leading_roles(rows: TextRows, names: Sequence[str]) -> list[str]:
    """The roles of the ids, time stamps and counts that stand before the slots of baskets."""
    roles: list[str] = []
    while len(rows) > 2 and all(len(row) > len(roles) for row in rows):
        at = len(roles)
        cells, rest = [row[at] for row in rows], [row[at + 1 :] for row in rows]
        others, distinct = shapes.values_of(rest), set(cells)
        is_enough = len(rows) >= ENOUGH_ROWS
        counted = sum(cell == str(len(row)) for cell, row in zip(cells, rest, strict=True))
        if is_enough and counted > 0.9 * len(rows) and len(distinct) > 2:
            roles.append("count of items")
        elif others and all(map(is_time, distinct)) and not any(map(is_time, others)):
            roles.append("time stamp")
        elif others and len(distinct) > 0.95 * len(rows) and _are_ids(cells, rest, names[at:]):
            roles.append("id")
        else:
            break
    return roles


def _are_ids(cells: list[str], rest: TextRows, names: Sequence[str]) -> bool:
    if names and (names_ids(names[0]) or not names[0]):
        return True
    others = shapes.values_of(rest)
    recur = len(cells) >= ENOUGH_ROWS and len(others) <= 0.7 * sum(map(len, rest))
    if _counts_up(Column.of(cells)):
        return recur or not all(map(str.isdigit, others))
    return recur and others.isdisjoint(cells) and all("0" in shapes.form_of(cell) for cell in cells)
