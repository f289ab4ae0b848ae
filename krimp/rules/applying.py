"""The kernels that apply finished rules to rows.

They keep one row, with the weight that its rules give each symbol. When a cell changes, only the
rules that have a condition on it are looked at, and only the columns that those bear on are priced
again. Lengths are in nats here, which are natural logarithms, as the weights are.
"""

from math import exp, floor, inf, log, log1p
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Bools, Floats, Int64s
from krimp.jit.kernels import inline, kernel, routine

# Multiples of 1 / GRID add up without rounding, so a row's weights do not depend on earlier rows.
GRID = 2.0**36


class RuleArrays(NamedTuple):
    """A rule table, with the symbols of all columns numbered in one run."""

    firsts: Int64s
    """Column `c` has the symbols from `firsts[c]` up to `firsts[c + 1]`. The last is *none*."""
    slopes: Floats
    column_of: Int64s
    bases: Floats
    lengthens: Int64s
    """By symbol: 1 for an item of a column that can be empty, which the slopes count, else 0."""
    weights: Floats
    set_starts: Int64s
    """Where each rule's sets start. Its outcome comes first, and then its conditions."""
    lows: Int64s
    ends: Int64s
    """A set has the symbols from its low up to its end."""
    rule_starts: Int64s
    rules: Int64s
    """By symbol, the rules that have it in a condition."""


class RowState(NamedTuple):
    shares: Floats
    """By symbol: 1 if the row has it, else 0; in a gap, the chance that it has."""
    added: Floats
    """By rule: its weight, times the chance that its conditions hold."""
    weights: Floats
    """By symbol: what the rules add to it."""
    chances: Floats
    changes: Floats
    """By symbol: what a value that is being tried would add to it. Otherwise 0."""
    symbols: Int64s
    """By column: the row's symbol, or NONE in a gap."""
    log_lengths: Floats
    """By column: what its slope is multiplied by."""
    nats: Floats
    is_touched: Bools
    touched: Int64s
    """The columns whose weights have changed. The last entry says how many there are."""


class SymbolRows(NamedTuple):
    """Each row's items as symbols, ascending, with at most one of any column."""

    starts: Int64s
    symbols: Int64s


class OpenCells(NamedTuple):
    """The rows' gaps, and the values that each of them may take."""

    starts: Int64s
    value_starts: Int64s
    values: Int64s
    shares: Floats
    """Beside `values`: how likely each is thought to be so far."""


class Suggestions(NamedTuple):
    """A line for each row, with the likeliest first; NONE where there is no item or no reason."""

    symbols: Int64s
    chances: Floats
    reasons: Int64s


def new_row_state(code: RuleArrays) -> RowState:
    """A row that has no symbol yet."""
    symbols, columns = len(code.bases), len(code.slopes)
    return RowState(
        shares=np.zeros(symbols),
        added=np.zeros(len(code.weights)),
        weights=np.zeros(symbols),
        chances=np.zeros(symbols),
        changes=np.zeros(symbols),
        symbols=np.full(columns, NONE),
        log_lengths=np.zeros(columns),
        nats=np.zeros(columns),
        is_touched=np.zeros(columns, bool),
        touched=np.zeros(columns + 1, np.int64),
    )


