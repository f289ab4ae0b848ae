"""Slim: grow the table from unions of elements that are used together, then improve on it.

Greedy growth ends in a local optimum that depends much on its first steps. So it is repeated with
other preferences, and then parts of the best table are torn down and grown again, until that stops
gaining. Only the exact objective decides what stays. Work is counted in rows covered and not in
seconds, so results do not depend on the machine's speed.
"""

from collections.abc import Sequence
from math import inf
from random import Random
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Int64s
from krimp.engine.bits.engine import BitEngine
from krimp.engine.growth.climbing import Climber
from krimp.engine.growth.echoes import drop_echoes
from krimp.engine.growth.ruins import Ruins, below
from krimp.engine.growth.unions import Unions
from krimp.engine.interface import Engine, Sizes

# No new start and no rebuild begins after this much work, times the effort.
MOST_WORK = 4_000_000
# Rebuilding ends when it has not shortened the total by this share
PROGRESS = 0.001
# in so many tries, and in so many times the work of the first growth. Under the evidence code there
# are far fewer patterns, so tries are cheap, and more of the gains depend on a guess.
PATIENCE, PATIENCE_FOR_EVIDENCE = (32, 3), (64, 10)
# A table is not gone over again once this much work has gone into it, or past MOST_WORK.
SETTLING_WORK = 2_000_000
# This share of the rebuilds starts from a guessed itemset.
SHARE_WITH_A_GUESS = 0.5
CLIMBING_WORK = 1_200_000
# An improvement smaller than this many bits could be drift in the engine's running sums.
IMPROVEMENT = 1e-3
# A stopped search still adopts patterns until it has covered each row this many times.
LAST_COVERS = 3


class Plan(NamedTuple):
    """How far one search goes."""

    prune: bool
    effort: float
    max_work: float
    """Where even growth ends."""
    max_patterns: float = inf
    """With more than these the table is crowded, and the search ends."""


