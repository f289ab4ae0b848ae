"""The counts by which people check a rule. They leave out the rows that gave no answer."""

from collections.abc import Sequence
from functools import cache, reduce

import numpy as np

from krimp.base.arrays import Int64s, as_bitmap
from krimp.model.ruletable import Crosstab, Rule, RuleColumn, SymbolSet
from krimp.rules.search.layout import Layout

# A link holds among equally long rows if it is this many standard deviations strong there.
DEVIATIONS = 3


class Counter:
    """Counts the rows that are in all of some sets."""

    def __init__(self, columns: Sequence[RuleColumn], layout: Layout) -> None:
        self.columns, self._layout, weights = columns, layout, layout.rows.weights
        self.asked = {
            at for at, c in enumerate(columns) if c.has_blanks and layout.can_be_empty[at]
        }
        """The columns that some rows leave blank."""
        self._words, self._holding = len(weights) // 64 + 1, cache(self._bitmap)
        # A bitmap of the rows for each binary digit of their weights.
        places = range(int(weights.max()).bit_length() if self.asked else 0)
        self._digits = [as_bitmap(np.flatnonzero(weights >> p & 1), self._words) for p in places]

    def count(self, *sets: SymbolSet) -> int:
        bitmap = reduce(np.bitwise_and, map(self._holding, sets))
        ones = (np.bitwise_count((digit & bitmap).view(np.uint64)).sum() for digit in self._digits)
        return sum(int(count) << place for place, count in enumerate(ones))

    def among_answers(self, rule: Rule) -> Rule:
        """The rule, whose counts are of all rows, with those of the rows that answered."""
        answered = [
            SymbolSet(column, 0, self.columns[column].none - 1)
            for column, first, _ in (*rule.conditions, rule.outcome)
            if column in self.asked and first < self.columns[column].none
        ]
        if not answered:
            return rule
        counts = (self.count(*answered, *sets) for sets in ((), rule.conditions, (rule.outcome,)))
        return rule._replace(counts=Crosstab._make((*counts, rule.counts.both)))

    def is_by_length(self, rule: Rule) -> bool:
        """Whether a link between items vanishes among rows with equally many other items."""
        rows, sets = self._layout.rows, (*rule.conditions, rule.outcome)
        if rule.weight < 0 or any(self.columns[column].none > 1 for column, _, _ in sets):
            return False
        bitmaps = np.array(list(map(self._holding, sets))).view(np.uint8)
        held = np.unpackbits(bitmaps, axis=1, count=len(rows.weights), bitorder="little")
        others = np.diff(rows.starts) - held.sum(axis=0, dtype=int)
        kinds = 1, held[:-1].all(axis=0), held[-1]
        n, given, outcome = (np.bincount(others, rows.weights * kind) for kind in kinds)
        # The test of Mantel and Haenszel.
        expected = given * outcome / n.clip(1)
        variance = expected * (n - given) * (n - outcome) / (n * (n - 1)).clip(1)
        return bool(rule.counts.both - expected.sum() < DEVIATIONS * variance.sum() ** 0.5)

    def _bitmap(self, symbols: SymbolSet) -> Int64s:
        (column, first, last), rows = symbols, self._layout.rows
        if first == self.columns[column].none:
            return ~self._holding(SymbolSet(column, 0, first - 1))
        start, end = rows.holder_starts[self._layout.item_starts[column] + [first, last + 1]]
        return as_bitmap(rows.holders[start:end], self._words)
