"""Krimp's selection: the talk's Naive, and Naive & Prune."""

from typing import NamedTuple

from krimp.engine.base import Itemset
from krimp.engine.engine import Engine
from krimp.engine.scanner import Scanner
from krimp.engine.state import SUPPORT
from krimp.plaintable import Step
from krimp.run import Run
from krimp.search.frequent import FrequentSets
from krimp.search.listed import ListedSets


class Outcome(NamedTuple):
    table: list[Itemset]
    candidates: int
    finished: bool
    history: tuple[Step, ...] = ()


def naive(engine: Engine, candidates: FrequentSets | ListedSets, prune: bool, run: Run) -> Outcome:
    """Go through the candidates by falling support, and keep each that shortens the objective."""
    run.status = lambda: f"support {run.signals[SUPPORT]:,}, {engine.sizes()}"
    scanner = Scanner(engine, run)
    history: dict[int, Step] = {}
    for cubes in candidates.windows():
        for items, support in scanner.gains(cubes):
            engine.insert(items, support, prune)
            history[support] = Step(support, *engine.sizes())
            if run.stopped():
                break
        del cubes  # Make room for the next window.
        if run.stopped():
            break
    finished = candidates.complete
    count = candidates.count if finished else scanner.tried
    return Outcome(engine.table(), count, finished, tuple(history.values()))
