"""The strongest differences between groups as a bar chart."""

from matplotlib.figure import Figure
from numpy import nan_to_num

from krimp.answers.comparing.differences import Comparison
from krimp.answers.listing.names import names_of
from krimp.base.spelling import counted, percent
from krimp.data.reading import first_few
from krimp.show.bars import COLOURS, as_shares, caption, chart, check_top
from krimp.show.comparison import FEW_GROUPS, NOTHING, group_names, share_text
from krimp.show.plot import TOP


def plot_comparison(comparison: Comparison, *, top: int = TOP) -> Figure:
    """Each group's share of the strongest differences that no longer pattern explains."""
    check_top(top)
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
