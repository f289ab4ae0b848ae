"""The role of each column of a table: by the options, by its own signs, and by its company."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from krimp.base.errors import KrimpError
from krimp.data.reading import LEFT_OUT, first_few
from krimp.reading import numbers
from krimp.reading.cells import SAMPLE_ROWS, Column, filled
from krimp.reading.deciding import signs
from krimp.reading.deciding.signs import Sign, Subject
from krimp.reading.numbers import is_flag, is_mark, is_set, is_whole
from krimp.reading.request import Request
from krimp.reading.thresholds import MANY_ROWS, MOST, NEARLY_ALL

NamedColumns = dict[str, Column]
Roles = dict[str, str]
Signs = dict[str, Sign]

# A table is one of flags if it has at least this many, and twice as many as other columns.
MANY_FLAGS = 4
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
                among = first_few(names)
                raise KrimpError(f"there is no column {name!r} for --{option} among {among}")
    return found


def stated(request: Request, names: Sequence[str]) -> Roles:
    """The roles that the options give."""
    only = chosen(request, "columns", names)
    roles = dict.fromkeys(set(names) - set(only), "excluded") if only else {}
    for option in ("text", "list", "item", "transaction", "exclude"):
        role = {"text": "category", "exclude": "excluded"}.get(option, option)
        roles |= dict.fromkeys(chosen(request, option, names), role)
    return roles


def signs_of(columns: NamedColumns, request: Request, given: Roles) -> Signs:
    """The sign that decides each column whose role is not given."""
    wanted = chosen(request, "columns", list(columns))
    subjects = {n: Subject(n, c, request.missing) for n, c in columns.items() if n not in given}
    found = {name: signs.first_sign(each, name in wanted) for name, each in subjects.items()}
    found |= _by_company(columns, found, request, wanted)
    if not given and all(s.role == "id" and not signs.names_ids(n) for n, s in found.items()):
        # Numbers that count up are all that there is, so they are the data.
        found |= {n: signs.first_sign(s, True) for n, s in subjects.items() if s.is_numeric}
    return found


def _by_company(columns: NamedColumns, found: Signs, request: Request, wanted: list[str]) -> Signs:
    """What the other columns change: flags are items by themselves only among many flags."""
    flags = [name for name in _having(found, "flag") if columns[name].texts]
    others = _having(found, "category", "number", "list")
    changed, first = {}, next(iter(columns))
    if others == [first] and len(flags) > 1 and not wanted and signs.are_distinct(columns[first]):
        changed[others.pop()] = signs.ROW_NAMES
    is_flagged = flags and (not others or len(flags) >= max(MANY_FLAGS, 2 * len(others)))
    if request.layout == "onehot" or (is_flagged and request.layout != "table"):
        return changed | _among_flags(columns, flags, others, request, wanted)
    return changed | _lone_flags(columns, _having(found, "flag"), request)


def _having(found: Signs, *roles: str) -> list[str]:
    return [name for name, sign in found.items() if sign.role in roles]


def _among_flags(
    columns: NamedColumns, flags: list[str], others: list[str], request: Request, wanted: list[str]
) -> Signs:
    is_onehot, found = request.layout == "onehot", {}
    is_pivot = others and not is_onehot and _are_small_counts(columns, flags)
    for name in others:
        column = columns[name]
        if _may_count(column) if is_onehot else is_pivot and _share_set(column) <= 0.5:
            found[name] = signs.COUNTS
        elif len(column.values) == 1 and name not in wanted:
            if column.values[0].lower() in numbers.TICKS:
                found[name] = signs.COUNTS
            elif filled(column).all():
                found[name] = signs.CONSTANT
    return found


def _lone_flags(columns: NamedColumns, flags: list[str], request: Request) -> Signs:
    ticked = {name for name in flags if columns[name].texts}
    dummies = set() if request.layout == "table" else _dummies(columns, ticked)
    lone = (Subject(n, columns[n], request.missing) for n in flags if n not in dummies)
    as_number = signs.LONE_FLAG._replace(role="number")
    return {each.name: as_number if each.is_numeric else signs.LONE_FLAG for each in lone}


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


def _may_count(column: Column) -> bool:
    """Whether a column can say which rows have an item. A price, which every row has, cannot."""
    if not any(map(is_set, column.values)):
        return None not in map(is_set, column.values) or "0" in column.values
    has_zeros = any(is_set(text) is False and not is_mark(text) for text in column.values)
    is_judged = len(column.codes) >= MANY_ROWS or not signs.are_whole(column)
    is_price = numbers.is_numeric(column.values) and is_judged and not has_zeros
    cells = column.cells(slice(SAMPLE_ROWS))
    return not (is_price and sum(map(numbers.is_number, cells)) > MOST * len(cells))


def _share_set(column: Column, is_count: Callable[[str], bool] = is_whole) -> float:
    """For a column of counts, the share of its cells that are above 0; else 1."""
    if (
        column.numbers is not None
        or column.share(lambda t: is_count(t) or is_flag(t)) <= NEARLY_ALL
    ):
        return 1
    return float(column.counts[[bool(is_set(t)) for t in column.texts]].sum() / len(column.codes))


def are_counts(columns: NamedColumns, roles: Roles) -> bool:
    """Whether most columns are whole numbers that are mostly 0 or empty, as in a pivot table."""
    kept = [name for name in columns if roles[name] not in LEFT_OUT]
    numeric = [columns[name] for name in kept if _is_digits(columns[name], roles[name])]
    if len(numeric) < max(3, 2 / 3 * len(kept)):
        return False
    is_count = _is_weight if "id" in map(roles.get, columns) else is_whole
    shares = [(_share_set(c, is_count), all(map(is_flag, c.values))) for c in numeric]
    has_counts = any(share <= 0.5 and not are_flags for share, are_flags in shares)
    return has_counts and 2 * sum(share for share, _ in shares) <= len(shares)


def _is_digits(column: Column, role: str) -> bool:
    # Rare items may exclude each other by chance, and so pass for dummies.
    return role == "number" or (role == "flag" and set(column.texts) <= {"0", "1"})


def _is_weight(text: str) -> bool:
    """A pivot table with a row for each invoice may hold weights, but not prices or percentages."""
    return numbers.is_number(text) and set(text).isdisjoint(numbers.UNITS)
