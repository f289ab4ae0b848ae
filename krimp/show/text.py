"""A code table as plain text."""

from collections.abc import Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from krimp.answers.listing.names import Names, names_of
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.answers.listing.variants import first_families
from krimp.base.spelling import printable
from krimp.model.plaintable import PlainTable
from krimp.show.summary import summary, why_empty
from krimp.show.wording import HEADINGS, cells, folded, legend

TOP = 10
BELOW = "~ "
_INDENT = 4


class Line(NamedTuple):
    """An itemset with its figures."""

    cells: Sequence[str]
    items: Sequence[str]
    mark: str = ""
    note: str = ""


def report(
    table: PlainTable,
    filters: Filters = ALL_PATTERNS,
    *,
    top: int | None = TOP,
    width: int | None = None,
) -> str:
    """The summary and the `top` main patterns, or with None every pattern, in `width` columns."""
    shown, more = first_families(table, filters, top)
    lines = []
    for main, variants in shown:
        note = f"+ {folded(variants)}" if variants and top is not None else ""
        lines.append(Line(cells(main), main.items, note=note))
        lines += [Line(cells(v), v.items, BELOW) for v in variants if top is None]
    only = {"Only": printable(f"patterns {filters.describe()}")} if filters.describe() else {}
    parts = [labelled(summary(table) | only, width)]
    if lines:
        rest = f"\n... and {more:,} more" if more else ""
        notes = legend(main for main, _ in shown)
        if any(line.mark for line in lines):
            notes.append(f"{BELOW}marks a little used variant of the pattern above.")
        parts += [tabulated(HEADINGS, lines, table.derived(names_of), width) + rest]
        parts += ["\n".join(notes)]
    if not table.itemsets or not (lines or more):
        parts.append(why_empty(table, filters))
    return "\n\n".join(parts)


def labelled(lines: Mapping[str, str], width: int | None = None) -> str:
    start = max(map(len, lines)) + 2
    parts = []
    for heading, line in lines.items():
        # Options and names stay whole, so that they can be copied.
        broken = width and wrap(
            line, max(width - start, 20), break_long_words=False, break_on_hyphens=False
        )
        parts.append(heading.ljust(start) + ("\n" + " " * start).join(broken or [line]))
    return "\n".join(parts)


def tabulated(
    headings: Sequence[str], lines: Sequence[Line], names: Names, width: int | None
) -> str:
    """Figures on the left. Items stand beside them, or below them if they are sentences."""
    rows = [headings, *(line.cells for line in lines)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    starts = ["".join(f"{c:>{w}}  " for c, w in zip(row, widths, strict=True)) for row in rows]
    text = [starts[0].rstrip() if names.stacked else starts[0] + "pattern"]
    for start, line in zip(starts[1:], lines, strict=True):
        start += line.mark
        indent = _INDENT + len(line.mark) if names.stacked else len(start)
        parts = names.lines(line.items, width and width - indent)
        if line.note:
            parts.append(line.note)
        if names.stacked:
            text += ["", start.rstrip()]
        else:
            text.append(start + parts.pop(0))
        text += [" " * indent + part for part in parts]
    return "\n".join(text)
