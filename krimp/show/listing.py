"""What every listing for people holds: the first families of patterns, and their figures."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from krimp.plaintable import PlainTable
from krimp.show.ranking import Entry, Filters, ranked
from krimp.show.spelling import counted, percent, power_of_ten
from krimp.show.variants import Family, families

HEADINGS = ("bits saved", "usage", "support", "share", "lift")
BELOW_CHANCE = "A lift below 1 means that the items meet less often than independent ones would."


class Listing(NamedTuple):
    families: list[Family]
    more: int
    """The entries that pass the filters and are in none of these families."""


def listing(table: PlainTable, filters: Filters, top: int | None) -> Listing:
    entries = ranked(table, filters)
    count = len(entries) if top is None else min(top, len(entries))
    shown = list(islice(families(table, entries), count))
    return Listing(shown, len(entries) - sum(1 + len(family.variants) for family in shown))


def cells(entry: Entry) -> tuple[str, ...]:
    """What stands under `HEADINGS`."""
    counts = (f"{count:,}" for count in (round(entry.saves), entry.usage, entry.support))
    return *counts, percent(entry.share), power_of_ten(entry.log_lift)


def legend(entries: Iterable[Entry]) -> list[str]:
    lines = ["share: of all rows. lift: times as often as if the items were independent."]
    return lines + [BELOW_CHANCE] * any(entry.log_lift < 0 for entry in entries)


def folded(variants: list[Entry]) -> str:
    uses = sum(variant.usage for variant in variants)
    return f"{counted(len(variants), 'variant')}, used {counted(uses, 'time')}"