@kernel
def price_each_row(
    code: RuleArrays, row: RowState, rows: SymbolRows, empty: Floats, nats: Floats
) -> None:
    """Price each row as an empty one, and then correct the columns that its items bear on.

    `empty[n, c]` becomes the cost of *none* in all columns before `c`, after `n` items.
    """
    columns, longest = len(code.slopes), len(empty) - 1
    for column in range(columns):
        _set(code, row, column, code.firsts[column + 1] - 1)
    for length in range(longest + 1):
        for column in range(columns):
            row.log_lengths[column] = log1p(length)
            empty[length, column + 1] = empty[length, column] + _price(code, row, column)
    for number in range(len(nats)):
        _untouch(row)
        own = rows.symbols[rows.starts[number] : rows.starts[number + 1]]
        length, done, total = 0, 0, 0.0
        for symbol in own:
            _set(code, row, code.column_of[symbol], symbol)
            _touch(row, code.column_of[symbol])
            end = code.column_of[symbol] + 1
            total += empty[min(length, longest), end] - empty[min(length, longest), done]
            length, done = length + code.lengthens[symbol], end
        total += empty[min(length, longest), columns] - empty[min(length, longest), done]
        for column in range(columns if length > longest else 0):
            _touch(row, column)
        for column in row.touched[: row.touched[-1]]:
            length = 0
            for symbol in own if code.slopes[column] else own[:0]:
                length += code.lengthens[symbol] if symbol < code.firsts[column] else 0
            row.log_lengths[column] = log1p(length)
            total -= empty[min(length, longest), column + 1] - empty[min(length, longest), column]
            total += _price(code, row, column)
        nats[number] = total
        for symbol in own:
            _set(code, row, code.column_of[symbol], code.firsts[code.column_of[symbol] + 1] - 1)


@kernel
def draw_rows(code: RuleArrays, row: RowState, uniform: Floats, symbols: Int64s) -> None:
    """Draw each column's symbol from its chances, by a random number from 0 to 1."""
    for number in range(len(uniform)):
        length = 0
        for column in range(len(code.slopes)):
            row.log_lengths[column] = log1p(length) if code.slopes[column] else 0.0
            _price(code, row, column)
            left, drawn = uniform[number, column], code.firsts[column + 1] - 1
            for symbol in range(code.firsts[column], code.firsts[column + 1]):
                if left >= 0 and row.chances[symbol] > 0:
                    left, drawn = left - row.chances[symbol], symbol
            _set(code, row, column, drawn)
            symbols[number, column], length = drawn, length + code.lengthens[drawn]


@kernel
def price_values(
    code: RuleArrays, row: RowState, rows: SymbolRows, gaps: OpenCells, nats: Floats
) -> None:
    """What each value of each gap adds to its row. The other gaps hold their values by shares."""
    for number in range(len(gaps.starts) - 1):
        _write(code, row, rows, number)
        for gap in range(gaps.starts[number], gaps.starts[number + 1]):
            _share(code, row, gaps, gap, 1.0)
        _measure(code, row, 0)
        for gap in range(gaps.starts[number], gaps.starts[number + 1]):
            _share(code, row, gaps, gap, 0.0)
            _settle(code, row)
            for at in range(gaps.value_starts[gap], gaps.value_starts[gap + 1]):
                nats[at] = _try(code, row, gaps.values[at]) - _weight(code, row, gaps.values[at])
            if gaps.starts[number + 1] - gaps.starts[number] > 1:
                _share(code, row, gaps, gap, 1.0)
        for gap in range(gaps.starts[number], gaps.starts[number + 1]):
            _share(code, row, gaps, gap, 0.0)


@kernel
def suggest_items(
    code: RuleArrays,
    row: RowState,
    rows: SymbolRows,
    merits: Floats,
    odds: Floats,
    best: Suggestions,
) -> None:
    """The likeliest items for each row's empty columns. `odds` is room for a number per symbol."""
    for number in range(len(best.symbols)):
        _write(code, row, rows, number)
        _price_additions(code, row, odds)
        for column in range(len(code.slopes)):
            first, none = code.firsts[column], code.firsts[column + 1] - 1
            _softmax(odds, first, none + 1)
            for symbol in range(first, none if row.symbols[column] == none else first):
                _rank(best, number, symbol, odds[symbol])
        for place, symbol in enumerate(best.symbols[number]):
            if symbol != NONE:
                best.reasons[number, place] = _reason(code, row, merits, symbol)


