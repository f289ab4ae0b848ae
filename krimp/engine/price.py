"""What a change to the table would cost, from the usages that it alters.

Only differences are formed, so the rounding error does not grow with the size of the database or
the length of the run.
"""

from math import log, log1p, log2

from krimp.engine.cover import cover_rows, mark
from krimp.engine.jit import inline, routine
from krimp.engine.state import NONE, Change, Scratch, State


@inline
def describe(state: State, scratch: Scratch, length: int) -> tuple[float, int]:
    """The standard length of the itemset under trial, and the column that it belongs to."""
    bits, column = 0.0, len(state.written)
    for i in range(length):
        item = state.elements[scratch.itemset[i]]
        bits, column = bits + item.standard, min(column, item.column)
    return bits, column


@routine
def size_change(state: State, scratch: Scratch, touched: int, length: int) -> tuple[float, float]:
    """The change in table bits and in data bits that the tally stands for; clears the tally.

    A new element is `scratch.itemset[:length]`.
    """
    standard, column = describe(state, scratch, length)
    if len(state.written):
        return _evidence_change(state, scratch, touched, standard, column)
    return _talk_change(state, scratch, touched, standard)


@inline
def _talk_change(
    state: State, scratch: Scratch, touched: int, new_standard: float
) -> tuple[float, float]:
    """With T the sum of the usages u of n used elements, the data takes T log T - sum(u log u) bits
    and the table n log T - sum(log u) + sum(standard length)."""
    totals = state.totals[0]
    table = data = 0.0
    usage = used = 0
    for i in range(touched):
        element = scratch.touched[i]
        before = state.elements[element].usage
        after = before + (scratch.tally[element] >> 1)
        scratch.tally[element] = 0
        appears = int(after > 0) - int(before > 0)
        standard = new_standard if element == totals.elements else state.elements[element].standard
        table += appears * standard + state.log2[before] - state.log2[after]
        data += before * state.log2[before] - after * state.log2[after]
        usage += after - before
        used += appears
    log_total = log2(totals.usage + usage)
    log_growth = log1p(usage / totals.usage) / log(2)
    table += used * log_total + totals.used * log_growth
    data += usage * log_total + totals.usage * log_growth
    return table, data


@inline
def _evidence_change(
    state: State, scratch: Scratch, touched: int, new_standard: float, new_column: int
) -> tuple[float, float]:
    """A column written in R rows takes R log R - sum(u log u) bits, less a constant for *none*,
    and a used pattern log(rows) + its standard length."""
    table = data = 0.0
    for i in range(touched):
        number = scratch.touched[i]
        element, new = state.elements[number], number == state.totals[0].elements
        after = element.usage + (scratch.tally[number] >> 1)
        scratch.tally[number] = 0
        if new or element.length > 1:
            entry = state.log2[-1] + (new_standard if new else element.standard)
            table += (int(after > 0) - int(element.usage > 0)) * entry
        data -= growth(state, element.usage, after)
        scratch.written[new_column if new else element.column] += after - element.usage
    for i in range(touched):
        number = scratch.touched[i]
        column = new_column if number == state.totals[0].elements else state.elements[number].column
        before = state.written[column]
        data += growth(state, before, before + scratch.written[column])
        scratch.written[column] = 0
    return table, data


@inline
def growth(state: State, before: int, after: int) -> float:
    """The change in x log x."""
    return float(after * state.log2[after] - before * state.log2[before])


@inline
def price_rows(state: State, scratch: Scratch, change: Change, count: int) -> float:
    """The change in the objective, given every row that it may affect in `scratch.found`."""
    length = change.length if change.removed == NONE else 0
    mark(scratch, scratch.itemset[:length], 1)
    touched = cover_rows(state, scratch, change, count, False)
    mark(scratch, scratch.itemset[:length], 0)
    table, data = size_change(state, scratch, touched, length)
    return float(data + state.totals[0].table_weight * table)
