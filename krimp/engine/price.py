"""What a change to the table would cost, from the usages that it alters."""

from math import log, log1p, log2

from krimp.engine.cover import cover_rows, mark
from krimp.engine.jit import inline
from krimp.engine.state import NONE, Change, Scratch, State


@inline
def standard_length(state: State, scratch: Scratch, length: int) -> float:
    bits = 0.0
    for i in range(length):
        bits += state.elements[scratch.itemset[i]].standard
    return bits


@inline
def size_change(
    state: State, scratch: Scratch, touched: int, new_standard: float
) -> tuple[float, float]:
    """The change in table bits and in data bits that the tally stands for; clears the tally.

    With T the sum of the usages u of n used elements, the data takes T log T - sum(u log u) bits
    and the table n log T - sum(log u) + sum(standard length). Only differences are formed, so
    the rounding error does not grow with the size of the database or the length of the run.
    """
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
def price_rows(state: State, scratch: Scratch, change: Change, count: int) -> float:
    """The change in the objective, given every row that it may affect in `scratch.found`."""
    length = change.length if change.removed == NONE else 0
    mark(scratch, scratch.itemset[:length], 1)
    touched = cover_rows(state, scratch, change, count, False)
    mark(scratch, scratch.itemset[:length], 0)
    table, data = size_change(state, scratch, touched, standard_length(state, scratch, length))
    return float(data + state.totals[0].table_weight * table)