@inline
def _price_additions(code: RuleArrays, row: RowState, odds: Floats) -> None:
    """For each symbol of each empty column, the logarithm of the row's chance, less a constant.

    An item makes the row longer for all later columns, so these are priced at both lengths.
    """
    for longer in range(2):
        _measure(code, row, longer)
        _settle(code, row)
        later = 0.0
        for column in range(len(code.slopes) - 1, -1, -1):
            none = code.firsts[column + 1] - 1
            if row.symbols[column] == none:
                _set(code, row, column, NONE)
                without = later + _settle(code, row)
                for symbol in range(code.firsts[column], none + 1):
                    if not longer:
                        odds[symbol] = _weight(code, row, symbol)
                    if code.lengthens[symbol] == longer:
                        odds[symbol] -= without + _try(code, row, symbol)
                _set(code, row, column, none)
                _settle(code, row)
            later += row.nats[column]


@inline
def _rank(best: Suggestions, number: int, symbol: int, chance: float) -> None:
    place = best.symbols.shape[1]
    while place and chance > best.chances[number, place - 1]:
        if place < best.symbols.shape[1]:
            best.symbols[number, place] = best.symbols[number, place - 1]
            best.chances[number, place] = best.chances[number, place - 1]
        place -= 1
        best.symbols[number, place], best.chances[number, place] = symbol, chance


@inline
def _reason(code: RuleArrays, row: RowState, merits: Floats, symbol: int) -> int:
    """The rule of the greatest merit that names the item, and that the row with it bears out."""
    column, reason, most = code.column_of[symbol], NONE, 0.0
    _set(code, row, column, symbol)
    for rule in range(len(merits)):
        if row.added[rule] and merits[rule] > most and _has(code, row, code.set_starts[rule]):
            for at in range(code.set_starts[rule], code.set_starts[rule + 1]):
                if code.lows[at] <= symbol < code.ends[at]:
                    reason, most = rule, merits[rule]
    _set(code, row, column, code.firsts[column + 1] - 1)
    return reason


@routine
def _try(code: RuleArrays, row: RowState, symbol: int) -> float:
    """How much longer later columns get if a gap takes this symbol."""
    row.shares[symbol] = 1.0
    for rule in code.rules[code.rule_starts[symbol] : code.rule_starts[symbol + 1]]:
        outcome = code.set_starts[rule]
        column, weight = code.column_of[code.lows[outcome]], _added(code, row, rule)
        if weight:
            _touch(row, column)
            for other in range(code.lows[outcome], code.ends[outcome]):
                row.changes[other] += weight
    row.shares[symbol], nats = 0.0, 0.0
    for column in row.touched[: row.touched[-1]]:
        total = 0.0
        for other in range(code.firsts[column], code.firsts[column + 1]):
            total += row.chances[other] * (exp(row.changes[other]) if row.changes[other] else 1.0)
            nats -= row.shares[other] * row.changes[other]
            row.changes[other] = 0.0
        nats += log(total)
    _untouch(row)
    return nats


@inline
def _write(code: RuleArrays, row: RowState, rows: SymbolRows, number: int) -> None:
    at = rows.starts[number]
    for column in range(len(code.slopes)):
        symbol = code.firsts[column + 1] - 1
        if at < rows.starts[number + 1] and rows.symbols[at] < symbol:
            symbol, at = rows.symbols[at], at + 1
        if symbol != row.symbols[column]:
            _set(code, row, column, symbol)


@routine
def _share(code: RuleArrays, row: RowState, gaps: OpenCells, gap: int, factor: float) -> None:
    """Give a gap's values their shares times the factor. Without any share, it counts as blank."""
    column, total = code.column_of[gaps.values[gaps.value_starts[gap]]], 0.0
    _set(code, row, column, NONE)
    for at in range(gaps.value_starts[gap], gaps.value_starts[gap + 1]):
        _give(code, row, gaps.values[at], factor * gaps.shares[at])
        total += gaps.shares[at]
    if factor and not total:
        _set(code, row, column, code.firsts[column + 1] - 1)


