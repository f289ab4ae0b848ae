"""One lane's side of the selection loop: its engine, and the memory that the loop asks for."""

import time

import numpy as np

from krimp.base.arrays import Bools, Int32s
from krimp.engine.interface import extended
from krimp.engine.ledger import PADDING, TOTALS
from krimp.engine.mining import loop
from krimp.engine.mining.ceilings import new_ceilings
from krimp.engine.mining.cubes import Cubes
from krimp.engine.mining.gains import new_findings
from krimp.engine.mining.kept import KeptRows
from krimp.engine.mining.members import new_expansion
from krimp.engine.mining.scan import POSITION, Scanner
from krimp.engine.rows.engine import RowEngine

SLEEP_SECONDS = 1e-4


class Replica:
    """Each thread must make its own, so that no two write to one cache line."""

    def __init__(self, engine: RowEngine, number: int) -> None:
        self.engine, self._number, self._longest = engine, number, len(engine.trial.itemset)
        self.position, self.progress = np.zeros(PADDING, POSITION), np.zeros(PADDING, loop.PROGRESS)
        self.findings = new_findings(self._longest)
        self.history = np.zeros(0, TOTALS)
        self._expansion = new_expansion(engine.state, self._longest)

    def catch_up(self, leader: "Replica") -> None:
        """Take over the leader's table and position."""
        self.engine, self.position[0] = leader.engine.copy(), leader.position[0]
        self._expansion.last_gain[:] = leader._expansion.last_gain

    def accept_gains(
        self,
        cubes: Cubes,
        kept_rows: KeptRows,
        spent: Bools,
        gains: Int32s,
        pruning: bool,
        most: int,
    ) -> bool:
        """See `loop.accept_gains`; `gains` has a row for each lane. Returns whether it is done."""
        engine, self.progress[0] = self.engine, (loop.SCANNING, 0, most)
        while True:
            if len(self.history) < len(engine.state.elements):
                self.history = extended(self.history, len(engine.state.elements))
                self._ceilings = new_ceilings(engine.state, self._longest)
            memory = self.position, self._expansion, self.findings, self._ceilings, kept_rows, spent
            scanner = Scanner(*memory, self._number, gains.shape[1])
            lane = loop.Lane(self.progress, scanner, gains, self.history)
            work = engine.state, engine.trial, lane, cubes, pruning
            while (stage := loop.accept_gains(*work)) == loop.MEETING:
                time.sleep(SLEEP_SECONDS)
            if stage != loop.INSERTING:
                return stage == loop.DONE
            engine.make_room(int(self.position["length"][0]))
