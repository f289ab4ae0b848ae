"""What a search is asked to do, checked before any work starts."""

import math
import re
from dataclasses import dataclass
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, Any, Final, Literal, get_args

from krimp.base.errors import KrimpError

if TYPE_CHECKING:
    from fractions import Fraction

MinSupport = int | float | str
ItemOrder = Literal["frequent", "rare"] | int
Objective = Literal["evidence", "total", "data"]
Ties = Literal["lexicographic", "listed"]
Source = Literal["all", "closed", "list", "slim"]
# The stored name of candidates that are grown from the table, by Slim or by the default search.
GROWN: Final = "slim"

# Differences of at most this many bits are rounding, not gain.
MARGIN = 1e-6


@dataclass(frozen=True)
class Settings:
    """How a code table was found."""

    source: Source
    """Where the candidates came from."""
    min_support: int | None
    """In rows; None for growth by unions."""
    prune: bool = True
    sanitize: bool = False
    item_order: ItemOrder = "frequent"
    objective: Objective = "total"
    effort: float = 1.0
    ties: Ties = "lexicographic"


def is_integer(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def must_be(name: str, value: object, needed: str, holds: bool) -> None:
    if not holds:
        raise KrimpError(f"{name} must be {needed}, not {value!r}")


def parse_min_support(value: MinSupport) -> "int | Fraction":
    """A number of rows, or an exact share of them."""
    text = str(value).strip()
    if re.fullmatch(r"[0-9]{1,18}", text) and int(text) > 0:
        return int(text)
    from fractions import Fraction  # Slow to import.

    share = Fraction(0)
    if percent := re.fullmatch(r"([0-9]{1,18}(\.[0-9]{0,18})?|\.[0-9]{1,18}) ?%", text):
        share = Fraction(percent[1]) / 100
    elif isinstance(value, Rational) and not isinstance(value, bool):
        share = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) <= 1:
        # A float stands for any number that rounds to it, so 2 / 11 of 11 rows is 2, no more.
        # NumPy's narrow floats have fewer digits; 1 - 0.9 and the like are off by a few last ones.
        slack = Fraction(1, 2**23 if getattr(value, "itemsize", 8) < 8 else 2**48)
        share = Fraction(float(value)) * (1 - slack)
    if not 0 < share <= 1:
        is_share = re.fullmatch(r"0?\.[0-9]{0,9}[1-9]0*", text)
        hint = f"; for that share, write {float(text) * 100:.10g}%" if is_share else ""
        raise KrimpError(
            "min-support must be a number of rows (1 or more) or a share up to 100%, "
            f"such as 50 or 10%, not {value!r}{hint}"
        )
    return share


def min_support_rows(value: MinSupport, rows: int) -> int:
    """The min-support as a number of rows; a share is rounded up.

    >>> min_support_rows("28%", 25), min_support_rows(0.28, 25), min_support_rows(3, 25)
    (7, 7, 3)
    """
    parsed = parse_min_support(value)
    if not isinstance(parsed, int):
        return math.ceil(parsed * rows)
    if parsed > rows:
        raise KrimpError(f"min-support {parsed:,} is more than the {rows:,} rows of the data")
    return parsed


def parse_item_order(value: object) -> ItemOrder:
    if re.fullmatch(r"-?[0-9]{1,30}", str(value)):
        return int(str(value))
    must_be("item order", value, "frequent, rare or an integer seed", value in ("frequent", "rare"))
    return "rare" if value == "rare" else "frequent"


def check_choices(objective: object, ties: object, source: Source) -> None:
    must_be("objective", objective, "evidence, total or data", objective in get_args(Objective))
    must_be("ties", ties, "lexicographic or listed", ties in get_args(Ties))
    if ties == "listed" and source != "list":
        raise KrimpError("listed ties need a list or file of candidates")


def check_limits(effort: object = 1, max_seconds: object = None, threads: Any = None) -> None:
    is_finite = isinstance(effort, Real) and 0 <= float(effort) < math.inf
    must_be("effort", effort, "a number, 0 or more", is_finite)
    is_time = max_seconds is None or (isinstance(max_seconds, Real) and float(max_seconds) > 0)
    must_be("max-seconds", max_seconds, "a number above 0", is_time)
    is_count = threads is None or (is_integer(threads) and (threads > 0 or threads == -1))
    must_be("threads", threads, "a whole number above 0, or -1 for all", is_count)
