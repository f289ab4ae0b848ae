"""The one grammar of dates and times of day. Times are taken as written, whatever their zone."""

from collections.abc import Sequence
from datetime import date
from functools import lru_cache

import numpy as np

from krimp.base.arrays import Floats
from krimp.base.errors import KrimpError
from krimp.base.spelling import regex
from krimp.data.reading import first_few

DAY = 86_400
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# A point stands between hours and minutes only after a whole date, as in 5.3.2024 10.30.
_CLOCK = regex(
    r"(?:^|[T, ]+(?:at )?)(\d\d?)(?::|(?<=\d, \d\d|\d\d \d\d)\.)(\d\d)(?:[:.](\d\d)[.,\d]*)?"
    r"\s?(?:([AaPp])\.? ?[Mm]\.?)?(?: ?(?:Z|UTC|[A-Z]{2,3}T))?(?: ?[-+]\d\d?(?::?\d\d)?)?"
    r"(?=$|,? \d)"
)
_PART = rf"(\d{{4}}|\d\d?|(?:{'|'.join(_MONTHS)})[a-z]*)(?:st|nd|rd|th)?"
_DATE = regex(rf"(?i)(?:[a-z]{{3,9}},? )??{_PART}([-/. ]) ?{_PART}(?:\2|[,.] ) ?{_PART}")
_SHORT = regex(r"((?:19|20)\d\d)(?:[-/](0[1-9]|1[0-2])|(0[1-9]|1[0-2])([0-3]\d)(?:\.0)?)")


def is_time(text: str) -> bool:
    """Whether the text is a date, a time of day, or both."""
    return not text.isdigit() and (has_clock(text) or _days(text) is not None)


def has_clock(text: str) -> bool:
    return _CLOCK.search(text) is not None and (":" in text or bool(_days(_split(text)[0])))


def time_of_day(text: str) -> float:
    """The seconds since midnight, or NaN if the text is anything but a time of day."""
    day, seconds = _split(text)
    return np.nan if day or not text else seconds


def seconds_of(texts: Sequence[str], name: str) -> Floats:
    """The seconds since 1970, or NaN. Other dates must show what comes first in 01/02/2024."""
    parts = map(_split, texts)
    ways = np.array([(*(_days(day) or (np.nan, np.nan)), seconds) for day, seconds in parts]).T
    best, other = sorted(ways[:2], key=lambda days: np.isnan(days).sum())
    if np.isnan(other).sum() == np.isnan(best).sum() and (differ := abs(other - best) > 0).any():
        raise KrimpError(
            f"the dates of {first_few([name])}, such as {first_few([texts[differ.argmax()]])}, "
            "could have the day or the month first; write them as 2024-01-31"
        )
    return np.asarray(best * DAY + ways[2])


def in_full(text: str) -> str:
    """A date such as 2024-03 or 20240301 as 2024-03-01. Where none is wanted, it may be a code."""
    found = _SHORT.fullmatch(text)
    return f"{found[1]}-{found[2] or found[3]}-{found[4] or '01'}" if found else text


def _split(text: str) -> tuple[str, float]:
    """The text without its time of day, and that time in seconds."""
    if not (clock := _CLOCK.search(text)):
        return text, 0
    hour = int(clock[1]) % 12 + 12 * (clock[4] in "Pp") if clock[4] else int(clock[1])
    rest = f"{text[: clock.start()]} {text[clock.end() :].strip()}".strip()
    return rest, 3600 * hour + 60 * int(clock[2]) + int(clock[3] or 0)


@lru_cache(maxsize=1 << 14)
def _days(text: str) -> tuple[float, float] | None:
    """The days since 1970 if the day comes first, and if the month does; None for no date."""
    found = _DATE.fullmatch(text)
    if not found or (found[2] == " " and text.replace(" ", "").isdigit()):
        return None
    one, _, two, last = found.groups()
    if len(one) == 4 and one.isdigit():
        return _day(one, two, last), _day(one, two, last)
    if one.isdigit() and two.isdigit():
        return _day(last, two, one), _day(last, one, two)
    month, day = (two, one) if one.isdigit() else (one, two)
    return _day(last, month, day), _day(last, month, day)


def _day(year: str, month: str, day: str) -> float:
    try:
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
        century = 0 if len(year) > 2 else 1900 if int(year) >= 69 else 2000  # As POSIX has it.
        return (date(century + int(year), number, int(day)) - date(1970, 1, 1)).days
    except ValueError:
        return np.nan
