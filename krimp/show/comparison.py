"""A comparison of groups as text, as an export and as a picture."""

from collections import Counter
from collections.abc import Iterator
from math import isnan
from typing import TYPE_CHECKING

from numpy import array_equal, diff

from krimp.answers.comparing.differences import Comparison, Difference
from krimp.answers.listing.names import names_of
from krimp.base.spelling import counted, percent, power_of_ten, printable
from krimp.data.reading import first_few
from krimp.show.exports import Export
from krimp.show.layout import BARS, BELOW, Answer, Line, Section, so_many_more

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TOP = 20
# With more groups than this, people see the one that stands out beside all the other rows.
FEW_GROUPS = 5
NOTHING = "No pattern or item differs between the groups more than chance explains."
_NAMED_GROUPS = 12
_BARE = ("yes", "true", "false")
_LONGEST_PREFIX = 16
_POINTS = "points: that group's share less the other rows'. p-value: corrected for all tests."
_RATE = "rate: that group's share of the rows with the pattern. without: of the rest."


class ComparisonAnswer(Answer):
    def __init__(self, found: Comparison, top: int | None = None) -> None:
        self.found, self.top, self.names = found, top, found.table.derived(names_of)
        groups, column = found.groups.names, found.groups.column
        # Names such as 0 and 1 say nothing without their column.
        are_bare = all(len(name) <= 2 or name.lower() in _BARE for name in groups)
        prefix = f"{column}=" if are_bare and 0 < len(column) <= _LONGEST_PREFIX else ""
        self._groups = [printable(prefix + name) for name in groups]
        self._are_few = len(groups) <= FEW_GROUPS

    def summary(self) -> dict[str, str]:
        table, groups, families = self.found.table, self.found.groups, self.found.families
        sizes, lengths = groups.sizes.tolist(), diff(groups.item_starts) / groups.sizes
        named = sorted(range(len(sizes)), key=lambda group: -sizes[group])[:_NAMED_GROUPS]
        listed = ", ".join(
            f"{groups.names[group]} ({counted(sizes[group], 'row')}"
            + (")" if table.reading.layout == "table" else f" of {lengths[group]:,.1f} items)")
            for group in (sorted(named) if len(named) == len(sizes) else named)
        )
        if more := len(sizes) - len(named):
            listed += f" and {more:,} smaller"
        return {
            "Groups": f"by {first_few([groups.column])}: {listed}" if groups.column else listed,
            "Left out": f"rows: {groups.note}" if groups.note else "",
            "Read as": table.reading.describe(),
            "Blanks": "each share is of the rows that answered" if groups.blanks.rows else "",
            "Tested": f"{_kinds(Counter(self.found.kinds))}, of all groups together",
            "Differ": _kinds(Counter(each.kind for family in families for each in family)),
            "Unfinished": "" if table.finished else "the search for patterns was stopped early",
        }

    def body(self) -> Iterator[Section | str]:
        families, top = self.found.families, TOP if self.top is None else self.top
        lines = [line for family in families[:top] for line in self._lines(*family)]
        who = "more in" if len(self._groups) == 2 else "stands out"
        headings = [*self._groups, who] if self._are_few else [who, "there", "elsewhere"]
        headings += "points", "p-value"
        notes = [_POINTS]
        if self.found.groups.column:
            headings += "rate", "without"
            notes += [_RATE]
        if any(line.mark for line in lines):
            notes += [f"{BELOW}marks a part of the pattern above, which explains its difference."]
        if not self._are_few:
            notes += ["--group NAME shows what sets one group apart; repeat it to compare some."]
        if lines:
            more = so_many_more(sum(map(len, families[top:])))
            yield Section(headings, "pattern", lines, "", more, notes)
        elif not families:
            yield NOTHING

    def export(self) -> Export:
        groups, lines = self.found.groups.names, []
        for family in self.found.families[: self.top]:
            for d in family:
                shares = (None if isnan(s) else s for s in (d.rate, d.rate_without, *d.shares))
                about = d.items, groups[d.group], d.difference, 10**d.log_p
                lines.append((*about, None if d is family[0] else family[0].items, *shares))
        types = {"pattern": object, "group": str, "difference": float, "p_value": float}
        rates = ["rate", "rate_without", *(f"share_{name}" for name in groups)]
        return Export(types | {"explained_by": object} | dict.fromkeys(rates, float), lines)

    def csv(self) -> str:
        return self.export().csv()

    def picture(self) -> "Figure":
        """Each group's share of the strongest differences that no longer pattern explains."""
        from krimp.show.pictures import Bars, caption, chart

        groups, families, top, rows = self.found.groups, self.found.families, self.top or BARS, []
        for d, *_ in families[:top]:
            shares = d.shares if self._are_few else [d.shares[d.group], d.elsewhere]
            notes = list(map(_share_text, shares))
            notes[0] += "" if self._are_few else f" in {self._groups[d.group]}"
            rows.append(Bars(caption(d.items, self.names), shares, notes))
        legend = ["the group that stands out", "all other rows"]
        if self._are_few:
            sizes = zip(self._groups, groups.sizes.tolist(), strict=True)
            legend = [f"{name} ({counted(size, 'row')})" for name, size in sizes]
        title = "What differs" + (f" by {first_few([groups.column])}" if groups.column else "")
        title += f": top {top} of {len(families):,}" if families[top:] else ""
        return chart(title if rows else NOTHING, rows, legend)

    def _lines(self, leader: Difference, *parts: Difference) -> Iterator[Line]:
        """Explained blanks are only counted, and a part with its pattern's shares is left out."""
        if leader.kind == "blank" and parts:
            note = f"+ {counted(len(parts), 'column')} that these rows often leave blank too"
            yield Line(self._cells(leader), leader.items, notes=[note])
            return
        yield Line(self._cells(leader), leader.items)
        for part in parts:
            if not array_equal(part.shares, leader.shares, equal_nan=True):
                yield Line(self._cells(part), part.items, BELOW)

    def _cells(self, d: Difference) -> list[str]:
        shares, name = list(map(_share_text, d.shares)), self._groups[d.group]
        cells = [*shares, name] if self._are_few else [name, shares[d.group], percent(d.elsewhere)]
        # How many rows each of several files has is no finding, so they get no rates.
        rates = (d.rate, d.rate_without) if self.found.groups.column else ()
        return [*cells, f"{100 * d.difference:+.1f}", power_of_ten(d.log_p), *map(percent, rates)]


def _share_text(share: float) -> str:
    """A group in which no row answered has no share."""
    return "-" if isnan(share) else percent(share)


def _kinds(counts: Counter[str]) -> str:
    patterns, items = counted(counts["pattern"], "pattern"), counted(counts["item"], "item")
    if counts["blank"]:
        return f"{patterns}, {items} and the blanks of {counted(counts['blank'], 'column')}"
    return f"{patterns} and {items}"
