"""Patterns and rules as one HTML file that needs no network."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from itertools import product, zip_longest
from math import ceil, floor, hypot, log10
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from krimp.answers.listing.contents import filtered_rules
from krimp.answers.listing.patterns import telling_patterns, twin_columns
from krimp.answers.listing.rules import listed_rules
from krimp.base.spelling import counted, legible, percent
from krimp.show import report as wording
from krimp.show import summary
from krimp.show.report import LARGEST_LOG_LIFT, Report

# Each list starts with this many entries, so that a page of thousands opens at once.
BATCH = 20
NUMBERED = 10
MOST_DOTS = 1000

Place = tuple[float, float]
"""In percent of the chart, from the left and from the top."""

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


def to_page(report: Report, title: str) -> str:
    table, rules, mains = report.table, report.rules, [each.main for each in report.shown.families]
    xs = [log10(entry.share) for entry in mains[:MOST_DOTS]]
    ys = [max(-LARGEST_LOG_LIFT, min(e.log_lift, LARGEST_LOG_LIFT)) for e in mains[:MOST_DOTS]]
    across, up, script = Axis.around(xs), Axis.around([0, *ys]), _part("page.js")
    dots = [(across.place(x), round(100 - up.place(y), 2)) for x, y in zip(xs, ys, strict=True)]
    environment = Environment(
        autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"counted": counted, "percent": percent, "legible": legible}
    return environment.from_string(_part("page.html")).render(
        wording=wording,
        summary=summary,
        report=report,
        title=legible(title),
        patterns=0 if table is None else len(telling_patterns(table)),
        twins=[] if table is None else twin_columns(table),
        rules=0 if rules is None else len(rules.derived(listed_rules)),
        strongest=[] if rules is None or report.top == 0 else filtered_rules(rules, report.filters),
        asides={} if rules is None else summary.asides(rules),
        largest_share=max((entry.share for entry in mains), default=1),
        dots=list(zip_longest(mains[:MOST_DOTS], dots, _numbers(dots[:NUMBERED]))),
        across=across,
        up=up,
        batch=BATCH,
        style=_part("page.css"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _numbers(dots: list[Place]) -> list[Place]:
    """Each dot's number goes to the nearest place at which it covers no earlier one."""
    taken: list[Place] = []
    for x, y in dots:
        free = (
            (round(left, 2), round(top, 2))
            for left, top in ((x + dx, y + dy) for dx, dy in _SHIFTS)
            if 0 <= left <= 100 and 0 <= top <= 100
            if all(abs(left - a) >= _WIDE or abs(top - b) >= _HIGH for a, b in taken)
        )
        taken.append(next(free))
    return taken


def _part(name: str) -> str:
    return files("krimp.show").joinpath("templates", name).read_text("utf-8")
