"""Ceilings: the most bits that a row could save by taking a candidate, whichever that is.

A candidate can gain only if the ceilings of the rows that take it add up to more than its entry in
the table costs. At low supports few do. docs/engines.md derives the bound, which holds for the
talk's code and for one support and length.
"""

from math import ceil, inf, log, log2
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Floats, Int32s, Record
from krimp.engine.rows.state import State
from krimp.jit.kernels import inline, routine

HIGHEST = 1 << 30
# Ceilings rule out less at higher supports. They are set after this many steps in one group, times
# the support, for each row and element. A step is one candidate or row that was priced.
CEILING_STEPS = 0.05


class Ceilings(NamedTuple):
    of_row: Int32s
    """In whole bits, for all copies of the row together."""
    savings: Floats
    """By element, the most that each usage that it loses can save, for each of its items."""
    cheapest: Floats
    """By length, the least that an element costs for each usage that it wins."""
    rest: Floats
    """By number of items, the least that covering them costs."""
    steps: int


def new_ceilings(state: State, longest: int) -> Ceilings:
    cheapest, rest = np.empty((2, longest + 1))
    of_row = np.empty(len(state.longest), np.int32)
    steps = int(CEILING_STEPS * (len(state.longest) + len(state.elements)))
    return Ceilings(of_row, np.empty(len(state.elements)), cheapest, rest, steps)


@routine
def set_ceilings(state: State, ceilings: Ceilings, support: int, length: int) -> int:
    """Returns the most that `support` rows could save together."""
    totals, cheapest, rest = state.totals[0], ceilings.cheapest, ceilings.rest
    log_total = log2(totals.usage)
    # A usage that is lost also shortens the code of every element in the table.
    least_total = max(totals.usage - support * len(rest), 1)
    shortening = totals.table_weight * (totals.elements + 1) / least_total / log(2)
    for size in range(length):
        cheapest[size] = inf
    for number in range(totals.elements):
        element, ceilings.savings[number] = state.elements[number], 0
        if state.keys[number] and element.length < length:
            usage = element.usage
            lost, won = max(min(support, usage), 1), max(min(support, element.support - usage), 1)
            bits = _bits(state, element, usage, log_total)
            saved = bits - _bits(state, element, max(usage - lost, 0), log_total)
            ceilings.savings[number] = (saved / lost + shortening) / element.length
            cost = (_bits(state, element, usage + won, log_total) - bits) / won
            cheapest[element.length] = min(cheapest[element.length], cost)
    rest[0] = 0
    for items in range(1, len(rest)):
        rest[items] = inf
        for size in range(1, min(items + 1, length)):
            rest[items] = min(rest[items], cheapest[size] + rest[items - size])
    own_code, highest = log_total + 1 / log(2) - log2(support), 0.0
    for row in range(len(state.longest)):
        saved, items = _residual_savings(state, ceilings, row, length)
        saved = max(saved - own_code - rest[items - length], 0.0) if items >= length else 0.0
        ceilings.of_row[row] = ceil(min(saved * state.rows.weights[row], HIGHEST))
        highest = max(highest, saved)
    return ceil(min(highest * support, HIGHEST))


@inline
def entry_bits(state: State, items: Int32s, core: int, length: int, support: int) -> int:
    """The least that a cube's member of this length costs in the table, rounded down."""
    totals, cheapest_free = state.totals[0], float(HIGHEST)
    bits = state.log2[min(totals.usage, len(state.log2) - 1)] - state.log2[support]
    for i in range(core):
        bits += state.elements[items[i]].standard
    for i in range(core, len(items)):
        cheapest_free = min(cheapest_free, state.elements[items[i]].standard)
    return int(totals.table_weight * (bits + (length - core) * cheapest_free))


@inline
def _bits(state: State, element: Record, usage: int, log_total: float) -> float:
    """The element's share of the objective at this usage. It is concave in the usage."""
    if not usage:
        return 0.0
    code = log_total - log2(usage)
    entry = state.totals[0].table_weight * (code + element.standard)
    return float(usage * (code + 1 / log(2)) + entry)


@inline
def _residual_savings(state: State, ceilings: Ceilings, row: int, k: int) -> tuple[float, int]:
    """The savings of all the elements that cover the row's k-residual, and its length."""
    saved, items = 0.0, 0
    for element in state.covered_by[state.rows.starts[row] : state.rows.starts[row + 1]]:
        saved += ceilings.savings[element]
        items += state.elements[element].length < k
    return saved, items
