"""A code table as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from math import ceil, floor, log10
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from krimp.answers.listing.names import names_of
from krimp.answers.listing.ranking import Filters, ListedPattern
from krimp.answers.listing.twins import twin_columns
from krimp.answers.listing.variants import first_families
from krimp.base.spelling import counted, percent, power_of_ten, printable
from krimp.model.plaintable import PlainTable
from krimp.show.summary import summary, why_empty
from krimp.show.wording import BELOW_CHANCE, folded

# The list grows by this many patterns at a time, so that thousands open at once.
BATCH = 50
NUMBERED = 10
MOST_DOTS = 1000


class Axis(NamedTuple):
    """A logarithmic axis between two exponents of ten."""

    low: float
    high: float

    @classmethod
    def around(cls, exponents: list[float]) -> "Axis":
        low, high = min(exponents, default=0), max(exponents, default=0)
        margin = max((high - low) / 20, (0.6 - (high - low)) / 2)
        return cls(low - margin, high + margin)

    def place(self, exponent: float) -> float:
        """In percent of its length."""
        return round(100 * (exponent - self.low) / (self.high - self.low), 2)

    @property
    def ticks(self) -> list[float]:
        """At most six round numbers."""
        span = self.high - self.low
        step = ceil(span / 5)
        factors = (1, 2, 5) if span < 1.6 else (1, 3) if span < 2.5 else (1,)
        decades = range(floor(self.low / step) * step, ceil(self.high) + 1, step)
        exponents = (decade + log10(factor) for decade in decades for factor in factors)
        return [exponent for exponent in exponents if self.low <= exponent <= self.high]


def to_page(table: PlainTable, filters: Filters, *, top: int | None, title: str) -> str:
    shown, more = first_families(table, filters, top)
    mains = [family.main for family in shown]
    dots = [(entry, log10(entry.share)) for entry in mains[:MOST_DOTS]]
    script = _part("page.js")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    helpers = (counted, folded, percent, power_of_ten, printable, _by_chance, _times)
    environment.filters |= {helper.__name__.lstrip("_"): helper for helper in helpers}
    return environment.from_string(_part("page.html")).render(
        table=table,
        title=printable(title),
        families=shown,
        more=more,
        only=printable(filters.describe()),
        why_empty=why_empty(table, filters),
        summary=summary(table),
        twins=twin_columns(table),
        names=table.derived(names_of),
        largest_share=max((entry.share for entry in mains), default=1),
        below_chance=BELOW_CHANCE if any(entry.log_lift < 0 for entry in mains) else "",
        dots=dots,
        across=Axis.around([share for _, share in dots]),
        up=Axis.around([0, *(entry.log_lift for entry, _ in dots)]),
        batch=BATCH,
        numbered=NUMBERED,
        style=_part("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _part(name: str) -> str:
    return files("krimp.show").joinpath("templates", name).read_text("utf-8")


def _by_chance(entry: ListedPattern) -> str:
    return "under 1" if entry.expected < 1 else f"{entry.expected:,.0f}"


def _times(exponent: float) -> str:
    """A lift in a form that needs no knowledge of e-notation."""
    if exponent < 6:
        return power_of_ten(exponent)
    return "10" + str(round(exponent)).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
