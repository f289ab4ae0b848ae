"""Patterns and rules as one HTML file that needs no network."""

from base64 import b64encode
from collections.abc import Iterator
from hashlib import sha256
from importlib.resources import files
from itertools import product
from math import ceil, floor, hypot, log10
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from krimp.answers.listing.contents import Findings, contents, filtered_rules, tables_in
from krimp.answers.listing.ranking import Filters, ListedPattern, telling_patterns
from krimp.answers.listing.rules import listed_rules
from krimp.answers.listing.twins import twin_columns
from krimp.base.spelling import counted, legible, percent
from krimp.show import wording
from krimp.show.summary import asides, item_count, summary

# Each list starts with this many entries, so that a page of thousands opens at once.
BATCH = 20
NUMBERED = 10
MOST_DOTS = 1000

# The room that a number needs on the narrowest screen, in percent of the chart.
_WIDE, _HIGH = 10, 8
# The moves that a number may make, shortest first. A chart is mostly far wider than high.
_SHIFTS = sorted(product(range(-60, 61, 2), repeat=2), key=lambda by: hypot(3 * by[0], by[1]))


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


class Dot(NamedTuple):
    """A pattern in the chart. Places are in percent, from the left and from the top."""

    pattern: ListedPattern
    x: float
    y: float
    label: tuple[float, float] | None
    """Where its number stands, if it has one."""


def to_page(found: Findings, filters: Filters, *, top: int | None, title: str) -> str:
    shown, (table, rules) = contents(found, filters, top), tables_in(found)
    mains = [family.main for family in shown.families]
    across = Axis.around([log10(entry.share) for entry in mains[:MOST_DOTS]])
    up = Axis.around([0, *map(_height, mains[:MOST_DOTS])])
    firsts = [] if rules is None or top == 0 else filtered_rules(rules, filters)[:1]
    script = _part("page.js")
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"counted": counted, "percent": percent, "legible": legible}
    return environment.from_string(_part("page.html")).render(
        wording=wording,
        found=found,
        table=table,
        shown=shown,
        names=shown.names,
        title=legible(title),
        filters=filters,
        items=item_count(found),
        patterns=0 if table is None else telling_patterns(table),
        rules=0 if rules is None else len(rules.derived(listed_rules)),
        strongest=firsts,
        asides={} if rules is None else asides(rules),
        twins=[] if table is None else twin_columns(table),
        summary=summary(found),
        largest_share=max((entry.share for entry in mains), default=1),
        dots=list(_dots(mains[:MOST_DOTS], across, up)),
        across=across,
        up=up,
        batch=BATCH,
        style=_part("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _height(entry: ListedPattern) -> float:
    return max(-wording.LARGEST_LOG_LIFT, min(entry.log_lift, wording.LARGEST_LOG_LIFT))


def _dots(entries: list[ListedPattern], across: Axis, up: Axis) -> Iterator[Dot]:
    """A number goes to the nearest place at which it covers no earlier one."""
    labels: list[tuple[float, float]] = []
    for entry in entries:
        x, y = across.place(log10(entry.share)), round(100 - up.place(_height(entry)), 2)
        if len(labels) == NUMBERED:
            yield Dot(entry, x, y, None)
            continue
        free = (
            (round(left, 2), round(top, 2))
            for left, top in ((x + dx, y + dy) for dx, dy in _SHIFTS)
            if 0 <= left <= 100 and 0 <= top <= 100
            if all(abs(left - a) >= _WIDE or abs(top - b) >= _HIGH for a, b in labels)
        )
        labels.append(next(free))
        yield Dot(entry, x, y, labels[-1])


def _part(name: str) -> str:
    return files("krimp.show").joinpath("templates", name).read_text("utf-8")
