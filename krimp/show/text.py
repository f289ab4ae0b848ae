"""Patterns and rules as plain text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import inf
from textwrap import wrap
from typing import NamedTuple

from krimp.answers.listing.contents import Contents, Findings, contents
from krimp.answers.listing.names import Names
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.answers.listing.variants import Family
from krimp.base.spelling import counted, printable
from krimp.show import wording
from krimp.show.summary import summary

TOP = 10
BELOW = "~ "
_INDENT = 4
_RULE_LEGEND = (
    "rows: those that meet the conditions. share: how many of them have the outcome.",
    "otherwise: how many of the other rows have it. lift: the share over that of all rows.",
)


class Line(NamedTuple):
    """An itemset with its figures or, if it has an outcome, a rule."""

    cells: Sequence[str]
    items: Sequence[str]
    mark: str = ""
    notes: Sequence[str] = ()
    outcome: str | None = None
    remark: str = ""
    """Follows on the same line, if there is room."""

    def text(self, names: Names, width: int | None = None) -> list[str]:
        *lines, last = names.lines(self.items, width, self.outcome)
        if self.remark and not names.stacked and len(last + self.remark) + 2 <= (width or inf):
            return [*lines, f"{last}: {self.remark}", *self.notes]
        return [*lines, last, *filter(None, [self.remark]), *self.notes]


class Section(NamedTuple):
    """A list of patterns, rules or items, for text and for notebooks."""

    headings: Sequence[str]
    subject: str
    """The heading of the last column, which holds the items."""
    lines: list[Line]
    title: str = ""
    more: str = ""
    """What follows "... and", if the list is cut short."""
    legend: Sequence[str] = ()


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
    if top == 0:
        heads["Not shown"] = wording.not_shown(shown)
    ending = wording.why_empty(found, filters) if shown.is_empty else ""
    return laid_out(heads, [*sections(found, shown, top), ending], shown.names, width)


def laid_out(
    heads: Mapping[str, str], body: Iterable[Section | str], names: Names, width: int | None
) -> str:
    """The form of every listing: a summary, and then lists and sentences, a blank line apart."""
    blocks = [labelled(heads, width)]
    for part in body:
        if isinstance(part, str):
            blocks.append(part)
        else:
            table = [part.title, *_table(part, names, width), part.more and f"... and {part.more}"]
            blocks += ["\n".join(table).strip("\n"), "\n".join(part.legend)]
    return "\n\n".join(filter(None, blocks))


def so_many_more(count: int) -> str:
    return f"{count:,} more" if count else ""


def sections(found: Findings, shown: Contents, top: int | None) -> Iterator[Section]:
    if lines := [line for family in shown.families for line in _lines(family, shown.names, top)]:
        legend = wording.legend(shown)
        if any(line.mark == BELOW for line in lines):
            legend.append(f"{BELOW}marks a little used variant of the pattern above.")
        yield Section(wording.HEADINGS, "pattern", lines, "", so_many_more(shown.more), legend)
    kinds = [kind for kind, rules in shown.rules.items() if rules]
    for kind in kinds:
        lines = [
            Line(wording.rule_cells(r), r.conditions, outcome=r.outcome) for r in shown.rules[kind]
        ]
        legend = list(_RULE_LEGEND) if kind == kinds[-1] else []
        if legend and wording.leaves_out_blanks(found, shown):
            legend.append(wording.ANSWERED)
        title, more = wording.title(found, kind), so_many_more(shown.more_rules[kind])
        yield Section(wording.RULE_HEADINGS, "rule", lines, title, more, legend)


def labelled(lines: Mapping[str, str], width: int | None = None) -> str:
    """Each line that is not empty, beside its heading."""
    lines = {heading: printable(line) for heading, line in lines.items() if line}
    start = max(map(len, lines)) + 2
    parts = []
    for heading, line in lines.items():
        # Options and names stay whole, so that they can be copied.
        broken = width and wrap(
            line, max(width - start, 20), break_long_words=False, break_on_hyphens=False
        )
        parts.append(heading.ljust(start) + ("\n" + " " * start).join(broken or [line]))
    return "\n".join(parts)


def _table(section: Section, names: Names, width: int | None) -> list[str]:
    """Figures on the left. Items stand beside them, or below them if they are sentences."""
    headings, subject, lines, *_ = section
    rows = [headings, *(line.cells or [""] * len(headings) for line in lines)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    starts = ["".join(f"{c:>{w}}  " for c, w in zip(row, widths, strict=True)) for row in rows]
    text = [starts[0].rstrip() if names.stacked else starts[0] + subject]
    for start, line in zip(starts[1:], lines, strict=True):
        start += line.mark
        indent = _INDENT + len(line.mark) if names.stacked else len(start)
        parts = line.text(names, width and width - indent)
        if not names.stacked:
            text.append(start + parts.pop(0))
        elif line.cells:
            text += ["", start.rstrip()]
        text += [" " * indent + part for part in parts]
    return text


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
