"""The method written down as plainly as possible. It shares no code with the package."""

import hashlib
from collections import Counter
from itertools import combinations
from math import log2

MARGIN = 1e-6


def item_order(rows, order):
    supports = Counter(item for row in rows for item in row)
    if isinstance(order, int):
        return sorted(supports, key=lambda i: hashlib.sha256(f"{order}:{i}".encode()).hexdigest())
    numeric = all(i.removeprefix("-").isdigit() and str(int(i)) == i for i in supports)
    rare = sorted(supports, key=lambda i: (supports[i], int(i) if numeric else i))
    return rare if order == "rare" else rare[::-1]


class Reference:
    """A table here is a collection of frozensets of two or more labels."""

    def __init__(self, rows, order="frequent", objective="total"):
        self.rows = [frozenset(map(str, row)) for row in rows]
        self.items = item_order(self.rows, order)
        self.rank = {item: position for position, item in enumerate(self.items)}
        self.objective = objective
        occurrences = sum(map(len, self.rows))
        self.standard = {i: -log2(self.support({i}) / occurrences) for i in self.items}

    def support(self, itemset):
        return sum(itemset <= row for row in self.rows)

    def ranks(self, itemset):
        return sorted(self.rank[item] for item in itemset)

    def frequent(self, min_support):
        found = Counter(
            frozenset(subset)
            for row in self.rows
            for length in range(1, len(row) + 1)
            for subset in combinations(row, length)
        )
        return [itemset for itemset, support in found.items() if support >= min_support]

    def closed(self, min_support):
        """The closed sets are the intersections of rows."""
        found = set()
        for row in self.rows:
            found |= {row} | {row & other for other in found}
        return [itemset for itemset in found if itemset and self.support(itemset) >= min_support]

    def cover_order(self, table):
        ordered = sorted(table, key=lambda e: (-len(e), -self.support(e), self.ranks(e)))
        return ordered + [frozenset([item]) for item in self.items]

    def covers(self, table, rows=None):
        ordered = self.cover_order(table)
        return [cover(ordered, row) for row in (self.rows if rows is None else rows)]

    def usages(self, table, rows=None):
        return Counter(element for taken in self.covers(table, rows) for element in taken)

    def sizes(self, table, rows=None):
        """Table bits and data bits."""
        usages = self.usages(table, rows)
        code = code_lengths(usages)
        return (
            sum(code[e] + sum(self.standard[item] for item in e) for e in usages),
            sum(code[e] * usages[e] for e in usages),
        )

    def size(self, table):
        table_bits, data_bits = self.sizes(table)
        return data_bits + (table_bits if self.objective == "total" else 0)

    def naive(self, candidates, prune):
        table = set()
        for candidate in sorted(
            {frozenset(c) for c in candidates if len(c) > 1},
            key=lambda c: (-self.support(c), -len(c), self.ranks(c)),
        ):
            grown = table | {candidate}
            if self.size(grown) < self.size(table) - MARGIN:
                table = self.prune(grown, table) if prune else grown
        return table

    def prune(self, table, previous):
        before, after = self.usages(previous), self.usages(table)
        suspects = [e for e in self.cover_order(previous) if len(e) > 1 and after[e] < before[e]]
        while suspects:
            suspect = min(suspects, key=self.usages(table).__getitem__)
            suspects.remove(suspect)
            if self.size(table - {suspect}) <= self.size(table) + MARGIN:
                table = table - {suspect}
        return table

    def noise(self, table):
        code = code_lengths(self.usages(table))
        return [
            index
            for index, (row, taken) in enumerate(zip(self.rows, self.covers(table), strict=True))
            if sum(self.standard[i] for i in row) < sum(code[e] for e in taken) - MARGIN
        ]

    def sanitize(self, table):
        """The table that is left, and the rows that are."""
        noise = self.noise(table)
        kept = [row for index, row in enumerate(self.rows) if index not in noise]
        usages = self.usages(table, kept)
        return {element for element in table if usages[element]}, kept


def cover(ordered, row):
    taken = []
    for element in ordered:
        if element <= row:
            taken.append(element)
            row = row - element
    return taken


def code_lengths(usages):
    total = sum(usages.values())
    return {element: -log2(usage / total) for element, usage in usages.items()}
