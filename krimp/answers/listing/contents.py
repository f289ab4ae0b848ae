"""What a listing for people holds: the first patterns, and the first rules that they do not say."""

from collections import defaultdict
from itertools import islice
from typing import Any, NamedTuple

from krimp.answers.listing.names import Names, names_of
from krimp.answers.listing.ranking import Filters, is_telling, ranked
from krimp.answers.listing.rules import (
    CODE_COLUMNS,
    RULE_COLUMNS,
    ListedRule,
    code_rules,
    listed_rules,
)
from krimp.answers.listing.variants import Family, families
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import RuleTable

Findings = PlainTable | RuleTable
"""Patterns with the rules of the same data, if it has any, or rules alone."""


class RuleList(NamedTuple):
    rules: list[ListedRule]
    more: int
    """How many further ones pass the filters."""


class Contents(NamedTuple):
    names: Names
    families: list[Family]
    more: int
    """How many patterns pass the filters and are in none of these families."""
    together: RuleList
    apart: RuleList

    @property
    def is_empty(self) -> bool:
        """Whether nothing passes the filters."""
        return not any([self.families, self.more, *self.together, *self.apart])


def parts(found: Findings) -> tuple[PlainTable | None, RuleTable | None]:
    return (found, found.rule_table) if isinstance(found, PlainTable) else (None, found)


def contents(found: Findings, filters: Filters, top: int | None) -> Contents:
    """Each of the three lists has `top` entries at most."""
    table, rule_table = parts(found)
    shown: list[Family] = []
    more = 0
    if table is not None:
        entries = [entry for entry in ranked(table, filters) if is_telling(table, entry)]
        shown = list(islice(families(table, entries), len(entries[:top])))
        more = len(entries) - sum(1 + len(family.variants) for family in shown)
    rules = [] if rule_table is None else filtered_rules(rule_table, filters)
    together = _fold([rule for rule in rules if rule.lift > 1], shown)
    apart = [rule for rule in rules if rule.lift < 1]
    return Contents(found.derived(names_of), shown, more, _first(together, top), _first(apart, top))


def filtered_rules(table: RuleTable, filters: Filters) -> list[ListedRule]:
    return [rule for rule in table.derived(listed_rules) if _admits(filters, rule, table)]


def rule_export(
    table: RuleTable, filters: Filters, top: int | None, *, every: bool
) -> tuple[dict[str, type], list[tuple[Any, ...]]]:
    """The columns and the lines of the listed rules or, if `every`, of all rules of the code."""
    if every:
        lines = [line for line in code_rules(table) if _admits(filters, line[0], table)][:top]
        return RULE_COLUMNS | CODE_COLUMNS, [(*rule.exported, *rest) for rule, *rest in lines]
    *_, together, apart = contents(table, filters, top)
    return RULE_COLUMNS, [rule.exported for rule in together.rules + apart.rules]


def _admits(filters: Filters, rule: ListedRule, table: RuleTable) -> bool:
    items = *rule.conditions, rule.outcome
    return not any(filters) or filters.admit(items, rule.counts.both, table.derived(names_of))


def _first(rules: list[ListedRule], top: int | None) -> RuleList:
    return RuleList(rules[:top], len(rules) - len(rules[:top]))


def _fold(rules: list[ListedRule], shown: list[Family]) -> list[ListedRule]:
    """Put each rule under the first pattern that says it, and return the other rules.

    A pattern says a rule if it has the rule's items, and at least half of the rows that have them.
    """
    having = defaultdict[str, set[int]](set)
    for index, family in enumerate(shown):
        for item in family.main.items:
            having[item].add(index)
    others = []
    for rule in rules:
        near = set.intersection(*map(having.__getitem__, rule.items)) if rule.items else set()
        saying = [index for index in near if 2 * shown[index].main.support >= rule.counts.both]
        if saying:
            shown[min(saying)].rules.append(rule)
        else:
            others.append(rule)
    return others
