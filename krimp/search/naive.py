"""Krimp's selection: the talk's Naive, and Naive & Prune."""

from typing import NamedTuple

from krimp.engine.interface import Snapshot
from krimp.engine.mining.scanner import Scanner
from krimp.engine.rows.engine import RowEngine
from krimp.engine.signals import SUPPORT
from krimp.model.plaintable import Step
from krimp.search.frequent import FrequentSets
from krimp.search.listed import ListedSets
from krimp.search.run import Run


class Outcome(NamedTuple):
    table: Snapshot
    candidates: int
    finished: bool
    history: tuple[Step, ...] = ()


def naive(
    engine: RowEngine, candidates: FrequentSets | ListedSets, prune: bool, run: Run
) -> Outcome:
    """Go through the candidates by falling support, and keep each that shortens the objective."""
    run.status = lambda: f"support {run.signals[SUPPORT]:,}, {engine.sizes()}"
    scanner = Scanner(engine, run)
    history: dict[int, Step] = {}
    for window in candidates.windows():
        for items, support in scanner.gains(window):
            engine.insert(items, support, prune)
            history[support] = Step(support, *engine.sizes())
            if run.stopped():
                break
        del window  # Make room for the next one.
        if run.stopped():
            break
    finished = candidates.complete
    count = candidates.count if finished else scanner.tried
    return Outcome(engine.snapshot(), count, finished, tuple(history.values()))
