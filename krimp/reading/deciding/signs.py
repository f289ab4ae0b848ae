"""The role of each column of a table: by the first sign that holds, and then by its company."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from krimp.base.spelling import regex
from krimp.data.labels import plain_stamp
from krimp.data.reading import LEFT_OUT
from krimp.reading import lists, numbers
from krimp.reading.cells import SAMPLE_ROWS, Column, NamedColumns, filled
from krimp.reading.dates import has_clock, is_time
from krimp.reading.numbers import FEW_VALUES, is_flag, is_mark, is_set, is_whole
from krimp.reading.request import Request, Roles
from krimp.reading.thresholds import (
    A_FEW,
    ALL_BUT_A_FEW,
    ENOUGH_ROWS,
    GLANCE,
    HARDLY_REPEAT,
    MANY_ROWS,
    MOST,
    NEARLY_ALL,
)

# Measurements among which this many ties are to be expected have none once in 150 times.
EXPECTED_TIES = 5
# Numbers with more digits than this that run on in steps this small are no measurements.
SHORT_DIGITS, SMALL_STEP = 5, 3
# Programs draw random numbers below one of these. Nothing that is measured has such a limit.
RANDOM_BELOW = (2**31, 2**32)
# Random numbers stray further than this from an even spread once in 100 times (Kolmogorov).
UNEVEN = 1.63
# A table is one of flags if it has at least this many, and twice as many as other columns.
MANY_FLAGS = 4

_PREFIX = regex(r"(?<=.)[\W_]")
ORDER_WORDS = "tid|trans|transaction|txn|order|basket|invoice|receipt|bill|billno|cart|session"
_IDS = regex(
    "(.* )?(id|uuid|nr|#|no|zip)|(id|uuid) .+|index|unnamed 0"
    r"|(?!.*\b(years|age|total)\b).+(?<! of)(?<! per) (number|key|code)"
    f"|({ORDER_WORDS}|user)(id)?"
)


def words_of(name: str) -> str:
    """A name in small words: "InvoiceNo" and "invoice_no" are "invoice no"."""
    return " ".join(re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|#", name)).lower()


def names_ids(name: str) -> bool:
    return _IDS.fullmatch(words_of(name)) is not None and name.lower() != "no"


@dataclass(frozen=True)
class Subject:
    """A column that is being judged."""

    name: str
    column: Column
    missing: Sequence[str] = ()

    @cached_property
    def is_numeric(self) -> bool:
        if self.column.numbers is not None and not self.column.texts:
            return True
        return numbers.is_numeric([v for v in self.column.values if v not in self.missing])

    @cached_property
    def hardly_repeats(self) -> bool:
        """Whether most values are in one row only, where they can be in no pattern."""
        column = self.column.spelled()
        count, distinct = np.count_nonzero(filled(column)), len(column.texts)
        if self.is_numeric and max(map(len, column.texts)) <= 2:  # Too few to tell rows apart.
            return False
        if count >= MANY_ROWS:
            return bool(distinct > HARDLY_REPEAT * count)
        is_series = all(re.fullmatch(r"(\D+ )?\S*[0-9]\S*", text) for text in column.texts)
        is_telling = is_series or len(column.codes) >= MANY_ROWS or column.share(is_time) > MOST
        return bool(distinct == count >= ENOUGH_ROWS and is_telling)


class Sign(NamedTuple):
    name: str
    role: str
    reason: str
    holds: Callable[[Subject], object] = lambda subject: True


def _flags(subject: Subject) -> bool:
    """A few words among flags are errors to report, not values."""
    column, texts = subject.column, subject.column.texts
    if column.numbers is not None or len(texts) > FEW_VALUES:
        return False
    odd = [at for at, text in enumerate(texts) if not (is_flag(text) or text in subject.missing)]
    words = {texts[at].lower() for at in odd}
    if not odd or (len(odd) == len(texts) and len(words) > 1):
        return not odd
    rows = column.counts[odd].sum()
    if len(words) == 1 and words <= numbers.TICKS and rows < len(column.codes):
        return all(map(is_mark, filter(is_flag, texts)))
    return rows <= A_FEW * column.counts.sum() and not any(map(numbers.is_number, words))


def counts_up(column: Column) -> bool:
    """Whether whole numbers run on: one by one, or in small steps with never a tie."""
    cells = column.cells(slice(2 * GLANCE))
    if len(cells) < ENOUGH_ROWS or not all(map(str.isdecimal, cells[:ENOUGH_ROWS])):
        return False
    steps = np.diff(list(map(float, filter(str.isdecimal, cells))))
    is_sorted = len(cells) >= MANY_ROWS and abs(np.sign(steps).mean()) > ALL_BUT_A_FEW
    is_long_and_close = len(cells[0]) > SHORT_DIGITS and np.median(abs(steps)) <= SMALL_STEP
    lacks_ties = steps.all() and steps.std() and len(steps) >= 2 * EXPECTED_TIES * abs(steps).mean()
    runs_on = (steps == 1).mean() > MOST or (is_sorted and (is_long_and_close or lacks_ties))
    return bool(runs_on) and are_whole(column) and are_distinct(column)


def _random(subject: Subject) -> bool:
    """Whether distinct numbers spread evenly over all 31 or 32 bits, as seeds and hashes do."""
    values = subject.column.values
    if len(values) < 2 * MANY_ROWS or not all(map(str.isdecimal, values)):
        return False
    drawn, even = np.sort(list(map(float, values))), np.linspace(0, 1, len(values))
    gaps = (abs(drawn / limit - even).max() for limit in RANDOM_BELOW if drawn[-1] < limit)
    return bool(min(gaps, default=1) < UNEVEN / len(values) ** 0.5) and subject.hardly_repeats


def is_measured(name: str, column: Column) -> bool:
    """Whether numbers say how much, so that they may be binned, or which one."""
    return not (column.categorical or (names_ids(name) and are_whole(column)))


def are_whole(column: Column) -> bool:
    return column.share(lambda text: is_whole(text) or is_mark(text)) > NEARLY_ALL


def are_distinct(column: Column) -> bool:
    """Whether every row has a value of its own, but for the odd one."""
    rows = len(column.codes)
    if column.numbers is None:
        return rows > 1 and len(column.texts) > ALL_BUT_A_FEW * rows
    return len(column.texts) + len(np.unique(column.numbers)) > ALL_BUT_A_FEW * rows


def _lists(subject: Subject) -> bool:
    return bool(subject.column.texts and lists.separator_of(subject.column.values))


def _named_id(subject: Subject) -> bool:
    return names_ids(subject.name) and are_distinct(subject.column)


def _measurements(subject: Subject) -> bool:
    return subject.is_numeric and is_measured(subject.name, subject.column)


def _clock_times(subject: Subject) -> bool:
    are_many = len(subject.column.texts) > 2 * FEW_VALUES
    return are_many and subject.column.share(lambda text: has_clock(plain_stamp(text))) > MOST


def _single(is_of_kind: Callable[[str], bool], share: float) -> Callable[[Subject], bool]:
    return lambda subject: subject.hardly_repeats and subject.column.share(is_of_kind) > share


def _is_wording(text: str) -> bool:
    return " " in text or text.isalpha()


SIGNS = (
    Sign("flags", "flag", "it holds only 0 and 1, true and false, or ticks", _flags),
    Sign("lists", "list", "its cells have parts that recur", _lists),
    Sign("running numbers", "id", "its numbers count the rows", lambda s: counts_up(s.column)),
    Sign("named id", "id", "each row has a value of its own, under an id's name", _named_id),
    Sign("random numbers", "id", "its numbers are drawn at random, as seeds are", _random),
    Sign("measurements", "number", "most of its values are numbers", _measurements),
    Sign("clock times", "time stamp", "it holds many different times of day", _clock_times),
    Sign("single dates", "time stamp", "its dates hardly repeat", _single(is_time, MOST)),
    Sign("single texts", "free text", "its texts hardly repeat", _single(_is_wording, 0.5)),
    Sign("single codes", "id", "its codes hardly repeat", lambda s: s.hardly_repeats),
    Sign("numbered", "number", "its numbers say which one, not how much", lambda s: s.is_numeric),
    Sign("words", "category", "no other sign holds"),
)
# These depend on the other columns or on the options.
ROW_NAMES = Sign("row names", "id", "it comes first, and names each row")
LONE_FLAG = Sign("lone flag", "category", "it is a flag in a table whose columns are mostly not")
COUNTS = Sign("counts", "flag", "it holds counts or ticks in a table of flags")
CONSTANT = Sign("constant", "constant", "it has one value in a table of flags")
OPTION = Sign("option", "", "an option gives it this role, or the layout does")
REASONS = {s.name: s.reason for s in (*SIGNS, ROW_NAMES, LONE_FLAG, COUNTS, CONSTANT, OPTION)}
Signs = dict[str, Sign]


def _first_sign(subject: Subject, is_wanted: bool) -> Sign:
    """The sign that decides. A column that is asked for, or of declared categories, stays in."""
    stays = is_wanted or subject.column.categorical
    return next(s for s in SIGNS if not (stays and s.role in LEFT_OUT) and s.holds(subject))


def signs_of(columns: NamedColumns, request: Request, given: Roles) -> Signs:
    """The sign that decides each column whose role is not given. `--columns` gives all others."""
    subjects = {n: Subject(n, c, request.missing) for n, c in columns.items() if n not in given}
    found = {name: _first_sign(each, bool(request.columns)) for name, each in subjects.items()}
    found |= _by_company(columns, found, request)
    if not given and all(s.role == "id" and not names_ids(n) for n, s in found.items()):
        # Numbers that count up are all that there is, so they are the data.
        found |= {n: _first_sign(s, True) for n, s in subjects.items() if s.is_numeric}
    return found


def _by_company(columns: NamedColumns, found: Signs, request: Request) -> Signs:
    """What the other columns change: flags are items by themselves only among many flags."""
    flags = [name for name in _having(found, "flag") if columns[name].texts]
    others = _having(found, "category", "number", "list")
    changed, first = {}, next(iter(columns))
    if others == [first] and flags[1:] and not request.columns and are_distinct(columns[first]):
        changed[others.pop()] = ROW_NAMES
    is_flagged = flags and (not others or len(flags) >= max(MANY_FLAGS, 2 * len(others)))
    if request.layout == "onehot" or (is_flagged and request.layout != "table"):
        return changed | _among_flags(columns, flags, others, request)
    return changed | _lone_flags(columns, _having(found, "flag"), request)


def _having(found: Signs, *roles: str) -> list[str]:
    return [name for name, sign in found.items() if sign.role in roles]


def _among_flags(
    columns: NamedColumns, flags: list[str], others: list[str], request: Request
) -> Signs:
    is_onehot, found = request.layout == "onehot", {}
    is_pivot = others and not is_onehot and _are_small_counts(columns, flags)
    for name in others:
        column = columns[name]
        if _may_count(column) if is_onehot else is_pivot and _share_set(column) <= 0.5:
            found[name] = COUNTS
        elif len(column.values) == 1 and not request.columns:
            if column.values[0].lower() in numbers.TICKS:
                found[name] = COUNTS
            elif filled(column).all():
                found[name] = CONSTANT
    return found


def _lone_flags(columns: NamedColumns, flags: list[str], request: Request) -> Signs:
    ticked = {name for name in flags if columns[name].texts}
    dummies = set() if request.layout == "table" else _dummies(columns, ticked)
    lone = (Subject(n, columns[n], request.missing) for n in flags if n not in dummies)
    as_number = LONE_FLAG._replace(role="number")
    return {each.name: as_number if each.is_numeric else LONE_FLAG for each in lone}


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
    is_judged = len(column.codes) >= MANY_ROWS or not are_whole(column)
    is_price = numbers.is_numeric(column.values) and is_judged and not has_zeros
    cells = column.cells(slice(SAMPLE_ROWS))
    return not (is_price and sum(map(numbers.is_number, cells)) > MOST * len(cells))


def _share_set(column: Column, is_count: Callable[[str], bool] = is_whole) -> float:
    """For a column of counts, the share of its cells that are above 0; else 1."""
    are_few = column.numbers is None
    if not (are_few and column.share(lambda text: is_count(text) or is_flag(text)) > NEARLY_ALL):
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
