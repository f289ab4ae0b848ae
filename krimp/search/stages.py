"""Which searches grow the table, on which engine, and whether on a sample first."""

from collections.abc import Sequence

import numpy as np

from krimp.base.arrays import Int32s
from krimp.engine.bits.engine import BitEngine
from krimp.engine.bits.state import word_count
from krimp.engine.distinct import DistinctRows, index_rows, picked
from krimp.engine.interface import Engine, Sizes
from krimp.engine.ledger import Pricing
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import STOP
from krimp.search.naive import Outcome
from krimp.search.run import Run
from krimp.search.slim import Plan, Search

# Two searches run side by side, and the shorter table wins. Each starts once with each of its
# biases: 0 prefers the largest gain, as the paper does, and 1 the largest gain per row.
BIASES = ((0.0, 0.75, 0.25, 1.0), (0.5, 0.125, 0.875, 0.625))
# A pattern is tried for removal only once it has lost this share of its usage.
TRUST = 0.25
# Growth ends after this much work, and this much more for each item in a distinct row.
MAX_WORK = 40_000_000
WORK_PER_OCCURRENCE = 1
# The bit engine runs if its items' bitmaps take at most this, or this for each item in a row.
BIT_BYTES = 1 << 26
BIT_BYTES_PER_OCCURRENCE = 4
# More distinct rows than this start on a sample.
MANY_ROWS = 1 << 17
SAMPLE_ROWS = 1 << 14


def grow(rows: DistinctRows, pricing: Pricing, prune: bool, effort: float, run: Run) -> Outcome:
    biases = BIASES if prune else BIASES[:1]
    pricing = pricing._replace(trust=TRUST)
    max_work = max(effort, 1) * (MAX_WORK + WORK_PER_OCCURRENCE * len(rows.items))
    plan = Plan(prune, effort, max_work)
    if len(rows.weights) <= MANY_ROWS:
        return _race([_engine(rows, pricing, run) for _ in biases], plan, biases, (), run)
    # Set up first, so that a search that is stopped on the sample can soon hand over its table.
    engine, sample = _engine(rows, pricing, run), sample_of(rows)
    first = _race([_engine(sample, pricing, run) for _ in biases], plan, biases, (), run)
    patterns = [e for e in first.table if e.usage and len(e.items) > 1]
    patterns.sort(key=lambda e: -e.usage * (len(e.items) - 1))
    start = [np.array(e.items, np.int32) for e in patterns]
    # The strong patterns are found, and each further one costs the most here.
    plan = Plan(prune, effort, max_work / 2)
    last = _race([engine], plan, biases[:1], start, run)
    return last._replace(candidates=first.candidates + last.candidates)


def _engine(rows: DistinctRows, pricing: Pricing, run: Run) -> Engine:
    room = max(BIT_BYTES, BIT_BYTES_PER_OCCURRENCE * len(rows.items))
    fits = 8 * word_count(rows) * len(rows.holder_starts) <= room
    return BitEngine(rows, pricing, run) if fits else RowEngine(rows, pricing, run)


def sample_of(rows: DistinctRows) -> DistinctRows:
    """Every so many of the sorted rows: even, and the same whatever order they were given in."""
    ends = rows.weights.cumsum()
    places = (2 * np.arange(SAMPLE_ROWS) + 1) * ends[-1] // (2 * SAMPLE_ROWS)
    chosen, weights = np.unique(np.searchsorted(ends, places, "right"), return_counts=True)
    return index_rows(
        *picked(rows.starts, rows.items, chosen), weights, len(rows.holder_starts) - 1
    )


def _race(
    engines: Sequence[Engine],
    plan: Plan,
    biases: Sequence[Sequence[float]],
    start: Sequence[Int32s],
    run: Run,
) -> Outcome:
    searches = [Search(engine, plan) for engine in engines]
    run.status = lambda: str(min((search.best_sizes() for search in searches), key=Sizes.total))
    lanes = min(run.threads, len(searches))

    def search_lane(lane: int) -> None:
        for number in range(lane, len(searches), lanes):
            searches[number].adopt(start)
            searches[number].explore(biases[number], number)

    run.on_lanes(search_lane, lanes)
    best = min(searches, key=lambda search: round(search.bits, 3))
    if plan.prune and best.engine.counts_evidence:
        best.finish()
    status = str(best.best_sizes())
    run.status = lambda: status  # The engines' memory can go.
    tried = sum(search.unions.tried for search in searches)
    return Outcome(best.table.itemsets(), tried, finished=not run.signals[STOP])