class Search:
    """One engine, and the best table that it has held."""

    _patterns: Int64s
    _ruins: Ruins | None

    def __init__(self, engine: Engine, plan: Plan) -> None:
        self.engine, self.unions = engine, Unions(engine, plan.max_work, plan.max_patterns)
        self._plan = plan
        self._keep()

    def best_sizes(self) -> Sizes:
        return min(self._sizes, self.engine.sizes(), key=Sizes.total)

    def strongest_first(self) -> list[Int32s]:
        """The best table's used patterns, by the number of code words that they spare."""
        elements = self.table.elements
        used = elements[(elements["usage"] > 0) & (elements["length"] > 1)]
        patterns = self.table._replace(elements=used).itemsets()
        patterns.sort(key=lambda e: -e.usage * (len(e.items) - 1))
        return [np.array(e.items, np.int32) for e in patterns]

    def adopt(self, itemsets: Sequence[Int32s]) -> None:
        """Start from these itemsets, which come strongest first."""
        last_work = LAST_COVERS * len(self.engine.rows.weights)
        for items in itemsets:
            if self.engine.stopped() and self.engine.work() > last_work:
                break
            self.engine.insert(items, self.engine.support(items), pruning=False)

    def explore(self, biases: Sequence[float], seed: int) -> None:
        """Grow with the first bias, and improve with all of them.

        Data that is too large and sparse for the bit engine gains nothing from being improved.
        """
        self._settle(biases[0])
        if self._plan.prune and isinstance(self.engine, BitEngine) and not self.unions.crowded():
            self._improve(self.engine, biases, Random(seed))

    def finish(self) -> None:
        """Under the evidence code: climb, and trade a few bits for fewer patterns."""
        if not (self._plan.prune and self.engine.counts_evidence):
            return
        if self._plan.effort and isinstance(self.engine, BitEngine) and not self.engine.stopped():
            self._climb(self.engine)
        if not self.engine.stopped():
            if drop_echoes(self.engine):
                self._prune(thoroughly=self.engine.work() <= SETTLING_WORK)
            self._keep()

    def _settle(self, bias: float) -> None:
        """Grow, and try every removal, until that changes nothing or takes too long.

        Without pruning, nothing is removed.
        """
        before, start = None, self.engine.work()
        last_work = max(self._plan.effort, 1) * (min(start, MOST_WORK) + SETTLING_WORK)
        while before != self.engine.live() and not self.engine.stopped():
            before = self.engine.live()
            self.unions.forget()
            self.unions.grow(bias, self._plan.prune)
            if self.unions.crowded():
                break
            if self._plan.prune:
                self._prune(thoroughly=self.engine.work() <= last_work)
            if self.engine.work() > last_work:
                break
        self._keep_if_better()

    def _prune(self, thoroughly: bool) -> None:
        """Try to remove every pattern, or the less used half: the others nearly always stay."""
        live = np.array(self.engine.live(), np.int64)
        by_usage = live[np.argsort(self.engine.ledger.elements["usage"][live], kind="stable")]
        self.engine.prune(by_usage[: None if thoroughly else len(live) // 2].tolist())

    def _improve(self, engine: BitEngine, biases: Sequence[float], random: Random) -> None:
        first_bits, first_work, effort = self.bits, engine.work(), self._plan.effort
        last_work = effort * MOST_WORK
        for bias in biases[1:]:
            if engine.work() + first_work < last_work and not self.engine.stopped():
                engine.restore(self._patterns[:0])
                self._settle(bias)
        least_tries, times = PATIENCE_FOR_EVIDENCE if engine.counts_evidence else PATIENCE
        goal, tries, since = inf, 0, 0
        while len(self._patterns) and engine.work() < last_work and not engine.stopped():
            if self.bits < goal:
                goal, tries, since = self.bits * (1 - PROGRESS), 0, engine.work()
            elif min(tries / least_tries, (engine.work() - since) / (times * first_work)) >= effort:
                break
            self._rebuild(engine, biases[below(len(biases), random)], random)
            tries += 1
        self._patterns = engine.restore(self._patterns)
        if self.bits < first_bits and not engine.stopped():
            self._settle(0.0)

    def _rebuild(self, engine: BitEngine, bias: float, random: Random) -> None:
        """Tear down a few patterns of the best table, and grow again."""
        self._ruins = self._ruins or Ruins(engine, self._patterns)
        staying = self._ruins.staying(random)
        self._patterns[staying] = engine.restore(self._patterns[staying])
        if random.random() < SHARE_WITH_A_GUESS:
            self._guess(random)
        self.unions.grow(bias, pruning=True)
        if not engine.stopped():
            self._keep_if_better()

    def _guess(self, random: Random) -> None:
        """Grow the table around two or three items of some row, and only then judge those.

        This finds groups of patterns of which none pays on its own.
        """
        engine, rows = self.engine, self.engine.rows
        row = below(len(rows.weights), random)
        items = rows.items[rows.starts[row] : rows.starts[row + 1]]
        chosen = items[sorted({below(len(items), random) for _ in items[:3]})]
        if len(chosen) > 1:
            guess = engine.insert(chosen, engine.support(chosen), pruning=False)
            self.unions.grow(0.0, pruning=True)
            if engine.ledger.keys[guess]:
                engine.prune([guess])

    def _climb(self, engine: BitEngine) -> None:
        before, last_work = self.bits, engine.work() + CLIMBING_WORK
        for items in Climber(engine).itemsets():
            if self.engine.stopped() or engine.work() > last_work:
                break
            pattern = engine.insert(items, engine.support(items), pruning=False)
            if not self._keep_if_better():
                engine.remove([pattern])
        if self.bits < before:
            self._settle(0.0)

    def _keep_if_better(self) -> bool:
        if better := self.engine.objective() < self.bits - IMPROVEMENT:
            self._keep()
        return better

    def _keep(self) -> None:
        self.table, self.bits = self.engine.snapshot(), self.engine.objective()
        self._patterns = np.array(self.engine.live(), np.int64)
        self._sizes = self.engine.sizes()
        self._ruins = None
