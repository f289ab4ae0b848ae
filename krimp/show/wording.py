"""The figures and sentences that text, notebooks, pages and pictures share."""

from collections.abc import Iterable

from krimp.answers.listing.ranking import ListedPattern
from krimp.base.spelling import counted, percent, power_of_ten

HEADINGS = ("bits saved", "usage", "support", "share", "lift")
BELOW_CHANCE = "A lift below 1 means that the items meet less often than independent ones would."


def cells(entry: ListedPattern) -> tuple[str, ...]:
    """What stands under `HEADINGS`."""
    counts = (f"{count:,}" for count in (round(entry.saves), entry.usage, entry.support))
    return *counts, percent(entry.share), power_of_ten(entry.log_lift)


def legend(entries: Iterable[ListedPattern]) -> list[str]:
    line = "share: of all rows. lift: times as often as if the items were independent."
    return [line, BELOW_CHANCE] if any(entry.log_lift < 0 for entry in entries) else [line]


def folded(variants: list[ListedPattern]) -> str:
    uses = sum(variant.usage for variant in variants)
    return f"{counted(len(variants), 'variant')}, used {counted(uses, 'time')}"
