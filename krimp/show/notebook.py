"""Patterns and rules as HTML, for notebooks."""

from collections.abc import Sequence
from html import escape

from krimp.answers.listing.contents import Findings, contents
from krimp.answers.listing.ranking import ALL_PATTERNS
from krimp.show.summary import summary
from krimp.show.text import sections
from krimp.show.wording import why_empty

TOP = 20
_LEFT = 'style="text-align: left"'
_RIGHT = 'style="text-align: right"'
# Notebooks typeset text between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def to_html(found: Findings) -> str:
    shown = contents(found, ALL_PATTERNS, TOP)
    html = [f'<div class="{_NO_MATH}">', "<table>"]
    html += [
        f"<tr><th {_LEFT}>{heading}</th><td {_LEFT}>{_text(line)}</td></tr>"
        for heading, line in summary(found).items()
    ]
    html.append("</table>")
    for headings, subject, lines, title, more, legend in sections(found, shown, TOP):
        html += ["<table>", f"<thead>{_row('th', headings, [title or subject])}</thead>", "<tbody>"]
        html += [_row("td", x.cells or [""] * len(headings), x.text(shown.names)) for x in lines]
        notes = [f"... and {more} in to_frame()."] if more else []
        html += ["</tbody>", "</table>", f"<p>{' '.join([*notes, *legend])}</p>"]
    if shown.is_empty:
        html.append(f"<p>{_text(why_empty(found, ALL_PATTERNS))}</p>")
    return "\n".join([*html, "</div>"])


def _row(tag: str, cells: Sequence[str], lines: Sequence[str]) -> str:
    figures = "".join(f"<{tag} {_RIGHT}>{_text(cell)}</{tag}>" for cell in cells)
    return f"<tr>{figures}<{tag} {_LEFT}>{'<br>'.join(map(_text, lines))}</{tag}></tr>"


def _text(text: str) -> str:
    # JupyterLab pairs dollar signs before it looks at classes, but not across elements.
    return escape(text).replace("$", "<span>$</span>")
