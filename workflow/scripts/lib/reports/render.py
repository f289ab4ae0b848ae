"""Fill a Markdown template. Every value that it prints stays plain text."""

import re
from collections.abc import Iterable
from math import isnan
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from lib.experiment import SIZES
from lib.reports import summaries


def render(template: str, **values: object) -> str:
    """`template` is a path within the folder of the scripts."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parents[2]),
        finalize=escape,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        whole=whole, fixed=fixed, percent=percent, change=change, share=share, listed=listed
    )
    return environment.get_template(template).render(SIZES=SIZES, summaries=summaries, **values)


def escape(value: object) -> str:
    """One line in which nothing reads as markup, math, HTML or a table's border."""
    if isinstance(value, Markup):  # Marked `safe`: a macro's output, whose values are escaped.
        return value
    return re.sub(r"[\\`*_\[\]<>|$~]|&(?=#?\w+;)", r"\\\g<0>", " ".join(str(value).split()))


def whole(number: float) -> str:
    return f"{number:,.0f}"


def fixed(number: float, digits: int = 2) -> str:
    """Nothing for a figure that is missing."""
    return "" if isnan(number) else f"{number:,.{digits}f}"


def percent(number: float, digits: int = 2) -> str:
    return f"{number:z.{digits}f}%"


def share(part: float, total: float, digits: int = 1) -> str:
    """Nothing where the total is 0, as for a database that costs no bits."""
    return percent(100 * part / total, digits) if total else ""


def change(number: float) -> str:
    return f"{number:+z.2f}%"


def listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last
