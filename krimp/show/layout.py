"""The one shape of every answer: a summary, and then lists and sentences."""

from collections.abc import Iterable, Mapping, Sequence
from math import inf
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple, Protocol

from krimp.answers.listing.names import Names
from krimp.base.errors import KrimpError
from krimp.base.spelling import printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure

BELOW = "~ "
BARS, MOST_BARS = 15, 200  # The rows of a picture: by default, and at most.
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

    def text(self, names: Names, width: int | None = None) -> list[str]:
        *lines, last = names.lines(self.items, width, self.outcome)
        if self.remark and not names.stacked and len(last + self.remark) + 2 <= (width or inf):
            return [*lines, f"{last}: {self.remark}", *self.notes]
        return [*lines, last, *filter(None, [self.remark]), *self.notes]


class Section(NamedTuple):
    """A list of patterns, rules or items."""

    headings: Sequence[str]
    subject: str
    """The heading of the last column, which holds the items."""
    lines: list[Line]
    title: str = ""
    more: str = ""
    """What follows "... and", if the list is cut short."""
    legend: Sequence[str] = ()

    def text(self, names: Names, width: int | None) -> str:
        """Figures on the left. Items stand beside them, or below them if they are sentences."""
        rows = [self.headings, *(line.cells or [""] * len(self.headings) for line in self.lines)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        starts = ["".join(f"{c:>{w}}  " for c, w in zip(row, widths, strict=True)) for row in rows]
        text = [self.title, starts[0].rstrip() if names.stacked else starts[0] + self.subject]
        for start, line in zip(starts[1:], self.lines, strict=True):
            start += line.mark
            indent = _INDENT + len(line.mark) if names.stacked else len(start)
            parts = line.text(names, width and width - indent)
            if not names.stacked:
                text.append(start + parts.pop(0))
            elif line.cells:
                text += ["", start.rstrip()]
            text += [" " * indent + part for part in parts]
        text += [f"... and {self.more}"] if self.more else []
        return "\n".join([*text, "", *self.legend]).strip("\n")


class Answer(Protocol):
    """What was found for one question, in each form that a user can ask for."""

    names: Names

    def summary(self) -> Mapping[str, str]:
        """Each line by its heading. Empty ones are left out."""

    def body(self) -> Iterable[Section | str]:
        """The lists and sentences below the summary."""

    def csv(self) -> str: ...

    def picture(self) -> "Figure": ...

    def text(self, width: int | None = None) -> str:
        body = (p if isinstance(p, str) else p.text(self.names, width) for p in self.body())
        return "\n\n".join([labelled(self.summary(), width), *body])


def check_bars(rows: int) -> None:
    if not 1 <= rows <= MOST_BARS:
        raise KrimpError(f"a plot holds 1 to {MOST_BARS} patterns, not {rows}")


def so_many_more(count: int) -> str:
    return f"{count:,} more" if count else ""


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
