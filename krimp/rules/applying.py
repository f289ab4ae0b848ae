"""The kernels that apply finished rules to rows.

They keep one row, with the weight that its rules give each symbol. When a cell changes, only the
rules that have a condition on it are looked at, and only the columns that those bear on are priced
again. Lengths are in nats here, which are natural logarithms, as the weights are.
"""

from math import exp, floor, inf, log
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import NONE, Bools, Floats, Int64s
from krimp.jit.kernels import inline, kernel, routine

# Multiples of 1 / GRID add up without rounding, so a row's weights do not depend on earlier rows.
GRID = 2.0**36
TINIEST = 5e-324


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
    """Two lists for each symbol: the rules that have it in their outcome, and in a condition."""
    log_lengths: Floats
    """What a slope is multiplied by after so many items."""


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
    lengths: Int64s
    """By column: the items before it that the slopes count."""
    priced: Int64s
    """By column: the length for which `chances` and `log_totals` hold, or NONE."""
    log_totals: Floats
    is_touched: Bools
    touched: Int64s
    touches: Int64s
    """The first `touches[0]` of `touched` are the columns whose weights have changed."""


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
        lengths=np.zeros(columns, np.int64),
        priced=np.full(columns, NONE),
        log_totals=np.zeros(columns),
        is_touched=np.zeros(columns, bool),
        touched=np.zeros(columns, np.int64),
        touches=np.zeros(1, np.int64),
    )


@kernel
def price_each_row(
    code: RuleArrays, row: RowState, rows: SymbolRows, empty: Floats, nats: Floats
) -> None:
    """Price each row as an empty one, and then correct the columns that its items bear on."""
    _price_empty_rows(code, row, empty)
    for number in range(len(nats)):
        own = rows.symbols[rows.starts[number] : rows.starts[number + 1]]
        _put(code, row, own, len(empty))
        length, done, total = 0, 0, 0.0
        for symbol in own:
            total += _if_empty(empty, length, done, code.column_of[symbol] + 1)
            length, done = length + code.lengthens[symbol], code.column_of[symbol] + 1
        total += _if_empty(empty, length, done, len(code.slopes))
        for column in row.touched[: row.touches[0]]:
            length = 0
            for symbol in own if code.slopes[column] else own[:0]:
                length += code.lengthens[symbol] if symbol < code.firsts[column] else 0
            total += _price(code, row, column, length)
            total -= _if_empty(empty, length, column, column + 1)
        nats[number] = total
        _take_out(code, row, own)


@kernel
def draw_rows(code: RuleArrays, row: RowState, uniform: Floats, symbols: Int64s) -> None:
    """Draw each column's symbol from its chances, by a random number from 0 to 1."""
    for number in range(len(uniform)):
        length = 0
        for column in range(len(code.slopes)):
            _price(code, row, column, length)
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
        _measure(code, row)
        for gap in range(gaps.starts[number], gaps.starts[number + 1]):
            _share(code, row, gaps, gap, 0.0)
            for at in range(gaps.value_starts[gap], gaps.value_starts[gap + 1]):
                nats[at] = _try(code, row, gaps.values[at], 0)
            if gaps.starts[number + 1] - gaps.starts[number] > 1:
                _share(code, row, gaps, gap, 1.0)
        for gap in range(gaps.starts[number], gaps.starts[number + 1]):
            _share(code, row, gaps, gap, 0.0)


