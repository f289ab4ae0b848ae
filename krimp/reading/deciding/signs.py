"""The signs by which a column gets its role. The first one that holds decides."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from krimp.data.labels import plain_stamp
from krimp.data.reading import LEFT_OUT
from krimp.reading import lists, numbers
from krimp.reading.cells import Column, filled
from krimp.reading.dates import has_clock, is_time
from krimp.reading.numbers import FEW_VALUES, is_flag, is_mark, is_whole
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

ORDER_WORDS = "tid|trans|transaction|txn|order|basket|invoice|receipt|bill|billno|cart|session"
_IDS = re.compile(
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


def first_sign(subject: Subject, is_wanted: bool = False) -> Sign:
    """The sign that decides. A column that is asked for, or of declared categories, stays in."""
    stays = is_wanted or subject.column.categorical
    return next(s for s in SIGNS if not (stays and s.role in LEFT_OUT) and s.holds(subject))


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
# These depend on the other columns or on the options, and roles.py gives them.
ROW_NAMES = Sign("row names", "id", "it comes first, and names each row")
LONE_FLAG = Sign("lone flag", "category", "it is a flag in a table whose columns are mostly not")
COUNTS = Sign("counts", "flag", "it holds counts or ticks in a table of flags")
CONSTANT = Sign("constant", "constant", "it has one value in a table of flags")
OPTION = Sign("option", "", "an option gives it this role, or the layout does")
REASONS = {s.name: s.reason for s in (*SIGNS, ROW_NAMES, LONE_FLAG, COUNTS, CONSTANT, OPTION)}
