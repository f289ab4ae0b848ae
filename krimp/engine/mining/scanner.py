"""Drive `scan`: alone while gains come quickly, on every thread once they are far apart."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Bools, Int32s
from krimp.engine.lanes import Lanes
from krimp.engine.mining.batch import Batch, new_batch
from krimp.engine.mining.ceilings import Ceilings, new_ceilings
from krimp.engine.mining.cubes import Cubes, Parts
from krimp.engine.mining.holders import Holders, new_holders
from krimp.engine.mining.members import new_expansion
from krimp.engine.mining.scan import GAIN, PAUSED, Position, scan
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import FRONT

# A step is one cube, candidate or row looked at. After this many, it pays to wake other threads.
PATIENCE = 1_000
# Ceilings rule out less at higher supports. They are set after this many steps in one group, times
# the support, for each row and element.
CEILING_STEPS = 0.05
FOREVER = 1 << 62

Result = tuple[int, int, int, int, int, int]


class Gain(NamedTuple):
    """A candidate that shortens the objective. Gains compare in Krimp's order."""

    first: int
    end: int
    """The cubes of its support are those from `first` to `end`."""
    negative_length: int
    listed_at: int
    """Its cube if ties are listed, and 0 if not."""
    items: list[int]


class Scanner:
    def __init__(self, engine: RowEngine, run: Lanes) -> None:
        self.tried = 0
        self._engine, self._run = engine, run
        self._after = np.empty_like(engine.scratches[0].itemset)
        self._expansions = [new_expansion(engine.state, self._after) for _ in engine.scratches]
        self._pricing: list[tuple[Batch, Ceilings]] = []

    def gains(self, window: Cubes | Parts) -> Iterator[tuple[Int32s, int]]:
        """Each candidate that shortens the table as it is by then, with its support."""
        return self._gains(window) if isinstance(window, Cubes) else self._gains_in_parts(window)

    def _gains(self, cubes: Cubes) -> Iterator[tuple[Int32s, int]]:
        spent, holders = (
            np.empty((len(self._expansions), len(cubes.records)), bool),
            new_holders(cubes),
        )
        position, listed = Position(0, 0, 0, 0, False), self._engine.ties_listed
        while gain := self._next_gain(cubes, holders, spent, position):
            yield self._pass(gain.items), int(cubes.records["support"][gain.first])
            place = gain.listed_at + 1 if listed else gain.first
            position = Position(gain.first, gain.end, len(gain.items), place, not listed)

    def _gains_in_parts(self, parts: Parts) -> Iterator[tuple[Int32s, int]]:
        """The next gain is the first among those that the parts would each have next."""
        length, after = len(self._after), False
        while True:
            best: list[int] = []
            for cubes in parts():
                spent, holders = (
                    np.empty((len(self._expansions), len(cubes.records)), bool),
                    new_holders(cubes),
                )
                position = Position(0, len(cubes.records), length, 0, after, max(len(best), 2))
                if len(cubes.records) and (
                    gain := self._next_gain(cubes, holders, spent, position)
                ):
                    best = min(best, gain.items, key=lambda items: (-len(items), items))
                    support = int(cubes.records["support"][0])
                del cubes  # Make room for the next part.
            if not best or self._run.stopped():
                return
            yield self._pass(best), support
            length, after = len(best), True

    def _pass(self, items: list[int]) -> Int32s:
        """Note that the scan is past this itemset."""
        self._after[: len(items)] = items
        return self._after[: len(items)]

    def _next_gain(
        self, cubes: Cubes, holders: Holders, spent: Bools, position: Position
    ) -> Gain | None:
        state, scratches, lanes = self._engine.state, self._engine.scratches, len(spent)
        if not self._pricing or len(self._pricing[0][0].used) < len(state.elements):
            longest = len(self._after)
            self._pricing = [
                (new_batch(state, longest), new_ceilings(state, longest)) for _ in spent
            ]
        ceiling_steps = int(CEILING_STEPS * (len(state.blocks) + len(state.elements)))

        def scan_lane(lane: int, lanes: int = lanes, patience: int = FOREVER) -> Result:
            memory = state, scratches[lane], self._expansions[lane], *self._pricing[lane]
            return scan(
                *memory, holders, cubes, spent[lane], position, lane, lanes, patience, ceiling_steps
            )

        self._run.signals[FRONT] = FOREVER
        results = [scan_lane(0, 1, PATIENCE if lanes > 1 else FOREVER)]
        outcome, first, end, length, cube, tried = results[0]
        if outcome == PAUSED:
            self.tried += tried
            after = position.after and (first, length) == (position.first, position.length)
            position = Position(first, end, length, cube, after, position.shortest)
            results = self._run.on_lanes(scan_lane, lanes)
        self.tried += sum(result[-1] for result in results)
        listed = self._engine.ties_listed
        gains = [
            Gain(first, end, -length, cube if listed else 0, batch.best[:length].tolist())
            for (outcome, first, end, length, cube, _), (batch, _) in zip(
                results, self._pricing, strict=False
            )
            if outcome == GAIN
        ]
        return None if self._run.stopped() else min(gains, default=None)
