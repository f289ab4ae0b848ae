"""What every listing for people holds: the first families of patterns, and their figures."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from krimp.answers.listing.ranking import Filters, ListedPattern, ranked
from krimp.answers.listing.variants import Family, families
from krimp.base.spelling import counted, percent, power_of_ten
from krimp.model.plaintable import PlainTable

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


def cells(entry: ListedPattern) -> tuple[str, ...]:
    """What stands under `HEADINGS`."""
    counts = (f"{count:,}" for count in (round(entry.saves), entry.usage, entry.support))
    return *counts, percent(entry.share), power_of_ten(entry.log_lift)


def legend(entries: Iterable[ListedPattern]) -> list[str]:
    lines = ["share: of all rows. lift: times as often as if the items were independent."]
    return lines + [BELOW_CHANCE] * any(entry.log_lift < 0 for entry in entries)


def folded(variants: list[ListedPattern]) -> str:
    uses = sum(variant.usage for variant in variants)
    return f"{counted(len(variants), 'variant')}, used {counted(uses, 'time')}"
