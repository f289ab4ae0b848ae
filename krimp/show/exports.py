"""Findings for other programs: CSV, frames, and the `.ct` format of Krimp's authors."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from krimp.answers.listing.contents import contents, filtered_rules
from krimp.answers.listing.patterns import Filters, ranked
from krimp.base.spelling import csv_cell, printable, spell, spell_label
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import RuleTable

if TYPE_CHECKING:
    from pandas import DataFrame


class Export(NamedTuple):
    """A list of findings with all their figures, for a CSV file, a frame or a workbook."""

    columns: Mapping[str, Any]
    """Each one's type, which pandas could not tell if there were no lines."""
    lines: Sequence[Sequence[Any]]
    """An itemset is a tuple, and a missing value is None."""
    in_bits: Collection[str] = ()
    """Three decimals suit these columns, but not shares and lifts, which can be of any size."""

    def frame(self) -> "DataFrame":
        from pandas import DataFrame  # Slow to import, and the commands need none.

        return DataFrame(self.lines, columns=list(self.columns)).astype(self.columns)

    def csv(self) -> str:
        styles = [".3f" if name in self.in_bits else ".6g" for name in self.columns]
        rows = [map(printable, self.columns), *(map(_cell, line, styles) for line in self.lines)]
        return "".join(",".join(map(csv_cell, row)) + "\n" for row in rows)


def patterns_export(table: PlainTable, filters: Filters, top: int | None = None) -> Export:
    # The items go by `pattern`, since `items` is a method of a frame.
    types = {"pattern": object} | dict.fromkeys(["length", "usage", "support"], int)
    types |= dict.fromkeys(["bits", "saves", "share", "expected", "lift"], float)
    lines = [
        (e.items, len(e.items), e.usage, e.support, e.bits, e.saves, e.share, e.expected, e.lift)
        for e in ranked(table, filters)[:top]
    ]
    return Export(types, lines, ("bits", "saves"))


def rules_export(table: RuleTable, filters: Filters, top: int | None, *, every: bool) -> Export:
    """The listed rules or, if `every`, the rules of the code. Only those have a weight."""
    types: dict[str, type] = {"conditions": object, "outcome": object, "rows": int}
    types |= {"share": float, "otherwise": float, "lift": float, "support": int, "answered": int}
    types |= {"p_value": float, "saves": float, "kind": object}
    if every:
        types["weight"] = float
        rules = filtered_rules(table, filters, every=True)[:top]
    else:
        rules = [rule for kind in contents(table, filters, top).rules.values() for rule in kind]
    lines = []
    for rule in rules:
        rows, conditions, _, both = rule.counts
        figures = conditions, rule.share, rule.otherwise, rule.lift, both, rows
        about = 10**rule.log_p, rule.source.saves, rule.kind, rule.source.weight
        lines.append((rule.conditions, rule.outcome, *figures, *about)[: len(types)])
    return Export(types, lines)


def to_csv(columns: Mapping[str, Iterable[Any]]) -> str:
    """For a line per row of the data: columns of numbers, as arrays, and of printable texts.

    The `csv` module would take longer than scoring the rows does.

    >>> import numpy as np
    >>> print(to_csv({"bits": np.array([1 / 3]), "cover": ['{a, "b"}']}), end="")
    bits,cover
    0.333,"{a, ""b""}"
    """
    styles, cells = zip(*map(_formatted, columns.values()), strict=True)
    line, rows = ",".join(styles) + "\n", zip(*cells, strict=True)
    return "".join([",".join(map(csv_cell, columns)) + "\n", *map(line.__mod__, rows)])


def to_ct(table: PlainTable) -> str:
    """Items carry the numbers of the `.db` file they came from, or else their rank."""
    known = dict.fromkeys([*table.reading.numbering, *table.supports])
    number, patterns = {item: index for index, item in enumerate(known)}, []
    counts = dict.fromkeys(known, "(0,0)")
    for items, usage, support in table.elements:
        if len(items) == 1:
            counts[items[0]] = f"({usage},{support})"
        else:  # The authors' program ends these lines with two spaces.
            numbers = " ".join(map(str, sorted(number[item] for item in items)))
            patterns.append(f"{numbers} ({usage},{support})  \n")
    longest = max((len(element.items) for element in table.elements), default=1)
    head = f"ficct-1.0\n{len(patterns)} {len(number)} {longest} 0\n"
    return "".join([head, *patterns, *(f"{number[item]} {counts[item]}\n" for item in known)])


def _formatted(column: Any) -> tuple[str, Iterable[Any]]:
    if hasattr(column, "dtype"):
        return "%.3f" if column.dtype.kind == "f" else "%d", column.tolist()
    return "%s", map(csv_cell, column)


def _cell(value: object, style: str) -> str:
    if isinstance(value, float):
        return format(value, style)
    if isinstance(value, tuple):
        return spell(value)
    return spell_label(value) if isinstance(value, str) else "" if value is None else str(value)
