"""The top patterns of a code table as a bar chart."""

from dataclasses import replace
from textwrap import fill

from matplotlib.figure import Figure

from krimp.answers.listing.contents import contents
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.base.spelling import percent
from krimp.model.plaintable import PlainTable
from krimp.show.bars import BARS, GREY, caption, chart, check_top, paired_bars
from krimp.show.summary import one_line
from krimp.show.wording import folded, times, why_empty


def plot(table: PlainTable, filters: Filters = ALL_PATTERNS, *, top: int = BARS) -> Figure:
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
    pairs = [(entry.share, entry.expected / table.rows) for entry in entries]
    notes = [f"{percent(entry.share)}, lift {times(entry.log_lift)}" for entry in entries]
    paired_bars(shares, places, pairs, notes, ["found", "expected by chance"])
    savings.barh(places, [entry.saves for entry in entries], 1.3, color=GREY)
    savings.set_xlabel("bits saved")
    savings.locator_params(axis="x", nbins=2, integer=True)
    savings.xaxis.set_major_formatter("{x:,.0f}")
    return figure
