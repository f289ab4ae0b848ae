"""A comparison of groups as text, as CSV and as a data frame."""

from collections import Counter
from collections.abc import Iterator
from math import isnan
from typing import TYPE_CHECKING, Any

from numpy import array_equal

from krimp.answers.comparing.differences import Comparison, Difference
from krimp.answers.listing.names import names_of
from krimp.base.spelling import counted, percent, power_of_ten, printable, spell, spell_label
from krimp.data.reading import first_few
from krimp.show.csvfile import to_csv
from krimp.show.text import BELOW, Line, labelled, tabulated

if TYPE_CHECKING:
    from pandas import DataFrame

TOP = 20
# With more groups than this, people see the one that stands out beside all the other rows.
FEW_GROUPS = 5
NOTHING = "No pattern or item differs between the groups more than chance explains."
_NAMED_GROUPS = 12
_LONGEST_PREFIX = 16


def columns(comparison: Comparison) -> list[str]:
    """Those of the CSV and of the frame."""
    shares = ["rate", "rate_without", *(f"share_{name}" for name in comparison.groups.names)]
    return ["pattern", "group", "difference", "p_value", "explained_by", *shares]


def group_names(comparison: Comparison) -> list[str]:
    """For people. Names such as 0 and 1 say nothing without their column."""
    names, column = comparison.groups.names, comparison.groups.column
    are_bare = all(len(name) <= 2 or name.lower() in ("yes", "true", "false") for name in names)
    prefix = f"{column}=" if are_bare and 0 < len(column) <= _LONGEST_PREFIX else ""
    return [printable(prefix + name) for name in names]


def strongest(comparison: Comparison, top: int | None) -> Iterator[Difference]:
    """The first `top` differences that nothing explains, each with those that it explains."""
    leaders = 0
    for difference in comparison.differences:
        leaders += difference.explained_by is None
        if top is not None and leaders > top:
            return
        yield difference


def differences_frame(comparison: Comparison) -> "DataFrame":
    from pandas import DataFrame  # Slow to import, and the command needs none.

    names, headings = comparison.groups.names, columns(comparison)
    frame = DataFrame([_values(d, names) for d in comparison.differences], columns=headings)
    frame = frame.astype(dict.fromkeys(["difference", "p_value", *headings[5:]], float))
    frame.attrs["rows"] = dict(zip(names, comparison.groups.sizes.tolist(), strict=True))
    return frame


def comparison_csv(comparison: Comparison, top: int | None) -> str:
    def cell(value: Any) -> str:
        if isinstance(value, float):
            return "" if isnan(value) else f"{value:.6g}"
        return spell_label(value) if isinstance(value, str) else spell(value or ())

    rows = (map(cell, _values(d, comparison.groups.names)) for d in strongest(comparison, top))
    return to_csv(list(map(printable, columns(comparison))), zip(*rows, strict=True))


def _values(d: Difference, names: list[str]) -> list[Any]:
    shares = [d.rate, d.rate_without, *d.shares]
    return [d.items, names[d.group], d.difference, 10**d.log_p, d.explained_by, *shares]


def comparison_text(comparison: Comparison, top: int | None, width: int | None = None) -> str:
    names, shown = group_names(comparison), list(strongest(comparison, top))
    summary = labelled(_summary(comparison), width)
    if not shown:
        return summary if comparison.differences else f"{summary}\n\n{NOTHING}"
    who = "more in" if len(names) == 2 else "stands out"
    shares = [*names, who] if len(names) <= FEW_GROUPS else [who, "there", "elsewhere"]
    # How many rows each of several files has is no finding, so they get no rates.
    rates = ["rate", "without"] if comparison.groups.column else []
    headings = [*shares, "points", "p-value", *rates]
    lines = [line._replace(cells=line.cells[: len(headings)]) for line in _lines(shown, names)]
    text = tabulated(headings, lines, names_of(comparison.table), width)
    if more := len(comparison.differences) - len(shown):
        text += f"\n... and {more:,} more"
    notes = ["points: that group's share less the other rows'. p-value: corrected for all tests."]
    if rates:
        notes.append("rate: that group's share of the rows with the pattern. without: of the rest.")
    if any(line.mark for line in lines):
        notes.append(f"{BELOW}marks a part of the pattern above, which explains its difference.")
    if len(names) > FEW_GROUPS:
        notes.append("--group NAME shows what sets one group apart; repeat it to compare some.")
    return "\n\n".join([summary, text, "\n".join(notes)])


def share_text(share: float) -> str:
    """A group in which no row answered has no share."""
    return "-" if isnan(share) else percent(share)


def _lines(shown: list[Difference], names: list[str]) -> Iterator[Line]:
    """Explained blanks are only counted, and a part in the same rows as its pattern is left out."""
    shares_of = {d.items: d.shares for d in shown}
    blanks = Counter(d.explained_by for d in shown if d.kind == "blank")
    for d in shown:
        if not d.explained_by:
            more = blanks[d.items]
            note = f"+ {counted(more, 'column')} that these rows often leave blank too"
            yield Line(_cells(d, names), d.items, notes=[note] if more else ())
        elif d.kind != "blank" and not array_equal(d.shares, shares_of[d.explained_by], True):
            yield Line(_cells(d, names), d.items, BELOW)


def _cells(difference: Difference, names: list[str]) -> list[str]:
    shares, name = list(map(share_text, difference.shares)), names[difference.group]
    against = [name, shares[difference.group], percent(difference.elsewhere)]
    figures = [f"{100 * difference.difference:+.1f}", power_of_ten(difference.log_p)]
    figures += map(percent, (difference.rate, difference.rate_without))
    return ([*shares, name] if len(names) <= FEW_GROUPS else against) + figures


def _groups(comparison: Comparison) -> str:
    groups, has_baskets = comparison.groups, comparison.table.reading.layout != "table"
    sizes = groups.sizes.tolist()
    named = sorted(range(len(sizes)), key=lambda group: -sizes[group])[:_NAMED_GROUPS]
    listed = ", ".join(
        f"{groups.names[group]} ({counted(sizes[group], 'row')}"
        + (f" of {comparison.lengths[group]:,.1f} items)" if has_baskets else ")")
        for group in (sorted(named) if len(named) == len(sizes) else named)
    )
    if more := len(sizes) - len(named):
        listed += f" and {more:,} smaller"
    return f"by {first_few([groups.column])}: {listed}" if groups.column else listed


def _kinds(counts: Counter[str]) -> str:
    patterns, items = counted(counts["pattern"], "pattern"), counted(counts["item"], "item")
    if counts["blank"]:
        return f"{patterns}, {items} and the blanks of {counted(counts['blank'], 'column')}"
    return f"{patterns} and {items}"


def _summary(comparison: Comparison) -> dict[str, str]:
    table, groups, tested, found, _ = comparison
    lines = {
        "Groups": _groups(comparison),
        "Left out": f"rows: {groups.note}" if groups.note else "",
        "Read as": table.reading.describe(),
        "Blanks": "each share is of the rows that answered" if tested["blank"] else "",
        "Tested": f"{_kinds(tested)}, of all groups together",
        "Differ": _kinds(Counter(difference.kind for difference in found)),
        "Unfinished": "" if table.finished else "the search for patterns was stopped early",
    }
    return {heading: printable(line) for heading, line in lines.items() if line}
