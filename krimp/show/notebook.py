"""A code table as HTML, for notebooks."""

from html import escape

from krimp.answers.listing.names import Names, names_of
from krimp.answers.listing.ranking import ALL_PATTERNS
from krimp.answers.listing.variants import Family, first_families
from krimp.model.plaintable import PlainTable
from krimp.show.summary import summary, why_empty
from krimp.show.wording import HEADINGS, cells, folded, legend

TOP = 20
_LEFT = 'style="text-align: left"'
_RIGHT = 'style="text-align: right"'
# Notebooks typeset text between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def to_html(table: PlainTable) -> str:
    shown, more = first_families(table, ALL_PATTERNS, TOP)
    lines = [f'<div class="{_NO_MATH}">', "<table>"]
    lines += [
        f"<tr><th {_LEFT}>{heading}</th><td {_LEFT}>{_text(line)}</td></tr>"
        for heading, line in summary(table).items()
    ]
    lines.append("</table>")
    if shown:
        headings = "".join(f"<th {_RIGHT}>{heading}</th>" for heading in HEADINGS)
        lines += ["<table>", f"<thead><tr>{headings}<th {_LEFT}>pattern</th></tr></thead>"]
        rows = (_row(family, table.derived(names_of)) for family in shown)
        lines += ["<tbody>", *rows, "</tbody>", "</table>"]
    if more:
        lines.append(f"<p>... and {more:,} more in to_frame()</p>")
    notes = legend(main for main, _ in shown) if shown else [why_empty(table, ALL_PATTERNS)]
    lines.append(f"<p>{' '.join(notes)}</p>")
    return "\n".join([*lines, "</div>"])


def _row(family: Family, names: Names) -> str:
    figures = "".join(f"<td {_RIGHT}>{_text(cell)}</td>" for cell in cells(family.main))
    lines = list(map(_text, names.lines(family.main.items)))
    if family.variants:
        lines.append(f"<i>+ {folded(family.variants)}</i>")
    return f"<tr>{figures}<td {_LEFT}>{'<br>'.join(lines)}</td></tr>"


def _text(text: str) -> str:
    # JupyterLab pairs dollar signs before it looks at classes, but not across elements.
    return escape(text).replace("$", "<span>$</span>")
