"""The figures and sentences that text, notebooks, pages and pictures share."""

from math import inf, log10

from krimp.answers.listing.contents import Contents, Findings, contents, tables_in
from krimp.answers.listing.ranking import ALL_PATTERNS, Filters, ListedPattern
from krimp.answers.listing.rules import ListedRule, judged_rules
from krimp.base.spelling import counted, percent, power_of_ten, quoted
from krimp.model.plaintable import PlainTable

HEADINGS = ("bits saved", "usage", "support", "share", "lift")
RULE_HEADINGS = ("rows", "share", "otherwise", "lift")
BELOW_CHANCE = "A lift below 1 means that the items meet less often than independent ones would."
ANSWERED = "A rule's figures leave out the rows in which one of its columns is blank."
# Lifts beyond ten to this power, or its inverse, tell people no more than that they are.
LARGEST_LOG_LIFT = 3

_RULES_FIND_MORE = "Items may still be linked: krimp rules finds the links that patterns miss."


def cells(entry: ListedPattern) -> tuple[str, ...]:
    """What stands under `HEADINGS`."""
    counts = (f"{count:,}" for count in (round(entry.saves), entry.usage, entry.support))
    return *counts, percent(entry.share), times(entry.log_lift)


def rule_cells(rule: ListedRule) -> tuple[str, ...]:
    """What stands under `RULE_HEADINGS`."""
    lift = times(log10(rule.lift) if rule.lift else -inf)
    return f"{rule.counts.conditions:,}", percent(rule.share), percent(rule.otherwise), lift


def times(log_lift: float) -> str:
    """A lift for people.

    >>> [times(exponent) for exponent in (-inf, -5, -2, 0.4, 3, 7.5)]
    ['0', 'under 0.001', '0.010', '2.5', '1,000', 'over 1,000']
    """
    if abs(log_lift) <= LARGEST_LOG_LIFT:
        return power_of_ten(log_lift)
    return "over 1,000" if log_lift > 0 else "under 0.001" if log_lift > -inf else "0"


def against(rule: ListedRule) -> str:
    return f"{percent(rule.share)} against {percent(rule.otherwise)}"


def folded(variants: list[ListedPattern]) -> str:
    uses = sum(variant.usage for variant in variants)
    return f"{counted(len(variants), 'variant')}, used {counted(uses, 'time')}"


def title(found: Findings, kind: str) -> str:
    """Of the list of this kind of rule."""
    if isinstance(found, PlainTable) or found.target is None:
        return "What goes together" if kind == "together" else "What rarely goes together"
    return {
        "together": f"What predicts {quoted(found.target)}",
        "apart": "When it is less likely",
        "singly": "Also linked to it, though the rules account for these",
    }[kind]


def legend(shown: Contents) -> list[str]:
    lines = [
        "support: the rows that have the pattern. usage: those that are written with it.",
        "share: of all rows. lift: times as often as if the items were independent.",
    ]
    is_below = any(family.main.log_lift < 0 for family in shown.families)
    return [*lines, BELOW_CHANCE] if is_below else lines


def leaves_out_blanks(found: Findings, shown: Contents) -> bool:
    lists = *shown.rules.values(), *(family.rules for family in shown.families)
    return any(rule.counts.rows < found.rows for rules in lists for rule in rules)


def not_shown(shown: Contents) -> str:
    """What `--top` keeps from a listing; empty if nothing."""
    counts = {"pattern": shown.more, "rule": sum(shown.more_rules.values())}
    return " and ".join(counted(count, kind) for kind, count in counts.items() if count)


def subject(found: Findings, joint: str = " or ", ending: str = "") -> str:
    """What was searched for: "pattern", "rule" or both."""
    kinds = zip(("pattern", "rule"), tables_in(found), strict=True)
    return joint.join(kind + ending for kind, part in kinds if part is not None)


def is_finished(found: Findings) -> bool:
    return all(part.finished for part in tables_in(found) if part is not None)


def why_empty(found: Findings, filters: Filters) -> str:
    """What a listing says if it has no entry. Only the search for rules may speak of chance."""
    table, rules = tables_in(found)
    if filters.describe() and not contents(found, ALL_PATTERNS, 0).is_empty:
        return f"There is no {subject(found)} {filters.describe()}."
    if (rules is not None and (rules.rules or rules.singly)) or (table and table.itemsets):
        return _why_unlisted(found)
    if not is_finished(found):
        return f"No {subject(found)} was found before the search was stopped."
    if rules is None:
        assert table
        return _why_no_pattern(table)
    what = "goes together" if rules.target is None else f"goes with {quoted(rules.target)}"
    start = "Apart from length, nothing" if any(c.slope for c in rules.columns) else "Nothing"
    return f"{start} was found that {what} more than chance explains. A weak link needs many rows."


def _why_unlisted(found: Findings) -> str:
    table, rules = tables_in(found)
    sentences = [f"There is no {subject(found)} to list here."]
    if (
        rules
        and rules.target
        and rules.finished
        and all(r.blanks for r in rules.derived(judged_rules))
    ):
        sentences = [f"Nothing was found that predicts {quoted(rules.target)}, but for its blanks."]
    if table and table.itemsets:
        sentences.append("The exports have all patterns that were found.")
    if rules:
        sentences.append("The exports have all rules in the workbook, and as CSV with --all.")
    return " ".join(sentences)


def _why_no_pattern(table: PlainTable) -> str:
    if table.settings.source == "list":
        return "None of the listed itemsets was kept."
    if (table.settings.min_support or 1) > 2:
        return "No pattern was found at this min-support. Try a lower one, or leave it out."
    return f"No pattern was found that makes this data shorter. {_RULES_FIND_MORE}"
