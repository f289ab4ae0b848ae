"""The top patterns of a code table, or the top differences between groups, as a bar chart."""

from typing import TYPE_CHECKING

from matplotlib.figure import Figure

from krimp.answers.listing.names import names_of
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.answers.listing.variants import first_families
from krimp.base.spelling import counted, percent, power_of_ten
from krimp.data.reading import first_few
from krimp.model.plaintable import PlainTable
from krimp.show.bars import COLOURS, GREY, as_shares, caption, chart, check_top
from krimp.show.comparison import FEW_GROUPS, NOTHING, group_names
from krimp.show.summary import one_line, why_empty
from krimp.show.wording import folded

if TYPE_CHECKING:
    from krimp.answers.comparing.differences import Comparison

TOP = 15


def plot(table: PlainTable, filters: Filters = ALL_PATTERNS, *, top: int = TOP) -> Figure:
    check_top(top)
    shown, more = first_families(table, filters, top)
    entries = [family.main for family in shown]
    captions = [
        caption(main.items, table.derived(names_of)) + (f"\n+ {folded(rest)}" if rest else "")
        for main, rest in shown
    ]
    title = f"Top {len(shown)} of {one_line(table)}" if more else one_line(table)
    if not shown:
        title += f"\n{why_empty(table, filters)}"
    elif filters.describe():
        title += f"\nOnly patterns {filters.describe()}"
    figure, (shares, savings), places = chart(title, captions, (3, 1))
    found = [entry.share for entry in entries]
    expected = [entry.expected / table.rows for entry in entries]
    bars = shares.barh(places, found, 1.3, color=COLOURS[0])
    shares.barh(places, expected, 0.5, color=COLOURS[1])
    notes = [f"{percent(entry.share)}, lift {power_of_ten(entry.log_lift)}" for entry in entries]
    shares.bar_label(bars, notes, padding=3, fontsize=8)
    as_shares(shares, ["found", "expected by chance"], max(found + expected, default=0), spare=0.35)
    savings.barh(places, [entry.saves for entry in entries], 1.3, color=GREY)
    savings.set_xlabel("bits saved")
    savings.locator_params(axis="x", nbins=2, integer=True)
    savings.xaxis.set_major_formatter("{x:,.0f}")
    return figure


def plot_comparison(comparison: "Comparison", *, top: int = TOP) -> Figure:
    """Each group's share of the strongest differences that no longer pattern explains."""
    check_top(top)
    leaders = [d for d in comparison.differences if d.explained_by is None]
    shown, names = leaders[:top], group_names(comparison)
    captions = [caption(d.items, comparison.table.derived(names_of)) for d in shown]
    if len(names) <= FEW_GROUPS:
        sizes = (counted(size, "row") for size in comparison.groups.sizes.tolist())
        legend = [f"{name} ({size})" for name, size in zip(names, sizes, strict=True)]
        series = [[d.shares[group] for d in shown] for group in range(len(names))]
        notes = [list(map(percent, shares)) for shares in series]
    else:
        legend = ["the group that stands out", "all other rows"]
        series = [[d.shares[d.group] for d in shown], [d.elsewhere for d in shown]]
        named = [f"{percent(d.shares[d.group])} in {names[d.group]}" for d in shown]
        notes = [named, list(map(percent, series[1]))]
    by = f" by {first_few([comparison.groups.column])}" if comparison.groups.column else ""
    title = f"What differs{by}" + (f": top {top} of {len(leaders):,}" if leaders[top:] else "")
    figure, (panel,), places = chart(title if shown else NOTHING, captions, (1,), len(series))
    for at, (shares, texts) in enumerate(zip(series, notes, strict=True)):
        bars = panel.barh(places + at - (len(series) - 1) / 2, shares, 0.9, color=COLOURS[at])
        panel.bar_label(bars, texts, padding=3, fontsize=8, parse_math=False, usetex=False)
    largest = max((share for shares in series for share in shares), default=0)
    as_shares(panel, legend, largest, spare=0.1 if len(names) <= FEW_GROUPS else 0.35)
    return figure