@kernel
def suggest_items(
    code: RuleArrays,
    row: RowState,
    rows: SymbolRows,
    empty: Floats,
    merits: Floats,
    odds: Floats,
    best: Suggestions,
) -> None:
    """The likeliest items for each row's empty columns. `odds` is room for a number per symbol."""
    _price_empty_rows(code, row, empty)
    for number in range(len(best.symbols)):
        own = rows.symbols[rows.starts[number] : rows.starts[number + 1]]
        _put(code, row, own, len(empty) - 1)
        _measure(code, row)
        # An item makes the row longer for all later columns. Its odds start with what that costs.
        growth = 0.0
        for column in range(len(code.slopes) - 1, -1, -1):
            odds[code.firsts[column]] = -growth * code.lengthens[code.firsts[column]]
            if code.slopes[column]:
                growth += _growth(code, row, empty, column)
        least = -inf
        for column in range(len(code.slopes) - 1, -1, -1):  # Common items soon raise `least`.
            first, none = code.firsts[column], code.firsts[column + 1] - 1
            if row.symbols[column] == none and _may_reach(code, row, column, least - odds[first]):
                _price_additions(code, row, column, odds)
                for symbol in range(none - 1, first - 1, -1):
                    _rank(best, number, symbol, odds[symbol])
                least = log(max(best.chances[number, best.chances.shape[1] - 1], TINIEST))
        for place, symbol in enumerate(best.symbols[number]):
            if symbol != NONE:
                best.reasons[number, place] = _reason(code, row, merits, symbol)
        _take_out(code, row, own)


@inline
def _growth(code: RuleArrays, row: RowState, empty: Floats, column: int) -> float:
    """How much longer a column gets with one more item before it."""
    length, end = row.lengths[column], column + 1
    if row.is_touched[column]:
        return _price(code, row, column, length + 1) - _price(code, row, column, length)
    return _if_empty(empty, length + 1, column, end) - _if_empty(empty, length, column, end)


@inline
def _may_reach(code: RuleArrays, row: RowState, column: int, least: float) -> bool:
    """False if no item of an empty column can have these log-odds against *none*.

    A rule that starts or stops holding saves at most its weight, and only if the row agrees.
    """
    none, length, most = code.firsts[column + 1] - 1, row.lengths[column], -inf
    for symbol in range(code.firsts[column], none + 1):
        sign = -1 if symbol == none else 1
        hope = sign * _weight(code, row, column, symbol, length)
        for at in _given(code, symbol):
            rule = code.rules[at]
            lean = 2 * _has(code, row, code.set_starts[rule]) - 1
            hope += max(sign * lean * code.weights[rule], 0.0)
        most = most + hope if symbol == none else max(most, hope)
    return most >= least


@inline
def _price_additions(code: RuleArrays, row: RowState, column: int, odds: Floats) -> None:
    """Work out the chances of an empty column's symbols, given all the row's other columns."""
    first, none = code.firsts[column], code.firsts[column + 1] - 1
    for_length = odds[first]
    _set(code, row, column, NONE)
    for symbol in range(first, none + 1):
        odds[symbol] = for_length * (symbol < none) - _try(code, row, symbol, code.lengthens[first])
    _set(code, row, column, none)
    _softmax(odds, first, none + 1)


@inline
def _rank(best: Suggestions, number: int, symbol: int, chance: float) -> None:
    place = best.symbols.shape[1]
    while place and chance > 0 and chance >= best.chances[number, place - 1]:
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
    for rule in code.rules[code.rule_starts[2 * symbol] : code.rule_starts[2 * symbol + 2]]:
        if row.added[rule] and merits[rule] > most and _has(code, row, code.set_starts[rule]):
            reason, most = rule, merits[rule]
    _set(code, row, column, code.firsts[column + 1] - 1)
    return reason


@routine
def _try(code: RuleArrays, row: RowState, symbol: int, longer: int) -> float:
    """What a symbol in a gap costs, less a constant, with `longer` more items for later columns."""
    _untouch(row)
    row.shares[symbol] = 1.0
    for at in _given(code, symbol):
        outcome, weight = code.set_starts[code.rules[at]], _added(code, row, code.rules[at])
        if weight:
            _touch(row, code.column_of[code.lows[outcome]])
            for other in range(code.lows[outcome], code.ends[outcome]):
                row.changes[other] += weight
    row.shares[symbol], nats, own = 0.0, 0.0, code.column_of[symbol]
    for column in row.touched[: row.touches[0]]:
        _price(code, row, column, row.lengths[column] + longer)
        total = 0.0
        for other in range(code.firsts[column], code.firsts[column + 1]):
            total += row.chances[other] * (exp(row.changes[other]) if row.changes[other] else 1.0)
            nats -= row.shares[other] * row.changes[other]
            row.changes[other] = 0.0
        nats += log(total)
    return nats - _weight(code, row, own, symbol, row.lengths[own])


