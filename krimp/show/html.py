"""A code table as HTML, for notebooks."""

from html import escape

from krimp.plaintable import PlainTable
from krimp.show.ranking import Entry, ranked, rarest_first
from krimp.show.spelling import spell
from krimp.show.summary import summary
from krimp.show.text import HEADINGS, numbers, why_empty

TOP = 20
_LEFT = 'style="text-align: left"'
_RIGHT = 'style="text-align: right"'
# Notebooks typeset text between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def to_html(table: PlainTable) -> str:
    entries = ranked(table)
    shown = rarest_first(table, entries[:TOP])
    lines = [f'<div class="{_NO_MATH}">', "<table>"]
    lines += [
        f"<tr><th {_LEFT}>{heading}</th><td {_LEFT}>{_text(line)}</td></tr>"
        for heading, line in summary(table).items()
    ]
    lines.append("</table>")
    if shown:
        headings = "".join(f"<th {_RIGHT}>{heading}</th>" for heading in HEADINGS)
        lines += ["<table>", f"<thead><tr>{headings}<th {_LEFT}>pattern</th></tr></thead>"]
        lines += ["<tbody>", *map(_row, shown), "</tbody>", "</table>"]
    if len(shown) < len(entries):
        lines.append(f"<p>... and {len(entries) - len(shown):,} more in to_frame()</p>")
    if not entries and table.finished:
        lines.append(f"<p>{why_empty(table)}</p>")
    return "\n".join([*lines, "</div>"])


def _row(entry: Entry) -> str:
    cells = "".join(f"<td {_RIGHT}>{number}</td>" for number in numbers(entry))
    return f"<tr>{cells}<td {_LEFT}>{_text(spell(entry.items))}</td></tr>"


def _text(text: str) -> str:
    # JupyterLab pairs dollar signs before it looks at classes, but not across elements.
    return escape(text).replace("$", "<span>$</span>")
