"""The rule code, slowly and by its definition. It reads the fields of a table, and no more."""

from math import exp, factorial, log, log2


def symbols_of(table, row):
    """Each column's symbol, and how many items need the escape: unseen ones, and second ones."""
    symbols = [
        next((s for s, item in enumerate(column.items) if item in row), len(column.items))
        for column in table.columns
    ]
    written = sum(s < len(c.items) for s, c in zip(symbols, table.columns, strict=True))
    return symbols, len(set(row)) - written


def holds(symbol_set, symbols):
    column, first, last = symbol_set
    return first <= symbols[column] <= last


def chances(table, number, symbols):
    """The chance of each symbol of a column, given the symbols of the earlier ones."""
    column = table.columns[number]
    length = sum(
        symbol < len(earlier.items) and sum(earlier.supports) < table.rows
        for earlier, symbol in zip(table.columns, symbols[:number], strict=False)
    )
    weights = [base + column.slope * log(1 + length) for base in column.bases[:-1]]
    weights.append(column.bases[-1])
    for rule in table.rules:
        if rule.outcome.column == number and all(holds(c, symbols) for c in rule.conditions):
            for symbol in range(rule.outcome.first, rule.outcome.last + 1):
                weights[symbol] += rule.weight
    return [exp(weight) / sum(map(exp, weights)) for weight in weights]


def symbol_bits(table, symbols):
    return -sum(log2(chances(table, at, symbols)[symbol]) for at, symbol in enumerate(symbols))


def data_bits(table, rows):
    return sum(symbol_bits(table, symbols_of(table, row)[0]) for row in rows)


def score(table, row):
    """A new row's bits. Each escape names one of the items, or says that it is a new one."""
    symbols, escapes = symbols_of(table, row)
    escape, items = 1 / (table.rows + 2), sum(len(column.items) for column in table.columns)
    return symbol_bits(table, symbols) - log2(1 - escape) + escapes * log2((items + 1) / escape)


def table_bits(table):
    sets = possible = 0
    for column in table.columns:
        symbols = len(column.items) + (sum(column.supports) < table.rows)
        own = symbols if len(column.items) > 1 else symbols - 1
        own += 2 * max(column.ordered - 2, 0)
        possible = (0 if table.target else possible) + sets * (1 if symbols == 2 else own)
        sets += own
    bits = -log2(factorial(len(table.rules)))
    for rule in table.rules:
        count = len(rule.conditions)
        bits += log2(table.rows) / 2 + log2(possible) + (count - 1) * log2(sets)
        bits -= log2(factorial(count))
    slopes = sum(column.slope > 0 for column in table.columns)
    return bits + slopes * (log2(table.rows) / 2 + log2(len(table.columns)))


def crosstab(table, rule, rows):
    named = (*rule.conditions, rule.outcome)
    asked = [
        s.column
        for s in named
        if table.columns[s.column].has_blanks and s.last < len(table.columns[s.column].items)
    ]
    every = (symbols_of(table, row)[0] for row in rows)
    answered = [s for s in every if all(s[c] < len(table.columns[c].items) for c in asked)]
    meet = [s for s in answered if all(holds(condition, s) for condition in rule.conditions)]
    outcome, both = (sum(holds(rule.outcome, s) for s in some) for some in (answered, meet))
    return len(answered), len(meet), outcome, both