@routine
def _price_empty_rows(code: RuleArrays, row: RowState, empty: Floats) -> None:
    """`empty[n, c]` becomes the cost of *none* in all columns before `c`, after `n` items."""
    for column in range(len(code.slopes)):
        _set(code, row, column, code.firsts[column + 1] - 1)
    for length in range(len(empty)):
        for column in range(len(code.slopes)):
            empty[length, column + 1] = empty[length, column] + _price(code, row, column, length)


@inline
def _if_empty(empty: Floats, length: int, first: int, end: int) -> float:
    at = min(length, len(empty) - 1)
    return float(empty[at, end] - empty[at, first])


@inline
def _put(code: RuleArrays, row: RowState, own: Int64s, known_lengths: int) -> None:
    """Fill an empty row, and touch just those columns whose cost is no longer that of one."""
    _untouch(row)
    for symbol in own:
        _set(code, row, code.column_of[symbol], symbol)
        _touch(row, code.column_of[symbol])
    for column in range(len(code.slopes) if len(own) >= known_lengths else 0):
        _touch(row, column)


@inline
def _take_out(code: RuleArrays, row: RowState, own: Int64s) -> None:
    for symbol in own:
        _set(code, row, code.column_of[symbol], code.firsts[code.column_of[symbol] + 1] - 1)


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
    for at in _given(code, symbol):
        rule = code.rules[at]
        change = _added(code, row, rule) - row.added[rule]
        if change:
            row.added[rule] += change
            outcome = code.set_starts[rule]
            _touch(row, code.column_of[code.lows[outcome]])
            row.priced[code.column_of[code.lows[outcome]]] = NONE
            for other in range(code.lows[outcome], code.ends[outcome]):
                row.weights[other] += change


@inline
def _given(code: RuleArrays, symbol: int) -> range:
    """Where the rules are listed that have the symbol in a condition."""
    return range(code.rule_starts[2 * symbol + 1], code.rule_starts[2 * symbol + 2])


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
def _measure(code: RuleArrays, row: RowState) -> None:
    """Count the items before each column. A gap counts as an item."""
    length = 0
    for column in range(len(code.slopes)):
        row.lengths[column], symbol = length, row.symbols[column]
        length += code.lengthens[code.firsts[column] if symbol == NONE else symbol]


@routine
def _price(code: RuleArrays, row: RowState, column: int, length: int) -> float:
    """Bring the chances of a column's symbols up to date, and give the length of the row's own."""
    first, end, own = code.firsts[column], code.firsts[column + 1], row.symbols[column]
    length = length if code.slopes[column] else 0
    if row.priced[column] != length:
        for symbol in range(first, end):
            row.chances[symbol] = _weight(code, row, column, symbol, length)
        row.priced[column], row.log_totals[column] = length, _softmax(row.chances, first, end)
    return 0.0 if own == NONE else row.log_totals[column] - _weight(code, row, column, own, length)


@inline
def _weight(code: RuleArrays, row: RowState, column: int, symbol: int, length: int) -> float:
    slope = code.slopes[column] if symbol + 1 < code.firsts[column + 1] else 0.0
    return float(code.bases[symbol] + row.weights[symbol] + slope * code.log_lengths[length])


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
        row.is_touched[column], row.touched[row.touches[0]] = True, column
        row.touches[0] += 1


@inline
def _untouch(row: RowState) -> None:
    for column in row.touched[: row.touches[0]]:
        row.is_touched[column] = False
    row.touches[0] = 0
