"""Changes in size under the evidence code.

A column that is written in R rows takes R log R - sum(u log u) bits over its elements' usages u,
less a constant for *none*. A used pattern takes log(rows) and its standard length.
"""

from math import e

from krimp.engine.ledger import Ledger, Trial
from krimp.jit.kernels import inline


@inline
def evidence_change(
    ledger: Ledger, trial: Trial, touched: int, standard: float, column: int
) -> tuple[float, float]:
    """In table bits and in data bits. `standard` and `column` are those of a new element."""
    table = data = 0.0
    for number in trial.touched[:touched]:
        element, new = ledger.elements[number], number == ledger.totals[0].elements
        after = element.usage + (trial.tally[number] >> 1)
        if new or element.length > 1:
            entry = _log_rows(ledger) + (standard if new else element.standard)
            table += (int(after > 0) - int(element.usage > 0)) * entry
        data -= _growth(ledger, element.usage, after)
        trial.written[column if new else element.column] += after - element.usage
    for number in trial.touched[:touched]:
        at = column if number == ledger.totals[0].elements else ledger.elements[number].column
        data += _growth(ledger, ledger.written[at], ledger.written[at] + trial.written[at])
        trial.written[at] = 0
    return table, data


@inline
def evidence_estimate(ledger: Ledger, first: int, second: int, joint: int) -> float:
    """The gain if the union took just the rows that use both elements, and nothing else changed."""
    a, b = ledger.elements[first], ledger.elements[second]
    skipped = ledger.written[max(a.column, b.column)]
    data = _growth(ledger, 0, joint) - _growth(ledger, skipped, skipped - joint)
    table = _log_rows(ledger) + a.standard + b.standard
    for element in (a, b):
        data += _growth(ledger, element.usage, element.usage - joint)
        if element.length > 1 and element.usage == joint:
            table -= _log_rows(ledger) + element.standard
    return float(data - ledger.totals[0].table_weight * table)


@inline
def stands_out(joint: int, first: int, second: int, rows: int) -> bool:
    """Whether the union of elements with these usages could shorten the data at all.

    The t-th joint row saves log(t (rows - t) / ((first - t) (second - t))) bits at most. This
    bounds the mean of that over all joint rows, and needs no logarithm.
    """
    apart = float(first * (first - joint)) * float(second * (second - joint))
    return float(joint * rows) ** 2 > e * e * apart


@inline
def fewest_joint_rows(ledger: Ledger, element: int) -> int:
    """A union with this element cannot gain in fewer rows, unless it uses up a pattern.

    At best, the partner is used nowhere else, and its column is written in every row.
    """
    record, rows, totals = ledger.elements[element], len(ledger.log2) - 1, ledger.totals[0]
    entry = totals.table_weight * (ledger.log2[rows] + record.standard + totals.least_standard)
    low, high = 1, record.usage + 1
    while low < high:
        joint = (low + high) // 2
        best = _growth(ledger, record.usage, record.usage - joint)
        if best - _growth(ledger, rows, rows - joint) > entry:
            high = joint
        else:
            low = joint + 1
    return low


@inline
def _log_rows(ledger: Ledger) -> float:
    return float(ledger.log2[len(ledger.log2) - 1])


@inline
def _growth(ledger: Ledger, before: int, after: int) -> float:
    """The change in x log x."""
    return float(after * ledger.log2[after] - before * ledger.log2[before])
