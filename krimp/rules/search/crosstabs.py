"""The counts by which people check a rule. They leave out the rows that gave no answer."""

from collections.abc import Sequence
from functools import cache, reduce

import numpy as np

from krimp.base.arrays import Bools, Int64s
from krimp.model.ruletable import Crosstab, Rule, RuleColumn, SymbolSet
from krimp.rules.search.layout import Layout


def among_answers(
    rules: Sequence[Rule], columns: Sequence[RuleColumn], layout: Layout
) -> list[Rule]:
    """The rules, whose counts are of all rows, with counts of the rows that answered instead."""
    rows = layout.rows

    def packed(flags: Bools) -> Int64s:
        return np.packbits(np.append(flags, np.zeros(-len(flags) % 64, bool))).view(np.uint64)

    @cache
    def holding(symbols: SymbolSet) -> Int64s:
        column, first, last = symbols
        if first == columns[column].none:
            return ~holding(SymbolSet(column, 0, first - 1))
        start, end = rows.holder_starts[layout.item_starts[column] + np.array([first, last + 1])]
        flags = np.zeros(len(rows.weights), bool)
        flags[rows.holders[start:end]] = True
        return packed(flags)

    @cache
    def digits() -> Int64s:
        """A bitmap of the rows for each binary digit of their weights."""
        places = range(int(rows.weights.max()).bit_length())
        return np.array([packed(rows.weights >> place & 1 > 0) for place in places])

    @cache
    def count(*sets: SymbolSet) -> int:
        bitmap = reduce(np.bitwise_and, map(holding, sets))
        ones = np.bitwise_count(digits() & bitmap).sum(axis=1).tolist()
        return sum(count << place for place, count in enumerate(ones))

    def recounted(rule: Rule) -> Rule:
        asked = [
            SymbolSet(column, 0, columns[column].none - 1)
            for column, first, _ in (*rule.conditions, rule.outcome)
            if columns[column].has_blanks
            and layout.can_be_empty[column]
            and first < columns[column].none
        ]
        if not asked:
            return rule
        counts = count(*asked), count(*asked, *rule.conditions), count(*asked, rule.outcome)
        return rule._replace(counts=Crosstab(*counts, rule.counts.both))

    return list(map(recounted, rules))
