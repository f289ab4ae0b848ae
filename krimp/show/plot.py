"""The top patterns of a code table as a bar chart."""

from dataclasses import replace
from textwrap import fill

from matplotlib.figure import Figure

from krimp.answers.listing.contents import contents
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.base.spelling import percent
from krimp.model.plaintable import PlainTable
from krimp.show.bars import COLOURS, GREY, as_shares, caption, chart, check_top
from krimp.show.summary import one_line
from krimp.show.wording import folded, times, why_empty

TOP = 15


def plot(table: PlainTable, filters: Filters = ALL_PATTERNS, *, top: int = TOP) -> Figure:
    check_top(top)
    table = replace(table, rule_table=None)  # The picture and its title are of patterns alone.
    names, shown, more, *_ = contents(table, filters, top)
    entries = [family.main for family in shown]
    captions = [
        caption(main.items, names) + (f"\n+ {folded(rest)}" if rest else "")
        for main, rest, _ in shown
    ]
    title = f"Top {len(shown)} of {one_line(table)}" if more else one_line(table)
    if not shown:
        title += f"\n{fill(why_empty(table, filters))}"
    elif filters.describe():
        title += f"\nOnly patterns {filters.describe()}"
    figure, (shares, savings), places = chart(title, captions, (3, 1))
    found = [entry.share for entry in entries]
    expected = [entry.expected / table.rows for entry in entries]
    bars = shares.barh(places, found, 1.3, color=COLOURS[0])
    shares.barh(places, expected, 0.5, color=COLOURS[1])
    notes = [f"{percent(entry.share)}, lift {times(entry.log_lift)}" for entry in entries]
    shares.bar_label(bars, notes, padding=3, fontsize=8)
    as_shares(shares, ["found", "expected by chance"], max(found + expected, default=0), spare=0.35)
    savings.barh(places, [entry.saves for entry in entries], 1.3, color=GREY)
    savings.set_xlabel("bits saved")
    savings.locator_params(axis="x", nbins=2, integer=True)
    savings.xaxis.set_major_formatter("{x:,.0f}")
    return figure
