"""Changes in size under the talk's code.

With T the sum of the usages u of n used elements, the data takes T log T - sum(u log u) bits, and
the table n log T - sum(log u) + sum(standard length).
"""

from math import log, log1p, log2

from krimp.engine.ledger import Ledger, Trial
from krimp.jit.kernels import inline


@inline
def talk_change(ledger: Ledger, trial: Trial, touched: int, standard: float) -> tuple[float, float]:
    """In table bits and in data bits. `standard` is the standard length of a new element."""
    totals = ledger.totals[0]
    table = data = 0.0
    usage = used = 0
    for i in range(touched):
        element = trial.touched[i]
        before = ledger.elements[element].usage
        after = before + (trial.tally[element] >> 1)
        appears = int(after > 0) - int(before > 0)
        spelled_out = standard if element == totals.elements else ledger.elements[element].standard
        table += appears * spelled_out + ledger.log2[before] - ledger.log2[after]
        data += before * ledger.log2[before] - after * ledger.log2[after]
        usage += after - before
        used += appears
    log_total = log2(totals.usage + usage)
    log_growth = log1p(usage / totals.usage) / log(2)
    table += used * log_total + totals.used * log_growth
    data += usage * log_total + totals.usage * log_growth
    return table, data


@inline
def talk_estimate(ledger: Ledger, first: int, second: int, joint: int, log_before: float) -> float:
    """The gain if the union took just the rows that use both elements, and nothing else changed.

    `log_before` is the logarithm of T.
    """
    totals, logs = ledger.totals[0], ledger.log2
    log_after = log2(totals.usage - joint)
    data, table, used = joint * logs[joint], logs[joint], totals.used + 1
    for element in (ledger.elements[first], ledger.elements[second]):
        before, after = element.usage, element.usage - joint
        data += after * logs[after] - before * logs[before]
        table += logs[after] - logs[before] - (element.standard if after else 0.0)
        used -= not after
    data += totals.usage * log_before - (totals.usage - joint) * log_after
    table += totals.used * log_before - used * log_after
    return float(data + totals.table_weight * table)
