"""A code table as plain text."""

from collections.abc import Mapping

from krimp.plaintable import PlainTable
from krimp.show.ranking import Entry, ranked, rarest_first
from krimp.show.spelling import spell, spell_label
from krimp.show.summary import summary

TOP = 10
HEADINGS = ("bits saved", "usage", "support")


def report(
    table: PlainTable, *, top: int | None = TOP, singletons: bool = False, width: int | None = None
) -> str:
    """The summary and the `top` patterns (None: all), wrapped to `width` columns if given."""
    entries = ranked(table, singletons=singletons)
    shown = rarest_first(table, entries[:top])
    parts = [labelled(summary(table))]
    if shown:
        parts.append(_listing(shown, width))
    if 0 < len(shown) < len(entries):
        parts[-1] += f"\n... and {len(entries) - len(shown):,} more"
    if not entries and table.finished:
        parts.append(why_empty(table))
    return "\n\n".join(parts)


def why_empty(table: PlainTable) -> str:
    if (table.settings.min_support or 1) > 2:
        return "No pattern was found at this min-support. Try a lower one, or leave it out."
    return "No pattern was found that makes this data shorter."


def labelled(lines: Mapping[str, str]) -> str:
    width = max(map(len, lines))
    return "\n".join(f"{heading:<{width}}  {line}" for heading, line in lines.items())


def numbers(entry: Entry) -> tuple[str, ...]:
    """The cells under `HEADINGS`."""
    return f"{round(entry.saves):,}", f"{entry.usage:,}", f"{entry.support:,}"


def _listing(entries: list[Entry], width: int | None) -> str:
    cells = [HEADINGS, *map(numbers, entries)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    starts = ["".join(f"{c:>{w}}  " for c, w in zip(row, widths, strict=True)) for row in cells]
    lines = [starts[0] + "pattern"]
    for start, entry in zip(starts[1:], entries, strict=True):
        parts = wrap(entry.items, width - len(start)) if width else [spell(entry.items)]
        lines.append(start + ("\n" + " " * len(start)).join(parts))
    return "\n".join(lines)


def wrap(items: tuple[str, ...], width: int) -> list[str]:
    """The itemset on lines of this width, broken between items only."""
    lines = [spell_label(items[0])]
    for label in map(spell_label, items[1:]):
        if len(lines[-1]) + len(label) + len(", ,") <= width:
            lines[-1] += f", {label}"
        else:
            lines[-1] += ","
            lines.append(label)
    return lines
