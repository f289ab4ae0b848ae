"""Which searches grow the table, on which engine, and whether on a sample first."""

from collections.abc import Sequence
from math import inf

from krimp.base.arrays import Int32s
from krimp.engine.bits.engine import BitEngine
from krimp.engine.bits.state import word_count
from krimp.engine.distinct import DistinctRows, sample_of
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
# Slim goes on with the row engine once it has this many patterns, and this many for each item.
# The bit engine slows down with each pattern that shares an item with others.
CROWD, CROWD_PER_ITEM = 2_000, 8
# With more distinct rows than this, the change of engine would take longer than it saves.
CROWD_ROWS = 1 << 18
# More distinct rows than this start on a sample.
MANY_ROWS = 1 << 16
SAMPLE_ROWS = 1 << 14


def grow(rows: DistinctRows, pricing: Pricing, prune: bool, effort: float, run: Run) -> Outcome:
    searches = len(BIASES) if prune else 1
    pricing = pricing._replace(trust=TRUST)
    max_work = max(effort, 1) * (MAX_WORK + WORK_PER_OCCURRENCE * len(rows.items))
    tried = 0

    def race(engines: Sequence[Engine], plan: Plan, start: Sequence[Int32s] = ()) -> Search:
        nonlocal tried
        rivals = [Search(engine, plan) for engine in engines]
        best = _best_of(rivals, start, run)
        tried += sum(search.unions.tried for search in rivals)
        return best

    start: Sequence[Int32s] = ()
    work = max_work
    if len(rows.weights) > MANY_ROWS:
        sample = sample_of(rows, SAMPLE_ROWS)
        engines = [_engine(sample, pricing, run) for _ in range(searches)]
        start = race(engines, Plan(prune, effort / 2, max_work)).strongest_first()
        del engines  # All rows need the room.
        # The strong patterns are found, and each further one costs the most here.
        searches, work = 1, max_work / 2
    engines = [_engine(rows, pricing, run) for _ in range(searches)]
    best = race(engines, Plan(prune, effort, work, _most_patterns(engines[0])), start)
    if best.unions.crowded() and not run.stopped():
        engine = RowEngine(rows, pricing, run)
        further = race([engine], Plan(prune, effort, max_work), best.strongest_first())
        best = min(best, further, key=_bits)
    best.finish()
    return Outcome(best.table, tried, finished=not run.signals[STOP])


def _engine(rows: DistinctRows, pricing: Pricing, run: Run) -> Engine:
    room = max(BIT_BYTES, BIT_BYTES_PER_OCCURRENCE * len(rows.items))
    fits = 8 * word_count(rows) * len(rows.holder_starts) <= room
    return BitEngine(rows, pricing, run) if fits else RowEngine(rows, pricing, run)


def _most_patterns(engine: Engine) -> float:
    """From how many patterns on the row engine takes over."""
    rows = engine.rows
    if isinstance(engine, RowEngine) or engine.counts_evidence or len(rows.weights) > CROWD_ROWS:
        return inf
    return max(CROWD, CROWD_PER_ITEM * len(rows.holder_starts))


def _best_of(searches: Sequence[Search], start: Sequence[Int32s], run: Run) -> Search:
    run.status = lambda: str(min((search.best_sizes() for search in searches), key=Sizes.total))
    lanes = min(run.threads, len(searches))

    def search_lane(lane: int) -> None:
        for number in range(lane, len(searches), lanes):
            searches[number].adopt(start)
            searches[number].explore(BIASES[number], number)

    run.on_lanes(search_lane, lanes)
    best = min(searches, key=_bits)
    status = str(best.best_sizes())
    run.status = lambda: status  # The engines' memory can go.
    return best


def _bits(search: Search) -> float:
    return round(search.bits, 3)
