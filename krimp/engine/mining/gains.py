"""Price a batch of candidates, and keep the first that is a gain."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Records
from krimp.base.settings import MARGIN
from krimp.engine.ledger import PADDING, compare_itemsets
from krimp.engine.rows.batch import write_itemset
from krimp.engine.rows.prices import price_batch
from krimp.engine.rows.state import Scratch, State
from krimp.jit.kernels import inline

FINDINGS = np.dtype(
    [
        ("tried", "i8"),  # The candidates that were priced.
        ("steps", "i8"),  # Those and their cases, since the last gain.
        ("gain", "i8"),  # Whether `Findings.best` is set.
        ("gain_cube", "i8"),
        ("ceilings_at", "i8"),  # After this many steps the ceilings are worth setting.
        ("most_saved", "i8"),  # What `set_ceilings` returned, or NONE before that.
    ]
)


class Findings(NamedTuple):
    """What a lane has learnt in its scan."""

    status: Records
    best: Int32s
    """The first gain."""


def new_findings(longest: int) -> Findings:
    return Findings(np.zeros(PADDING, FINDINGS), np.empty(longest + PADDING, np.int32))


@inline
def price_candidates(state: State, scratch: Scratch, findings: Findings) -> None:
    """Empty the batch, and note its first gain if that comes before `findings.best`."""
    batch, status, filled = scratch.batch, findings.status[0], scratch.batch.status[0]
    if not filled.size:
        return
    price_batch(state, scratch, -MARGIN)
    for number, trial in enumerate(batch.trials[: filled.size]):
        if trial.price < -MARGIN and not (status.gain and state.totals[0].ties_listed):
            write_itemset(batch, number, scratch.itemset)
            if (
                not status.gain
                or compare_itemsets(scratch.itemset, findings.best, filled.length) < 0
            ):
                status.gain, status.gain_cube = 1, trial.source
                write_itemset(batch, number, findings.best)
    status.tried += filled.size
    status.steps += filled.size + filled.cases
    filled.size = filled.cases = 0
