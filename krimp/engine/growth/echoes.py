"""Drop the patterns that only repeat a stronger one, where that costs next to nothing.

A cover cannot take two patterns that share an item. So in the few rows where both happen to occur,
their union, or one of them less that item, saves bits, though it says nothing new about the data.
"""

import numpy as np

from krimp.base.arrays import starts_of
from krimp.engine.distinct import flipped, picked
from krimp.engine.interface import Engine

# An echo shares half of the smaller itemset with a pattern that is used this many times as often.
DOMINANCE = 5
# An echo is removed if that costs at most this many times its table entry.
ENTRIES = 4
# All removals together may cost this share of the total.
ALLOWANCE = 0.002


def drop_echoes(engine: Engine) -> bool:
    """The least used go first. Returns whether any did."""
    before, ledger = engine.objective(), engine.ledger
    for element in _echoes(engine):
        entry = ledger.log2[-1] + ledger.elements[element]["standard"]
        left = before * (1 + ALLOWANCE) - engine.objective()
        engine.prune([element], float(min(ENTRIES * entry, left)))
    return engine.objective() != before


def _echoes(engine: Engine) -> list[int]:
    live = np.array(engine.live(), np.int64)
    if not len(live):
        return []
    live = live[np.argsort(engine.ledger.elements["usage"][live], kind="stable")]
    usages, lengths = (engine.ledger.elements[name][live] for name in ("usage", "length"))
    itemsets = [engine.itemset(element)[0] for element in live]
    holders = flipped(starts_of(lengths), np.concatenate(itemsets), len(engine.rows.holder_starts))
    echoes = []
    for i, first in enumerate(np.searchsorted(usages, DOMINANCE * usages)):
        if first < len(live):
            shared = np.bincount(
                picked(*holders, itemsets[i].astype(np.int64))[1], minlength=len(live)
            )
            enough = np.maximum(np.minimum(lengths[first:], lengths[i]) / 2, 2)
            if (shared[first:] >= enough).any():
                echoes.append(int(live[i]))
    return echoes
