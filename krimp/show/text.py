"""Patterns and rules as plain text."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap
from typing import NamedTuple

from krimp.answers.listing.contents import Findings, contents
from krimp.answers.listing.names import Names
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.answers.listing.variants import Family
from krimp.base.spelling import counted
from krimp.show import wording
from krimp.show.summary import summary

TOP = 10
BELOW = "~ "
_INDENT = 4


class Line(NamedTuple):
    """An itemset with its figures or, if it has an outcome, a rule."""

    cells: Sequence[str]
    items: Sequence[str]
    mark: str = ""
    notes: Sequence[str] = ()
    outcome: str | None = None
    remark: str = ""
    """Follows on the same line, if there is room."""


def report(
    found: Findings,
    filters: Filters = ALL_PATTERNS,
    *,
    top: int | None = TOP,
    width: int | None = None,
) -> str:
    """The summary and the `top` entries of each list, or with None all, in `width` columns."""
    shown, heads = contents(found, filters, top), summary(found)
    if filters.describe():
        heads["Only"] = f"{wording.subject(found, ' and ', 's')} {filters.describe()}"
    if top == 0 and not shown.is_empty:
        heads["Left out"] = wording.left_out(shown)
    parts = [labelled(heads, width)]
    if shown.families:
        lines = [line for family in shown.families for line in _lines(family, shown.names, top)]
        notes = wording.legend(shown)
        if any(line.mark == BELOW for line in lines):
            notes.append(f"{BELOW}marks a little used variant of the pattern above.")
        parts += [tabulated(wording.HEADINGS, lines, shown.names, width) + _rest(shown.more)]
        parts += ["\n".join(notes)]
    for title, (rules, more) in wording.titled(found, shown):
        lines = [Line(wording.rule_cells(r), r.conditions, outcome=r.outcome) for r in rules]
        if lines:
            text = tabulated(wording.RULE_HEADINGS, lines, shown.names, width, "rule")
            parts.append(f"{title}\n{text}{_rest(more)}")
    if shown.together.rules or shown.apart.rules:
        parts.append("\n".join(wording.rule_legend(found, shown)))
    if shown.is_empty:
        parts.append(wording.why_empty(found, filters))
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
    headings: Sequence[str],
    lines: Sequence[Line],
    names: Names,
    width: int | None,
    subject: str = "pattern",
) -> str:
    """Figures on the left. Items stand beside them, or below them if they are sentences."""
    rows = [headings, *(line.cells or [""] * len(headings) for line in lines)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    starts = ["".join(f"{c:>{w}}  " for c, w in zip(row, widths, strict=True)) for row in rows]
    text = [starts[0].rstrip() if names.stacked else starts[0] + subject]
    for start, line in zip(starts[1:], lines, strict=True):
        start += line.mark
        indent = _INDENT + len(line.mark) if names.stacked else len(start)
        room = width and width - indent
        parts = names.lines(line.items, room, line.outcome)
        if line.remark and (names.stacked or (room and len(parts[-1] + line.remark) + 2 > room)):
            parts.append(line.remark)
        elif line.remark:
            parts[-1] += f": {line.remark}"
        parts += line.notes
        if not names.stacked:
            text.append(start + parts.pop(0))
        elif line.cells:
            text += ["", start.rstrip()]
        text += [" " * indent + part for part in parts]
    return "\n".join(text)


def _lines(family: Family, names: Names, top: int | None) -> Iterator[Line]:
    """A short listing only counts what is folded, but for the first rule if that is brief."""
    main, variants, rules = family
    spelled = rules if top is None else [] if names.stacked else rules[:1]
    counts = [counted(len(rules) - len(spelled), "rule")] if rules[len(spelled) :] else []
    if variants and top is not None:
        counts.append(wording.folded(variants))
    *lines, last = [
        Line(wording.cells(main), main.items),
        *(Line((), r.conditions, "  ", (), r.outcome, wording.against(r)) for r in spelled),
    ]
    yield from lines
    yield last._replace(notes=[f"+ {'; '.join(counts)}"]) if counts else last
    for variant in variants if top is None else ():
        yield Line(wording.cells(variant), variant.items, BELOW)


def _rest(more: int) -> str:
    return f"\n... and {more:,} more" if more else ""
