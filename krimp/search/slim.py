"""Slim: grow the table from unions of elements that are used together, then improve on it.

Greedy growth ends in a local optimum that depends much on its first steps. So it is repeated with
other preferences, and then parts of the best table are torn down and grown again. Only the exact
objective decides what stays. Effort is counted in rows covered, so results do not depend on the
machine's speed.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np

from krimp.engine.engine import Engine, Sizes
from krimp.engine.rows import Rows
from krimp.engine.state import STOP, Rules
from krimp.engine.unions import Unions
from krimp.run import Run
from krimp.search.naive import Outcome

Option = TypeVar("Option")


class Plan(NamedTuple):
    biases: tuple[tuple[float, ...], ...]
    """For each independent search, its starts. A bias of 0 prefers the largest gain, as the paper
    does; one near 1 prefers the largest gain per row."""
    prune_again: bool
    rebuilds_per_pattern: int


PLAN = Plan(((0.0, 0.75, 0.25), (0.5, 0.125, 0.875)), prune_again=True, rebuilds_per_pattern=2)
# What a search may spend on improvement, in rows covered, and the share of that for new starts.
EFFORT = 12_000_000
SHARE_FOR_STARTS = 0.4
MOST_TORN_DOWN = 12
# An improvement smaller than this many bits could be drift in the engine's running sums.
IMPROVEMENT = 1e-3


def slim(rows: Rows, rules: Rules, prune: bool, effort: float, run: Run) -> Outcome:
    """The best table of all searches. Without pruning, one growth that never removes anything."""
    searches = [
        Search(Engine(rows, rules, run), prune, effort, Random(seed), run)
        for seed in range(len(PLAN.biases) if prune else 1)
    ]
    run.status = lambda: str(min((search.best_sizes() for search in searches), key=Sizes.total))
    lanes = min(run.threads, len(searches))

    def search_lane(lane: int) -> None:
        for i in range(lane, len(searches), lanes):
            searches[i].explore(PLAN.biases[i])

    run.on_lanes(search_lane, lanes)
    best = min(searches, key=lambda search: round(search.bits, 3))
    tried = sum(search.unions.tried for search in searches)
    return Outcome(best.table, tried, finished=not run.signals[STOP])


class Search:
    """One engine, and the best table that it has held."""

    def __init__(
        self, engine: Engine, prune: bool, effort: float, random: Random, run: Run
    ) -> None:
        self.engine, self.unions = engine, Unions(engine)
        self.table, self.bits, self._sizes = engine.table(), engine.objective(), engine.sizes()
        self._prune, self._random, self._run = prune, random, run
        self._effort = effort
        self._kept: list[int] = []

    def best_sizes(self) -> Sizes:
        return self.engine.sizes() if self.engine.objective() < self.bits else self._sizes

    def explore(self, biases: tuple[float, ...]) -> None:
        self._settle(biases[0])
        if not self._prune:
            return
        for bias in biases[1:]:
            if self._may_spend(SHARE_FOR_STARTS * EFFORT):
                self.engine.remove(self.engine.live())
                self._settle(bias)
        for _ in range(round(self._effort * PLAN.rebuilds_per_pattern * len(self._kept))):
            if not self._may_spend(EFFORT):
                break
            self._restore()
            self.engine.remove(self._choose_ruin())
            self._grow(self._pick(biases))
            self._keep_if_better()
        self._restore()
        self._settle(0.0)

    def _grow(self, bias: float) -> None:
        for items, support in self.unions.gains(bias):
            self.engine.insert(items, support, self._prune)
            if self._run.stopped():
                break

    def _settle(self, bias: float) -> None:
        """Grow, and try every removal, until neither changes the table."""
        before = None
        while before != self.engine.live() and not self._run.stopped():
            before = self.engine.live()
            self.unions.forget_rejections()
            self._grow(bias)
            if self._prune and PLAN.prune_again:
                self.engine.prune(self.engine.live())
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
            self.table, self.bits = self.engine.table(), self.engine.objective()
            self._kept, self._sizes = self.engine.live(), self.engine.sizes()

    def _restore(self) -> None:
        """Bring the engine back to the best table."""
        live = set(self.engine.live())
        self.engine.remove(sorted(live.difference(self._kept)))
        for i, element in enumerate(self._kept):
            if element not in live and not self._run.stopped():
                self._kept[i] = self.engine.insert(*self.engine.itemset(element), pruning=False)

    def _may_spend(self, effort: float) -> bool:
        return self.engine.scratches[0].work[0] < self._effort * effort and not self._run.stopped()

    def _pick(self, options: Sequence[Option]) -> Option:
        # Of Random's methods, only `random` promises the same numbers in every Python version.
        return options[int(self._random.random() * len(options))]
