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

    def __init__(self, rows, order="frequent", objective="total", columns=(), listed=None):
        self.rows = [frozenset(map(str, row)) for row in rows]
        self.items = item_order(self.rows, order)
        self.rank = {item: position for position, item in enumerate(self.items)}
        self.objective = objective
        occurrences = sum(map(len, self.rows))
        self.standard = {i: -log2(self.support({i}) / occurrences) for i in self.items}
        self.listed = listed and [frozenset(map(str, itemset)) for itemset in listed]
        alone = [{item} for item in self.items if not any(item in c for c in columns)]
        self.columns = sorted(
            [*map(set, columns), *alone], key=lambda c: (-self.entropy(c), self.ranks(c))
        )

    def entropy(self, column):
        return round(total_length(Counter(row & column for row in self.rows)), 6)

    def tie(self, itemset):
        """Candidates come in this order, so as listed an element also goes behind its equals."""
        return self.listed.index(itemset) if self.listed else self.ranks(itemset)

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
        ordered = sorted(table, key=lambda e: (-len(e), -self.support(e), self.tie(e)))
        return ordered + [frozenset([item]) for item in self.items]

    def covers(self, table, rows=None):
        ordered = self.cover_order(table)
        return [cover(ordered, row) for row in (self.rows if rows is None else rows)]

    def usages(self, table, rows=None):
        return Counter(element for taken in self.covers(table, rows) for element in taken)

    def sizes(self, table, rows=None):
        """Table bits and data bits."""
        if self.objective == "evidence":
            return self.evidence_sizes(self.covers(table, rows))
        usages = self.usages(table, rows)
        code = code_lengths(usages)
        return (
            sum(code[e] + sum(self.standard[item] for item in e) for e in usages),
            sum(code[e] * usages[e] for e in usages),
        )

    def symbols(self, taken):
        """A cover as the evidence code writes it: by column, an element or None."""
        written, filled = {}, set()
        for index, column in enumerate(self.columns):
            if not column & filled:
                written[index] = next((e for e in taken if e & column), None)
                filled |= written[index] or set()
        return written

    def evidence_sizes(self, covers):
        entries = {element for taken in covers for element in taken if len(element) > 1}
        return (
            sum(log2(len(self.rows)) + sum(self.standard[i] for i in e) for e in entries),
            sum(map(total_length, self.symbol_counts(covers))),
        )

    def symbol_counts(self, covers):
        written = list(map(self.symbols, covers))
        return [Counter(w[i] for w in written if i in w) for i in range(len(self.columns))]

    def evidence_score(self, table, row):
        """A new row's length, and its cover."""
        rows, counts = len(self.rows), self.symbol_counts(self.covers(table))
        first = {min(row & c, key=self.rank.get) for c in self.columns if row & c}
        [taken] = self.covers([e for e in table if self.usages(table)[e]], [first])
        bits = len(row - first) * log2((rows + 2) * (len(self.items) + 1)) - log2(
            1 - 1 / (rows + 2)
        )
        for index, symbol in self.symbols(taken).items():
            column = self.columns[index]
            support = sum(other & column == (symbol or set()) for other in self.rows)
            prior = 0 if len(symbol or ()) > 1 else (support + 0.5) / (rows + (len(column) + 1) / 2)
            bits -= log2((counts[index][symbol] + 2 * prior) / (counts[index].total() + 2))
        return bits, taken

    def row_lengths(self, table):
        """Each of the table's own rows, with no smoothing."""
        if self.objective == "evidence":
            codes = list(map(code_lengths, self.symbol_counts(self.covers(table))))
            written = map(self.symbols, self.covers(table))
            return [sum(codes[i][symbol] for i, symbol in w.items()) for w in written]
        code = code_lengths(self.usages(table))
        return [sum(code[e] for e in taken) for taken in self.covers(table)]

    def size(self, table):
        table_bits, data_bits = self.sizes(table)
        return data_bits + (0 if self.objective == "data" else table_bits)

    def naive(self, candidates, prune):
        table = set()
        for candidate in sorted(
            {frozenset(c) for c in candidates if len(c) > 1},
            key=lambda c: (-self.support(c), -len(c), self.tie(c)),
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
        lengths = zip(self.row_lengths([]), self.row_lengths(table), strict=True)
        return [index for index, (plain, bits) in enumerate(lengths) if plain < bits - MARGIN]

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


def total_length(usages):
    return sum(usages[symbol] * bits for symbol, bits in code_lengths(usages).items())
