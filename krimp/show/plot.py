"""The top patterns of a code table, or the top differences between groups, as a bar chart."""

from matplotlib.figure import Figure

from krimp.answers.listing.names import names_of
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters
from krimp.answers.listing.variants import first_families
from krimp.base.spelling import percent, power_of_ten
from krimp.model.plaintable import PlainTable
from krimp.show.bars import COLOURS, GREY, as_shares, caption, chart, check_top
from krimp.show.summary import one_line, why_empty
from krimp.show.wording import folded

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