@routine
def _set(code: RuleArrays, row: RowState, column: int, symbol: int) -> None:
    if row.symbols[column] != symbol:
        _give(code, row, row.symbols[column], 0.0)
        _give(code, row, symbol, 1.0)
        row.symbols[column] = symbol


@routine
def _give(code: RuleArrays, row: RowState, symbol: int, share: float) -> None:
    """Change a symbol's share, and with it the weights that its rules add."""
    if symbol == NONE or row.shares[symbol] == share:
        return
    row.shares[symbol] = share
    for rule in code.rules[code.rule_starts[symbol] : code.rule_starts[symbol + 1]]:
        change = _added(code, row, rule) - row.added[rule]
        if change:
            row.added[rule] += change
            outcome = code.set_starts[rule]
            _touch(row, code.column_of[code.lows[outcome]])
            for other in range(code.lows[outcome], code.ends[outcome]):
                row.weights[other] += change


@inline
def _added(code: RuleArrays, row: RowState, rule: int) -> float:
    weight: float = code.weights[rule]
    for at in range(code.set_starts[rule] + 1, code.set_starts[rule + 1]):
        weight *= _has(code, row, at)
    return floor(weight * GRID) / GRID


@inline
def _has(code: RuleArrays, row: RowState, at: int) -> float:
    """The chance that the row has a symbol of this set."""
    share: float = row.shares[code.lows[at]]
    for symbol in range(code.lows[at] + 1, code.ends[at]):
        share += row.shares[symbol]
    return share


@inline
def _measure(code: RuleArrays, row: RowState, length: int) -> None:
    """Count the items before each column, from this length on. A gap counts as an item."""
    log_length = log1p(length)
    for column in range(len(code.slopes)):
        row.log_lengths[column], symbol = log_length, row.symbols[column]
        _touch(row, column)
        if code.lengthens[code.firsts[column] if symbol == NONE else symbol]:
            length += 1
            log_length = log1p(length)


@routine
def _settle(code: RuleArrays, row: RowState) -> float:
    """Price the touched columns again, and return how much longer they have become."""
    growth = 0.0
    for column in row.touched[: row.touched[-1]]:
        nats = _price(code, row, column)
        growth, row.nats[column] = growth + nats - row.nats[column], nats
    _untouch(row)
    return growth


@routine
def _price(code: RuleArrays, row: RowState, column: int) -> float:
    """Work out the chances of a column's symbols, and return the length of the row's own."""
    for symbol in range(code.firsts[column], code.firsts[column + 1]):
        row.chances[symbol] = _weight(code, row, symbol)
    log_total = _softmax(row.chances, code.firsts[column], code.firsts[column + 1])
    own = row.symbols[column]
    return 0.0 if own == NONE else log_total - _weight(code, row, own)


@inline
def _weight(code: RuleArrays, row: RowState, symbol: int) -> float:
    column = code.column_of[symbol]
    slope = code.slopes[column] if symbol + 1 < code.firsts[column + 1] else 0.0
    return float(code.bases[symbol] + row.weights[symbol] + slope * row.log_lengths[column])


@inline
def _softmax(values: Floats, first: int, end: int) -> float:
    """Turn weights into chances, and return the logarithm of what they were divided by."""
    top, total = -inf, 0.0
    for at in range(first, end):
        top = max(top, values[at])
    for at in range(first, end):
        values[at] = exp(values[at] - top) if values[at] < top else 1.0
        total += values[at]
    for at in range(first, end):
        values[at] /= total
    return top + log(total)


@inline
def _touch(row: RowState, column: int) -> None:
    if not row.is_touched[column]:
        row.is_touched[column], row.touched[row.touched[-1]] = True, column
        row.touched[-1] += 1


@inline
def _untouch(row: RowState) -> None:
    for column in row.touched[: row.touched[-1]]:
        row.is_touched[column] = False
    row.touched[-1] = 0
