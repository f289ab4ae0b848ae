"""Run the selection loop on all threads, and give it the memory that it asks for."""

import time
from functools import partial

import numpy as np

from krimp.base.arrays import Records
from krimp.engine.distinct import DistinctRows
from krimp.engine.interface import extended
from krimp.engine.lanes import Lanes
from krimp.engine.ledger import PADDING, TOTALS, Pricing
from krimp.engine.mining import loop
from krimp.engine.mining.ceilings import new_ceilings
from krimp.engine.mining.cubes import Cubes, Parts, listed_cubes
from krimp.engine.mining.gains import new_findings
from krimp.engine.mining.kept import KeptRows, new_kept_rows
from krimp.engine.mining.members import new_expansion
from krimp.engine.mining.scan import POSITION, Scanner
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import FRONTS

# Each lane keeps covers of all rows. Beyond two lanes, all of those may have this many items.
MOST_ITEMS = 1 << 23
GAINS_PER_CALL = 1 << 10
SLEEP_SECONDS = 1e-4


class Selection:
    """A table that goes through the windows of candidates in turn."""

    def __init__(self, rows: DistinctRows, pricing: Pricing, pruning: bool, run: Lanes) -> None:
        count = min(run.threads, max(2, MOST_ITEMS // max(len(rows.items), 1)))
        self.engines = run.on_lanes(lambda _: RowEngine(rows, pricing, run), count)
        self._pruning, self._run = pruning, run
        self._longest = len(self.engines[0].trial.itemset)
        self._gains = np.zeros((2, count, loop.ITEMS + self._longest + PADDING), np.int32)
        # Each thread allocates its own, so that no two write to one cache line.
        self._lanes = run.on_lanes(self._new_lane, count)
        run.signals[FRONTS:] = loop.NO_FRONT

    def tried(self) -> int:
        """How many candidates were priced."""
        return sum(int(lane.scanner.findings.status["tried"][0]) for lane in self._lanes)

    def history(self) -> Records:
        """By element, the table's totals after it was inserted."""
        return self._lanes[0].history

    def go_through(self, window: Cubes | Parts) -> None:
        """Accept each candidate that shortens the table as it is by then."""
        if isinstance(window, Cubes):
            self._select(window, accept=True, shortest=2)
        else:
            self._go_through_parts(window)

    def _go_through_parts(self, parts: Parts) -> None:
        """The next gain is the first among those that the parts would each have next."""
        length, after = self._longest, False
        while True:
            best: list[int] = []
            for cubes in filter(lambda cubes: len(cubes.records), parts()):
                supports = cubes.records["support"][:1].astype(np.int64)
                end, shortest = len(cubes.records), max(len(best), 2)
                self._select(cubes, False, end=end, length=length, after=after, shortest=shortest)
                for gain in self._gains[self._lanes[0].progress["meetings"][0] % 2].tolist():
                    items = gain[loop.ITEMS :][: -gain[loop.NEGATIVE_LENGTH]]
                    best = min(best, items, key=lambda items: (-len(items), items))
                del cubes  # Make room for the next part.
            if not best or self._run.stopped():
                return
            length, after = len(best), True
            starts = np.array([0, length])
            self.go_through(listed_cubes(starts, np.array(best, np.int32), supports, None))

    def _select(self, cubes: Cubes, accept: bool, **start: int) -> None:
        """Scan from a position, whose other fields are 0. Without `accept`, only to a gain."""
        for lane in self._lanes:
            lane.scanner.position[0] = tuple(start.get(name, 0) for name in POSITION.names or ())
        work = partial(self._select_on_lane, cubes, new_kept_rows(cubes), accept)
        self._run.on_lanes(work, len(self._lanes))

    def _select_on_lane(self, cubes: Cubes, kept_rows: KeptRows, accept: bool, number: int) -> None:
        engine, stage = self.engines[number], loop.SCANNING
        spent = np.empty(len(cubes.records), bool)
        while stage != loop.DONE:
            scanner = self._lanes[number].scanner._replace(kept_rows=kept_rows, spent=spent)
            lane = self._lanes[number]._replace(scanner=scanner)
            # The run is told of its first gain at once, as it then has something to lose.
            most = (GAINS_PER_CALL if engine.inserted() else 1) if accept else 0
            stage = loop.accept_gains(engine.state, engine.trial, lane, cubes, self._pruning, most)
            if stage == loop.MEETING:
                time.sleep(SLEEP_SECONDS)
            elif stage == loop.INSERTING:
                engine.make_room(int(scanner.position["length"][0]))
                self._lanes[number] = self._fitted(self._lanes[number], engine)
            elif stage == loop.SCANNING and not number:
                engine.note_insertion()

    def _new_lane(self, number: int) -> loop.Lane:
        state = self.engines[number].state
        scanner = Scanner(
            position=np.zeros(PADDING, POSITION),
            expansion=new_expansion(state, self._longest),
            findings=new_findings(self._longest),
            ceilings=new_ceilings(state, self._longest),
            kept_rows=KeptRows(np.empty(0, np.int32), np.empty(0, np.int64)),
            spent=np.empty(0, bool),
            lane=number,
            lanes=len(self.engines),
        )
        history = np.zeros(len(state.elements), TOTALS)
        return loop.Lane(np.zeros(PADDING, loop.PROGRESS), scanner, self._gains, history)

    def _fitted(self, lane: loop.Lane, engine: RowEngine) -> loop.Lane:
        """The lane with room for as many elements as its engine has."""
        state = engine.state
        if len(lane.history) == len(state.elements):
            return lane
        scanner = lane.scanner._replace(ceilings=new_ceilings(state, self._longest))
        return lane._replace(scanner=scanner, history=extended(lane.history, len(state.elements)))
