"""Drive `scan`: alone while gains come quickly, on every thread once they are far apart."""

from collections.abc import Iterator

import numpy as np

from krimp.base.arrays import Bools, Int32s
from krimp.engine.lanes import Lanes
from krimp.engine.mining.cubes import Cubes
from krimp.engine.mining.members import new_expansion
from krimp.engine.mining.scan import GAIN, PAUSED, Position, scan
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import FRONT

# Steps, of a cube or a row each, after which waking other threads pays.
PATIENCE = 1_500
FOREVER = 1 << 62

# In Krimp's order: the support's cubes, minus the length, the cube if ties are listed, the items.
Gain = tuple[int, int, int, int, list[int]]
Result = tuple[int, int, int, int, int, int]


class Scanner:
    def __init__(self, engine: RowEngine, run: Lanes) -> None:
        self.tried = 0
        self._engine, self._run = engine, run
        self._after = np.empty_like(engine.scratches[0].itemset)
        self._expansions = [new_expansion(engine.state, self._after) for _ in engine.scratches]

    def gains(self, cubes: Cubes) -> Iterator[tuple[Int32s, int]]:
        """Each candidate that shortens the table as it is by then, with its support."""
        spent = [np.empty(len(cubes.records), bool) for _ in self._expansions]
        position = Position(0, 0, 0, 0, False)
        while gains := self._next_gains(cubes, spent, position):
            first, end, negative_length, cube, items = min(gains)
            self._after[: len(items)] = items
            yield self._after[: len(items)], int(cubes.records["support"][first])
            listed = self._engine.ties_listed
            place = cube + 1 if listed else first
            position = Position(first, end, -negative_length, place, not listed)

    def _next_gains(self, cubes: Cubes, spent: list[Bools], position: Position) -> list[Gain]:
        """Gains from the position on, of which the least is the next."""
        state, scratches, expansions = self._engine.state, self._engine.scratches, self._expansions

        def scan_lane(lane: int, lanes: int = len(spent), patience: int = FOREVER) -> Result:
            memory = state, scratches[lane], expansions[lane], cubes, spent[lane]
            return scan(*memory, position, lane, lanes, patience)

        self._run.signals[FRONT] = FOREVER
        results = [scan_lane(0, 1, PATIENCE if len(spent) > 1 else FOREVER)]
        outcome, first, end, length, cube, tried = results[0]
        if outcome == PAUSED:
            self.tried += tried
            after = position.after and (first, length) == (position.first, position.length)
            position = Position(first, end, length, cube, after)
            results = self._run.on_lanes(scan_lane, len(spent))
        self.tried += sum(result[-1] for result in results)
        if self._run.stopped():
            return []
        listed = self._engine.ties_listed
        return [
            (first, end, -length, cube * listed, expansions[lane].best[:length].tolist())
            for lane, (outcome, first, end, length, cube, _) in enumerate(results)
            if outcome == GAIN
        ]
