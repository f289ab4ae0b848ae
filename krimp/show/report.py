"""Patterns and rules for people: the figures and sentences that text, pages and pictures share."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, log10
from textwrap import fill
from typing import TYPE_CHECKING

from krimp.answers.listing.contents import Contents, Family, Findings, contents, tables_in
from krimp.answers.listing.names import names_of
from krimp.answers.listing.patterns import ALL_PATTERNS, Filters, ListedPattern
from krimp.base.spelling import counted, percent, power_of_ten, quoted
from krimp.model.plaintable import PlainTable
from krimp.show.layout import BARS, BELOW, Answer, Line, Section, check_bars, so_many_more
from krimp.show.summary import is_finished, one_line, summary

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from krimp.answers.listing.rules import ListedRule

BELOW_CHANCE = "A lift below 1 means that the items meet less often than independent ones would."
ANSWERED = "A rule's figures leave out the rows in which one of its columns is blank."
# Lifts beyond ten to this power, or its inverse, tell people no more than that they are.
LARGEST_LOG_LIFT = 3

_PATTERN_LEGEND = (
    "support: the rows that have the pattern. usage: those that are written with it.",
    "share: of all rows. lift: times as often as if the items were independent.",
)
_RULE_LEGEND = (
    "rows: those that meet the conditions. share: how many of them have the outcome.",
    "otherwise: how many of the other rows have it. lift: the share over that of all rows.",
)


@dataclass
class Report(Answer):
    found: Findings
    filters: Filters = ALL_PATTERNS
    top: int | None = None
    """How many entries each list has at most."""
    every_rule: bool = False
    """Whether a CSV file of rules has all those of the code, and not just the listed ones."""

    def __post_init__(self) -> None:
        self.table, self.rules = tables_in(self.found)
        self.names, self.only = self.found.derived(names_of), self.filters.describe()
        searched = {"pattern": self.table, "rule": self.rules}
        self.kinds = [kind for kind, part in searched.items() if part is not None]

    @cached_property
    def shown(self) -> Contents:
        return contents(self.found, self.filters, self.top)

    def summary(self) -> dict[str, str]:
        lines = summary(self.found)
        if self.only:
            lines["Only"] = f"{'s and '.join(self.kinds)}s {self.only}"
        return lines | {"Not shown": self.not_shown()} if self.top == 0 else lines

    def body(self) -> Iterator[Section | str]:
        shown = self.shown
        if lines := [line for family in shown.families for line in self._lines(family)]:
            legend = [*_PATTERN_LEGEND, BELOW_CHANCE] if self.has_low_lift() else [*_PATTERN_LEGEND]
            if any(line.mark == BELOW for line in lines):
                legend.append(f"{BELOW}marks a little used variant of the pattern above.")
            headings = "bits saved", "usage", "support", "share", "lift"
            yield Section(headings, "pattern", lines, "", so_many_more(shown.more), legend)
        lists = {kind: rules for kind, rules in shown.rules.items() if rules}
        for number, (kind, rules) in enumerate(lists.items(), 1):
            lines = [Line(rule_cells(r), r.conditions, outcome=r.outcome) for r in rules]
            legend = [*_RULE_LEGEND, ANSWERED] if self.leaves_out_blanks() else [*_RULE_LEGEND]
            about = self.title(kind), so_many_more(shown.more_rules[kind])
            section = Section(("rows", "share", "otherwise", "lift"), "rule", lines, *about)
            yield section._replace(legend=legend) if number == len(lists) else section
        if shown.is_empty:
            yield self.why_empty()

    def csv(self) -> str:
        from krimp.show.exports import patterns_export, rules_export

        if not isinstance(self.found, PlainTable):
            return rules_export(self.found, self.filters, self.top, every=self.every_rule).csv()
        return patterns_export(self.found, self.filters, self.top).csv()

    def picture(self) -> "Figure":
        """The picture and its title are of the patterns alone."""
        from krimp.show.pictures import Bars, caption, chart

        assert self.table is not None
        check_bars(top := BARS if self.top is None else self.top)
        alone, rows = Report(replace(self.table, rule_table=None), self.filters, top), []
        for main, variants, _ in alone.shown.families:
            text = caption(main.items, self.names) + (f"\n+ {folded(variants)}" if variants else "")
            note = f"{percent(main.share)}, lift {times(main.log_lift)}"
            rows.append(Bars(text, (main.share, main.expected / self.table.rows), [note]))
        title = (f"Top {len(rows)} of " if alone.shown.more else "") + one_line(alone.found)
        if not rows or self.only:
            title += f"\nOnly patterns {self.only}" if rows else f"\n{fill(alone.why_empty())}"
        saves = [family.main.saves for family in alone.shown.families]
        return chart(title, rows, ["found", "expected by chance"], saves)

    def title(self, kind: str) -> str:
        """Of the list of this kind of rule."""
        if self.rules is None or self.rules.target is None:
            return "What goes together" if kind == "together" else "What rarely goes together"
        return {
            "together": f"What predicts {quoted(self.rules.target)}",
            "apart": "When it is less likely",
            "singly": "Also linked to it, though the rules account for these",
        }[kind]

    def has_low_lift(self) -> bool:
        return any(family.main.log_lift < 0 for family in self.shown.families)

    def leaves_out_blanks(self) -> bool:
        lists = *self.shown.rules.values(), *(family.rules for family in self.shown.families)
        return any(rule.counts.rows < self.found.rows for rules in lists for rule in rules)

    def not_shown(self) -> str:
        """What `top` keeps from the lists; empty if nothing."""
        counts = {"pattern": self.shown.more, "rule": sum(self.shown.more_rules.values())}
        return " and ".join(counted(count, kind) for kind, count in counts.items() if count)

    def why_empty(self) -> str:
        """What is said in place of empty lists. Only the search for rules may speak of chance."""
        table, rules, subject = self.table, self.rules, " or ".join(self.kinds)
        if self.only and not contents(self.found, ALL_PATTERNS, 0).is_empty:
            return f"There is no {subject} {self.only}."
        if (rules is not None and (rules.rules or rules.singly)) or (table and table.itemsets):
            return " ".join(self._why_unlisted(subject))
        if not is_finished(self.found):
            return f"No {subject} was found before the search was stopped."
        if rules is not None:
            what = "goes together" if rules.target is None else f"goes with {quoted(rules.target)}"
            nothing = "Nothing was found that"
            if rules.columns.slopes.any():
                nothing = f"Apart from length, {nothing.lower()}"
            return f"{nothing} {what} more than chance explains. A weak link needs many rows."
        assert table is not None
        if table.settings.source == "list":
            return "None of the listed itemsets was kept."
        if (table.settings.min_support or 1) > 2:
            return "No pattern was found at this min-support. Try a lower one, or leave it out."
        hint = "Items may still be linked: krimp rules finds the links that patterns miss."
        return f"No pattern was found that makes this data shorter. {hint}"

    def _why_unlisted(self, subject: str) -> Iterator[str]:
        from krimp.answers.listing.rules import judged_rules

        rules = self.rules
        target = rules.target if rules and rules.finished else None
        if rules and target and all(rule.blanks for rule in rules.derived(judged_rules)):
            yield f"Nothing was found that predicts {quoted(target)}, but for its blanks."
        else:
            yield f"There is no {subject} to list here."
        if self.table and self.table.itemsets:
            yield "The exports have all patterns that were found."
        if rules:
            yield "The exports have all rules in the workbook, and as CSV with --all."

    def _lines(self, family: Family) -> list[Line]:
        """A short listing only counts what is folded, but for the first rule if that is brief."""
        (main, variants, rules), is_short = family, self.top is not None
        spelled = rules if not is_short else [] if self.names.stacked else rules[:1]
        lines = [Line(_cells(main), main.items)]
        lines += (Line((), r.conditions, "  ", (), r.outcome, against(r)) for r in spelled)
        if not is_short:
            return lines + [Line(_cells(variant), variant.items, BELOW) for variant in variants]
        counts = [counted(len(rules) - len(spelled), "rule")] if rules[len(spelled) :] else []
        if counts := counts + ([folded(variants)] if variants else []):
            lines[-1] = lines[-1]._replace(notes=[f"+ {'; '.join(counts)}"])
        return lines


def _cells(entry: ListedPattern) -> tuple[str, ...]:
    counts = (f"{count:,}" for count in (round(entry.saves), entry.usage, entry.support))
    return *counts, percent(entry.share), times(entry.log_lift)


def rule_cells(rule: "ListedRule") -> tuple[str, ...]:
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


def against(rule: "ListedRule") -> str:
    return f"{percent(rule.share)} against {percent(rule.otherwise)}"


def folded(variants: list[ListedPattern]) -> str:
    uses = sum(variant.usage for variant in variants)
    return f"{counted(len(variants), 'variant')}, used {counted(uses, 'time')}"
