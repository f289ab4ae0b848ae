"""An answer as HTML, for notebooks."""

from collections.abc import Sequence
from html import escape

from krimp.show.layout import Answer

# Notebooks typeset text between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def to_html(answer: Answer) -> str:
    heads = (_cell("th", [head]) + _cell("td", [line]) for head, line in answer.summary().items())
    html = [f'<div class="{_NO_MATH}">', "<table>", *map("<tr>{}</tr>".format, heads), "</table>"]
    for part in answer.body():
        if isinstance(part, str):
            html.append(f"<p>{_text(part)}</p>")
            continue
        headings, subject, lines, title, more, legend = part
        html += ["<table>", f"<thead>{_row('th', headings, [title or subject])}</thead>", "<tbody>"]
        html += [_row("td", x.cells or [""] * len(headings), x.text(answer.names)) for x in lines]
        notes = [f"... and {more} in to_frame()."] if more else []
        html += ["</tbody>", "</table>", f"<p>{' '.join([*notes, *legend])}</p>"]
    return "\n".join([*html, "</div>"])


def _row(tag: str, figures: Sequence[str], lines: Sequence[str]) -> str:
    return f"<tr>{''.join(_cell(tag, [each], 'right') for each in figures)}{_cell(tag, lines)}</tr>"


def _cell(tag: str, lines: Sequence[str], side: str = "left") -> str:
    return f'<{tag} style="text-align: {side}">{"<br>".join(map(_text, lines))}</{tag}>'


def _text(text: str) -> str:
    # JupyterLab pairs dollar signs before it looks at classes, but not across elements.
    return escape(text).replace("$", "<span>$</span>")
