"""What a listing for people holds: the first patterns, and the first rules that they do not say."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np

from krimp.answers.listing.names import names_of
from krimp.answers.listing.patterns import Filters, ListedPattern, surprisals, telling_patterns
from krimp.model.plaintable import PlainTable

if TYPE_CHECKING:  # Krimp has no rules, and starts sooner without their modules.
    from krimp.answers.listing.rules import ListedRule
    from krimp.model.ruletable import RuleTable

Findings: TypeAlias = "PlainTable | RuleTable"
"""Patterns with the rules of the same data, if it has any, or rules alone."""
# A main pattern is used at least this many times as often as a variant.
DOMINANCE = 3


class Family(NamedTuple):
    main: ListedPattern
    variants: list[ListedPattern]
    rules: list["ListedRule"]
    """Those that the main pattern says already."""


class Contents(NamedTuple):
    families: list[Family]
    more: int
    """How many patterns pass the filters and are in none of these families."""
    rules: dict[str, list["ListedRule"]]
    more_rules: dict[str, int]
    """By kind, the first rules that pass the filters, and how many others do."""

    @property
    def is_empty(self) -> bool:
        """Whether nothing passes the filters."""
        return not (self.families or self.more or self.more_rules)


def tables_in(found: Findings) -> tuple[PlainTable | None, "RuleTable | None"]:
    return (found, found.rule_table) if isinstance(found, PlainTable) else (None, found)


def contents(found: Findings, filters: Filters, top: int | None) -> Contents:
    """Each of the three lists has `top` entries at most."""
    table, rule_table = tables_in(found)
    shown, more = list[Family](), 0
    if table is not None:
        entries = telling_patterns(table, filters)
        shown = list(islice(families(table, entries), len(entries[:top])))
        more = len(entries) - sum(1 + len(family.variants) for family in shown)
    lists = defaultdict[str, list["ListedRule"]](list)
    if rule_table is not None:
        for rule in _fold(filtered_rules(rule_table, filters), shown):
            lists[rule.kind].append(rule)
    first = {kind: lists[kind][:top] for kind in ("together", "apart", "singly") if lists[kind]}
    more_rules = {kind: len(lists[kind]) - len(rules) for kind, rules in first.items()}
    return Contents(shown, more, first, more_rules)


def filtered_rules(table: "RuleTable", filters: Filters, every: bool = False) -> list["ListedRule"]:
    """The listed rules that pass the filters or, if `every`, all such rules of the code."""
    from krimp.answers.listing.rules import code_rules, listed_rules

    rules, names = table.derived(code_rules if every else listed_rules), table.derived(names_of)
    return [r for r in rules if filters.admit((*r.conditions, r.outcome), r.counts.both, names)]


def families(table: PlainTable, entries: list[ListedPattern]) -> Iterator[Family]:
    """Put the little used variants of a pattern under it, so that a listing says each thing once.

    A variant ranks below its main pattern and is used far less. They share at least two items,
    which make up half of each. Items weigh by their rarity, so that those of nearly every row
    make no two patterns alike.
    """
    weight = dict(zip(table.arrays.labels, surprisals(table).tolist(), strict=True))
    halves = np.array([sum(map(weight.__getitem__, entry.items)) / 2 for entry in entries])
    usages, is_free = np.array([entry.usage for entry in entries]), np.ones(len(entries), bool)
    having = {item: np.array(own) for item, own in _having(entries).items()}
    for main, entry in enumerate(entries):
        if is_free[main]:
            met = [having[item] for item in entry.items]
            weights = np.repeat([weight[item] for item in entry.items], list(map(len, met)))
            others = np.concatenate(met)
            near = np.flatnonzero(np.bincount(others) > 1)
            near = near[is_free[near] & (usages[near] * DOMINANCE <= entry.usage)]
            shared = np.bincount(others, weights)[near]
            variants = near[shared >= np.maximum(halves[near], halves[main]) - 1e-9]
            is_free[variants] = is_free[main] = False
            yield Family(entry, [entries[index] for index in variants], [])


def _fold(rules: list["ListedRule"], shown: list[Family]) -> list["ListedRule"]:
    """Put each rule under the first pattern that says it, and return the other rules.

    A pattern says a rule if it has the rule's items, and at least half of the rows that have them.
    """
    having, others = _having([family.main for family in shown]), []
    for rule in rules:
        first, *rest = [having[item] for item in rule.items] or [[]]
        near = set(first).intersection(*rest)
        saying = [index for index in near if 2 * shown[index].main.support >= rule.counts.both]
        if saying and rule.kind == "together":
            shown[min(saying)].rules.append(rule)
        else:
            others.append(rule)
    return others


def _having(entries: list[ListedPattern]) -> defaultdict[str, list[int]]:
    """For each item, the numbers of the entries that have it."""
    having = defaultdict[str, list[int]](list)
    for number, entry in enumerate(entries):
        for item in entry.items:
            having[item].append(number)
    return having
