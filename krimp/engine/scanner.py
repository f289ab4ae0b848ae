"""Drive `scan`: alone while gains come quickly, on every thread once they are far apart."""

from collections.abc import Iterator

import numpy as np

from krimp.arrays import Int32s
from krimp.engine.cubes import Cubes
from krimp.engine.engine import Engine
from krimp.engine.scan import FRESH, GAIN, PAUSED, Position, new_expansion, scan
from krimp.engine.state import FRONT
from krimp.run import Run

# Steps, of a cube or a row each, after which waking other threads pays.
PATIENCE = 1_500
FOREVER = 1 << 62

Gain = tuple[int, int, int, list[int]]


class Scanner:
    def __init__(self, engine: Engine, run: Run) -> None:
        self.tried = 0
        self._engine, self._run = engine, run
        self._after = np.empty_like(engine.scratches[0].itemset)
        self._expansions = [new_expansion(engine.state, self._after) for _ in engine.scratches]

    def gains(self, cubes: Cubes) -> Iterator[tuple[Int32s, int]]:
        """Each candidate that shortens the table as it is by then, with its support."""
        position = Position(0, FRESH, 0, False)
        while gains := self._next_gains(cubes, position):
            first, negative_length, cube, items = min(gains)
            self._after[: len(items)] = items
            yield self._after[: len(items)], int(cubes.records[first]["support"])
            listed = self._engine.ties_listed
            position = Position(first, -negative_length, cube + 1 if listed else first, not listed)

    def _next_gains(self, cubes: Cubes, position: Position) -> list[Gain]:
        """Each lane's first gain from the position on, as keys that sort in Krimp's order."""
        lanes = len(self._expansions)
        self._run.signals[FRONT] = FOREVER
        results = [self._scan(cubes, position, 0, 1, PATIENCE if lanes > 1 else FOREVER)]
        outcome, first, length, cube, _ = results[0]
        if outcome == PAUSED:
            self.tried += results[0][-1]
            after = position.after and (first, length) == (position.first, position.length)
            paused = Position(first, length, cube, after)
            results = self._run.on_lanes(
                lambda lane: self._scan(cubes, paused, lane, lanes, FOREVER), lanes
            )
        self.tried += sum(result[-1] for result in results)
        if self._run.stopped():
            return []
        listed = self._engine.ties_listed
        return [
            (first, -length, cube * listed, self._expansions[lane].best[:length].tolist())
            for lane, (outcome, first, length, cube, _) in enumerate(results)
            if outcome == GAIN
        ]

    def _scan(
        self, cubes: Cubes, position: Position, lane: int, lanes: int, patience: int
    ) -> tuple[int, int, int, int, int]:
        state, scratch = self._engine.state, self._engine.scratches[lane]
        return scan(state, scratch, self._expansions[lane], cubes, position, lane, lanes, patience)
