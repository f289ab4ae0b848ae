"""A comparison of groups as text, as an export and as a picture."""

from collections import Counter
from collections.abc import Iterator
from math import isnan
from typing import TYPE_CHECKING

from numpy import array_equal, nan_to_num

from krimp.answers.comparing.differences import Comparison, Difference
from krimp.answers.listing.names import names_of
from krimp.base.spelling import counted, percent, power_of_ten, printable
from krimp.data.reading import first_few
from krimp.show.bars import BARS, COLOURS, as_shares, caption, chart
from krimp.show.exports import Export
from krimp.show.text import BELOW, Line, Section, laid_out, so_many_more

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TOP = 20
# With more groups than this, people see the one that stands out beside all the other rows.
FEW_GROUPS = 5
NOTHING = "No pattern or item differs between the groups more than chance explains."
_NAMED_GROUPS = 12
_LONGEST_PREFIX = 16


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


def comparison_export(comparison: Comparison, top: int | None = None) -> Export:
    names, lines = comparison.groups.names, []
    for d in strongest(comparison, top):
        figures = (None if isnan(share) else share for share in (d.rate, d.rate_without, *d.shares))
        lines.append((d.items, names[d.group], d.difference, 10**d.log_p, d.explained_by, *figures))
    shares = ["rate", "rate_without", *(f"share_{name}" for name in names)]
    columns = ["pattern", "group", "difference", "p_value", "explained_by", *shares]
    return Export(columns, lines, dict.fromkeys(["difference", "p_value", *shares], float))


def comparison_text(comparison: Comparison, width: int | None, top: int = TOP) -> str:
    names, shown = group_names(comparison), list(strongest(comparison, top))
    who = "more in" if len(names) == 2 else "stands out"
    shares = [*names, who] if len(names) <= FEW_GROUPS else [who, "there", "elsewhere"]
    # How many rows each of several files has is no finding, so they get no rates.
    rates = ["rate", "without"] if comparison.groups.column else []
    headings = [*shares, "points", "p-value", *rates]
    lines = [line._replace(cells=line.cells[: len(headings)]) for line in _lines(shown, names)]
    notes = ["points: that group's share less the other rows'. p-value: corrected for all tests."]
    if rates:
        notes.append("rate: that group's share of the rows with the pattern. without: of the rest.")
    if any(line.mark for line in lines):
        notes.append(f"{BELOW}marks a part of the pattern above, which explains its difference.")
    if len(names) > FEW_GROUPS:
        notes.append("--group NAME shows what sets one group apart; repeat it to compare some.")
    more = so_many_more(len(comparison.differences) - len(shown))
    listed = Section(headings, "pattern", lines, "", more, notes)
    body = listed if lines else "" if comparison.differences else NOTHING
    return laid_out(_summary(comparison), [body], names_of(comparison.table), width)


def plot_comparison(comparison: Comparison, top: int = BARS) -> "Figure":
    """Each group's share of the strongest differences that no longer pattern explains."""
    leaders = [d for d in comparison.differences if d.explained_by is None]
    shown, names = leaders[:top], group_names(comparison)
    captions = [caption(d.items, comparison.table.derived(names_of)) for d in shown]
    if len(names) <= FEW_GROUPS:
        sizes = (counted(size, "row") for size in comparison.groups.sizes.tolist())
        legend = [f"{name} ({size})" for name, size in zip(names, sizes, strict=True)]
        series = [[d.shares[group] for d in shown] for group in range(len(names))]
        notes = [list(map(share_text, shares)) for shares in series]
        series = nan_to_num(series).tolist()
    else:
        legend = ["the group that stands out", "all other rows"]
        series = [[d.shares[d.group] for d in shown], [d.elsewhere for d in shown]]
        named = [f"{percent(d.shares[d.group])} in {names[d.group]}" for d in shown]
        notes = [named, list(map(percent, series[1]))]
    by = f" by {first_few([comparison.groups.column])}" if comparison.groups.column else ""
    title = f"What differs{by}" + (f": top {top} of {len(leaders):,}" if len(leaders) > top else "")
    figure, (panel,), places = chart(title if shown else NOTHING, captions, (1,), len(series))
    for at, (shares, texts) in enumerate(zip(series, notes, strict=True)):
        bars = panel.barh(places + at - (len(series) - 1) / 2, shares, 0.9, color=COLOURS[at])
        panel.bar_label(bars, texts, padding=3, fontsize=8, parse_math=False, usetex=False)
    largest = max((share for shares in series for share in shares), default=0)
    as_shares(panel, legend, largest, spare=0.1 if len(names) <= FEW_GROUPS else 0.35)
    return figure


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
    return {
        "Groups": _groups(comparison),
        "Left out": f"rows: {groups.note}" if groups.note else "",
        "Read as": table.reading.describe(),
        "Blanks": "each share is of the rows that answered" if tested["blank"] else "",
        "Tested": f"{_kinds(tested)}, of all groups together",
        "Differ": _kinds(Counter(difference.kind for difference in found)),
        "Unfinished": "" if table.finished else "the search for patterns was stopped early",
    }
