"""What a listing for people holds: the first patterns, and the first rules that they do not say."""

from collections import defaultdict
from itertools import islice
from typing import NamedTuple

from krimp.answers.listing.names import Names, names_of
from krimp.answers.listing.ranking import Filters, is_telling, ranked
from krimp.answers.listing.rules import LISTS, ListedRule, code_rules, listed_rules
from krimp.answers.listing.variants import Family, families
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import RuleTable

Findings = PlainTable | RuleTable
"""Patterns with the rules of the same data, if it has any, or rules alone."""


class Contents(NamedTuple):
    names: Names
    families: list[Family]
    more: int
    """How many patterns pass the filters and are in none of these families."""
    rules: dict[str, list[ListedRule]]
    more_rules: dict[str, int]
    """By kind, the first rules that pass the filters, and how many others do."""

    @property
    def is_empty(self) -> bool:
        """Whether nothing passes the filters."""
        return not (self.families or self.more or self.more_rules)


def tables_in(found: Findings) -> tuple[PlainTable | None, RuleTable | None]:
    return (found, found.rule_table) if isinstance(found, PlainTable) else (None, found)


def contents(found: Findings, filters: Filters, top: int | None) -> Contents:
    """Each of the three lists has `top` entries at most."""
    table, rule_table = tables_in(found)
    shown: list[Family] = []
    more = 0
    if table is not None:
        entries = [entry for entry in ranked(table, filters) if is_telling(table, entry)]
        shown = list(islice(families(table, entries), len(entries[:top])))
        more = len(entries) - sum(1 + len(family.variants) for family in shown)
    lists = defaultdict[str, list[ListedRule]](list)
    if rule_table is not None:
        for rule in _fold(filtered_rules(rule_table, filters), shown):
            lists[rule.kind].append(rule)
    first = {kind: lists[kind][:top] for kind in LISTS if lists[kind]}
    more_rules = {kind: len(lists[kind]) - len(rules) for kind, rules in first.items()}
    return Contents(found.derived(names_of), shown, more, first, more_rules)


def filtered_rules(table: RuleTable, filters: Filters, *, every: bool = False) -> list[ListedRule]:
    """The listed rules that pass the filters or, if `every`, all such rules of the code."""
    rules, names = table.derived(code_rules if every else listed_rules), table.derived(names_of)
    return [r for r in rules if filters.admit((*r.conditions, r.outcome), r.counts.both, names)]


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
        if saying and rule.kind == "together":
            shown[min(saying)].rules.append(rule)
        else:
            others.append(rule)
    return others
