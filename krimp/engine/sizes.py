"""What a tally of changed usages does to the table, under either code.

Only differences are formed, so the rounding error does not grow with the size of the database or
the length of the run.
"""

from krimp.base.arrays import Int32s
from krimp.engine.evidence import evidence_change
from krimp.engine.ledger import Ledger, Trial, counts_evidence, order_key
from krimp.engine.talk import talk_change
from krimp.jit.kernels import inline, routine


@inline
def price(ledger: Ledger, trial: Trial, touched: int, length: int) -> float:
    """The change in the objective; clears the tally. A new element is `trial.itemset[:length]`."""
    table, data = _size_change(ledger, trial, touched, length)
    for element in trial.touched[:touched]:
        trial.tally[element] = 0
    return float(data + ledger.totals[0].table_weight * table)


@inline
def enter(ledger: Ledger, trial: Trial, items: Int32s, support: int) -> None:
    """Fill the first free record, which `book` then makes part of the table."""
    totals, length = ledger.totals[0], len(items)
    for i in range(length):
        ledger.element_items[totals.element_items + i] = trial.itemset[i] = items[i]
    element = ledger.elements[totals.elements]
    element.start, element.length, element.support = totals.element_items, length, support
    element.standard, element.column = _describe(ledger, trial, length)
    ledger.keys[totals.elements] = order_key(length, support)


@routine
def book(ledger: Ledger, trial: Trial, touched: int, length: int) -> int:
    """Make the tally last, with a new element if `length` is above 0.

    After an insertion, lists the patterns that lose usage in `trial.suspects`; returns how many.
    """
    totals, suspects = ledger.totals[0], 0
    table, data = _size_change(ledger, trial, touched, length)
    totals.table_bits += table
    totals.data_bits += data
    totals.elements += length > 0
    totals.element_items += length
    for number in trial.touched[:touched]:
        element, change = ledger.elements[number], trial.tally[number] >> 1
        trial.tally[number] = 0
        appears = int(element.usage + change > 0) - int(element.usage > 0)
        element.usage += change
        totals.usage += change
        totals.used += appears
        totals.singletons += appears * (element.length == 1)
        if counts_evidence(ledger):
            ledger.written[element.column] += change
        element.vetted = max(element.vetted, element.usage)
        doubted = change < 0 and element.usage <= (1 - totals.trust) * element.vetted
        if doubted and length and element.length > 1:
            trial.suspects[suspects], element.vetted = number, element.usage
            suspects += 1
    return suspects


@routine
def _size_change(ledger: Ledger, trial: Trial, touched: int, length: int) -> tuple[float, float]:
    standard, column = _describe(ledger, trial, length)
    if counts_evidence(ledger):
        return evidence_change(ledger, trial, touched, standard, column)
    return talk_change(ledger, trial, touched, standard)


@inline
def _describe(ledger: Ledger, trial: Trial, length: int) -> tuple[float, int]:
    """The standard length of the itemset under trial, and the column that it belongs to."""
    bits, column = 0.0, len(ledger.written)
    for i in range(length):
        item = ledger.elements[trial.itemset[i]]
        bits, column = bits + item.standard, min(column, item.column)
    return bits, column
