"""Slim: grow the table from unions of elements that are used together, then improve on it.

Greedy growth ends in a local optimum that depends much on its first steps. So it is repeated with
other preferences, and then parts of the best table are torn down and grown again. Only the exact
objective decides what stays. Effort is counted in rows covered, so results do not depend on the
machine's speed.
"""

from collections.abc import Sequence
from math import inf
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from krimp.base.arrays import Int32s
from krimp.engine.bits.engine import BitEngine
from krimp.engine.growth.climbing import Climber
from krimp.engine.growth.echoes import drop_echoes
from krimp.engine.growth.unions import Unions
from krimp.engine.interface import Engine, Sizes
from krimp.engine.lanes import Lanes

Option = TypeVar("Option")

# What a search may spend on improvement, in rows covered, and the share of that for new starts.
EFFORT = 12_000_000
SHARE_FOR_STARTS = 0.4
SHARE_FOR_CLIMBING = 0.1
# Past this share of the limit on growth, a table is not gone over a second time.
SHARE_FOR_SETTLING = 0.3
REBUILDS_PER_PATTERN = 2
MORE_REBUILDS_FOR_EVIDENCE = 60
MOST_TORN_DOWN = 12
# An improvement smaller than this many bits could be drift in the engine's running sums.
IMPROVEMENT = 1e-3
# A stopped search still adopts patterns until it has covered each row this many times.
LAST_COVERS = 3


class Plan(NamedTuple):
    """How one search goes."""

    prune: bool
    effort: float
    work_per_place: int | None = None
    max_work: float = inf
    """Where even growth ends."""


class Search:
    """One engine, and the best table that it has held."""

    def __init__(
        self, engine: Engine, plan: Plan, biases: Sequence[float], seed: int, run: Lanes
    ) -> None:
        self.engine, self.unions = engine, Unions(engine, plan.work_per_place, plan.max_work)
        self.table, self.bits, self._sizes = engine.snapshot(), engine.objective(), engine.sizes()
        self._plan, self._biases, self._random, self._run = plan, biases, Random(seed), run
        self._kept: list[int] = []

    def best_sizes(self) -> Sizes:
        now = self.engine.sizes()
        return now if now.total() < self._sizes.total() else self._sizes

    def adopt(self, itemsets: Sequence[Int32s]) -> None:
        """Start from these itemsets, which come strongest first."""
        last_work = LAST_COVERS * len(self.engine.rows.weights)
        for items in itemsets:
            if self._run.stopped() and self.engine.work() > last_work:
                break
            self.engine.insert(items, self.engine.support(items), pruning=False)

    def explore(self) -> None:
        """Without pruning, this is one growth that never removes anything."""
        first, *others = self._biases
        self._settle(first)
        if not (self._plan.prune and self._plan.effort):
            return
        first_bits = self.bits
        for bias in others:
            if self._may_spend(SHARE_FOR_STARTS):
                self.engine.remove(self.engine.live())
                self._settle(bias)
        rebuilds = REBUILDS_PER_PATTERN * len(self._kept)
        if self._kept and self.engine.counts_evidence:
            rebuilds += MORE_REBUILDS_FOR_EVIDENCE
        for _ in range(round(self._plan.effort * rebuilds)):
            if not self._may_spend(1):
                break
            self._rebuild()
        self._restore()
        if self._may_settle() or self.bits < first_bits:
            self._settle(0.0)
        if not self._run.stopped():
            self._climb()

    def simplify(self) -> None:
        """Trade a few of the best table's bits for fewer patterns."""
        self._restore()
        if not self._run.stopped():
            drop_echoes(self.engine)
            dropped = len(self.engine.live()) < len(self._kept)
            if dropped and self.engine.work() < self._plan.max_work:
                self.engine.prune(self.engine.live())
            self._keep()

    def _grow(self, bias: float) -> None:
        for items, support in self.unions.gains(bias):
            self.engine.insert(items, support, self._plan.prune)
            if self._run.stopped():
                break

    def _settle(self, bias: float) -> None:
        """Grow, and try every removal, until neither changes the table or the work runs low."""
        before = None
        while before != self.engine.live() and not self._run.stopped():
            before = self.engine.live()
            self.unions.forget()
            self._grow(bias)
            if self._plan.prune:
                self.engine.prune(self.engine.live())
            if not self._may_settle():
                break
        self._keep_if_better()

    def _climb(self) -> None:
        """Data that is too sparse for the bit engine has no pairs that are too weak."""
        if not (self.engine.counts_evidence and isinstance(self.engine, BitEngine)):
            return
        self._restore()
        before, last_work = self.bits, self.engine.work() + SHARE_FOR_CLIMBING * EFFORT
        for items in Climber(self.engine).itemsets():
            if self._run.stopped() or self.engine.work() > last_work:
                break
            self.unions.tried += 1
            self.engine.insert(items, self.engine.support(items), pruning=False)
            self._keep_if_better()
            self._restore()
        if self.bits < before:
            self._settle(0.0)

    def _rebuild(self) -> None:
        self._restore()
        self.engine.remove(self._choose_ruin())
        self._grow(self._pick(self._biases))
        if not self._run.stopped():
            self._keep_if_better()

    def _choose_ruin(self) -> list[int]:
        """A few patterns: any, or those most like a random one."""
        patterns = self._kept
        if not patterns:
            return []
        count = self._pick(range(1, MOST_TORN_DOWN + 1))
        keys = np.array([self._random.random() for _ in patterns])
        if self._random.random() < 0.5:
            keys -= self.engine.likeness(self._pick(patterns), patterns) * 100
        return [patterns[i] for i in np.argsort(keys)[:count]]

    def _keep_if_better(self) -> None:
        if self.engine.objective() < self.bits - IMPROVEMENT:
            self._keep()

    def _keep(self) -> None:
        self.table, self.bits = self.engine.snapshot(), self.engine.objective()
        self._kept, self._sizes = self.engine.live(), self.engine.sizes()

    def _restore(self) -> None:
        """Bring the engine back to the best table."""
        live = set(self.engine.live())
        self.engine.remove(sorted(live.difference(self._kept)))
        for i, element in enumerate(self._kept):
            if element not in live and not self._run.stopped():
                self._kept[i] = self.engine.insert(*self.engine.itemset(element), pruning=False)

    def _may_settle(self) -> bool:
        return self.engine.work() <= SHARE_FOR_SETTLING * self._plan.max_work

    def _may_spend(self, share: float) -> bool:
        return self.engine.work() < share * self._plan.effort * EFFORT and not self._run.stopped()

    def _pick(self, options: Sequence[Option]) -> Option:
        # Of Random's methods, only `random` promises the same numbers in every Python version.
        return options[int(self._random.random() * len(options))]
