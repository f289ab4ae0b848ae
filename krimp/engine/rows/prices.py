"""Price the trials of a batch. For most, a bound is enough to show that they do not pay."""

from math import log, log2

from krimp.engine.ledger import counts_evidence
from krimp.engine.rows.batch import CHUNK, write_itemset
from krimp.engine.rows.cover import cover_chunk
from krimp.engine.rows.state import SLOT, Chunk, Scratch, State
from krimp.engine.rows.usages import count_changes, padded, tally_changes
from krimp.engine.sizes import price
from krimp.jit.instructions import VECTOR, add_vector
from krimp.jit.kernels import inline, routine

# With no more trials than this, bounds would take as long as the prices themselves.
FEW_TRIALS = 2
# Far more than rounding can add to a bound.
SLACK = 0.01
# A change c in an element's usage costs at least ENTRY - c * (SLOPE + c * CURVE), with half the
# CURVE if c is positive. It costs SAVED less if c is LAST, at which the element is not in use.
ENTRY, SLOPE, CURVE, SAVED, LAST = range(5)


@routine
def price_batch(state: State, scratch: Scratch, tolerance: float) -> None:
    """Set each trial's price. Of one above the tolerance, it may set a bound that shows as much."""
    batch, status, log_total = scratch.batch, scratch.batch.status[0], log2(state.totals[0].usage)
    # The evidence code has no bound.
    bounded, touched = status.size > FEW_TRIALS and not counts_evidence(state), 0
    for start in range(0, max(status.cases, 1), CHUNK):
        changed = cover_chunk(state, scratch, start)
        own = _set_parabolas(state, scratch.chunk, changed, log_total) if bounded else 0
        for number in range(status.size):
            trial = batch.trials[number]
            count_changes(scratch.chunk, trial, start, changed)
            if bounded:
                trial.price = _bound(state, scratch, number, changed, own, log_total)
                if trial.price > tolerance + SLACK:
                    continue
            touched = tally_changes(scratch, changed, touched)
            if trial.end <= start + CHUNK:
                write_itemset(batch, number, scratch.itemset)
                trial.price, touched = price(state, scratch, touched, status.length), 0


@inline
def _set_parabolas(state: State, chunk: Chunk, changed: int, log_total: float) -> int:
    """Returns which of the changed slots is that of the trials' own itemsets, or one beyond them.

    In the formula of `talk.py`, only log T is not a sum over the elements. It is kept at its
    present value here. Tangents bound the logarithms of the usages, which leaves parabolas.
    """
    table, parabolas, own = state.totals[0].table_weight, chunk.parabolas, changed
    for i in range(padded(changed)):
        number = chunk.element_of[chunk.changed[i] // SLOT]
        usage, standard = state.elements[number].usage, state.elements[number].standard
        # An element that is not in use is measured from a usage of 1.
        curve = 1 / log(2) / max(usage, 1)
        slope = state.log2[usage] + (usage + table) * curve
        entry = table * (standard + log_total - state.log2[usage] + 1 / log(2))
        entry += 0.0 if usage else curve / 2
        if number == state.totals[0].elements:
            own, entry, slope, curve = i, 0.0, 0.0, 0.0
        parabolas[ENTRY, i], parabolas[SAVED, i] = 0.0 if usage else entry, entry
        parabolas[SLOPE, i], parabolas[CURVE, i], parabolas[LAST, i] = slope, curve, -usage
    return own


@inline
def _bound(
    state: State, scratch: Scratch, trial: int, changed: int, own: int, log_total: float
) -> float:
    """At most the trial's price in the talk's code. A tangent bounds the change in log T."""
    totals, changes, parabolas = state.totals[0], scratch.chunk.changes, scratch.chunk.parabolas
    terms, width, growth = scratch.chunk.terms, padded(changed), 0
    for i in range(width):
        change = float(changes[i])
        entry = parabolas[ENTRY, i] - parabolas[SAVED, i] * (change == parabolas[LAST, i])
        bend = min(change, change / 2) * parabolas[CURVE, i]
        terms[i], growth = entry - change * (parabolas[SLOPE, i] + bend), growth + changes[i]
    # A plain sum would add one term at a time, each waiting for the last.
    for i in range(VECTOR, width, VECTOR):
        add_vector(terms, 0, i)
    bits = 0.0
    for i in range(VECTOR):
        bits += terms[i]
    table, usage = totals.table_weight, changes[own]
    if usage:
        standard = scratch.batch.trials[trial].standard
        bits += table * (standard + log_total) - (usage + table) * state.log2[usage]
    shorter_codes = table * (totals.used + changed) * min(growth, 0) / (totals.usage + growth)
    return float(bits + growth * log_total + (growth + shorter_codes) / log(2))
