"""Patterns and rules as HTML, for notebooks."""

from collections.abc import Iterable, Sequence
from html import escape

from krimp.answers.listing.contents import Findings, contents
from krimp.answers.listing.names import Names
from krimp.answers.listing.ranking import ALL_PATTERNS
from krimp.answers.listing.variants import Family
from krimp.base.spelling import counted
from krimp.show import wording
from krimp.show.summary import summary

TOP = 20
_LEFT = 'style="text-align: left"'
_RIGHT = 'style="text-align: right"'
# Notebooks typeset text between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def to_html(found: Findings) -> str:
    shown = contents(found, ALL_PATTERNS, TOP)
    names = shown.names
    lines = [f'<div class="{_NO_MATH}">', "<table>"]
    lines += [
        f"<tr><th {_LEFT}>{heading}</th><td {_LEFT}>{_text(line)}</td></tr>"
        for heading, line in summary(found).items()
    ]
    lines.append("</table>")
    if shown.families:
        rows = (_row(wording.cells(f.main), _pattern(f, names)) for f in shown.families)
        lines += _table(wording.HEADINGS, "pattern", rows, shown.more)
        lines.append(f"<p>{' '.join(wording.legend(shown))}</p>")
    for title, (rules, more) in wording.titled(found, shown):
        rows = (
            _row(wording.rule_cells(rule), names.lines(rule.conditions, None, rule.outcome))
            for rule in rules
        )
        lines += _table(wording.RULE_HEADINGS, title, rows, more)
    if shown.together.rules or shown.apart.rules:
        lines.append(f"<p>{' '.join(wording.rule_legend(found, shown))}</p>")
    if shown.is_empty:
        lines.append(f"<p>{_text(wording.why_empty(found, ALL_PATTERNS))}</p>")
    return "\n".join([*lines, "</div>"])


def _pattern(family: Family, names: Names) -> list[str]:
    lines = names.lines(family.main.items)
    for rule in family.rules[:1]:
        lines += [*names.lines(rule.conditions, None, rule.outcome), wording.against(rule)]
    if family.rules[1:]:
        lines.append(f"+ {counted(len(family.rules) - 1, 'rule')}")
    return [*lines, f"+ {wording.folded(family.variants)}"] if family.variants else lines


def _table(headings: Sequence[str], subject: str, rows: Iterable[str], more: int) -> list[str]:
    cells = "".join(f"<th {_RIGHT}>{heading}</th>" for heading in headings)
    head = f"<thead><tr>{cells}<th {_LEFT}>{_text(subject)}</th></tr></thead>"
    lines = ["<table>", head, "<tbody>", *rows, "</tbody>", "</table>"]
    return [*lines, f"<p>... and {more:,} more in to_frame()</p>"] if more else lines


def _row(cells: Sequence[str], lines: Sequence[str]) -> str:
    figures = "".join(f"<td {_RIGHT}>{_text(cell)}</td>" for cell in cells)
    return f"<tr>{figures}<td {_LEFT}>{'<br>'.join(map(_text, lines))}</td></tr>"


def _text(text: str) -> str:
    # JupyterLab pairs dollar signs before it looks at classes, but not across elements.
    return escape(text).replace("$", "<span>$</span>")
