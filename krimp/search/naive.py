"""Krimp's selection: the talk's Naive, and Naive & Prune."""

from typing import NamedTuple

from krimp.engine.interface import Sizes, Snapshot
from krimp.engine.mining.selection import Selection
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


def naive(selection: Selection, candidates: FrequentSets | ListedSets, run: Run) -> Outcome:
    """Go through the candidates by falling support, and keep each that shortens the objective."""
    engine = selection.engines()[0]
    run.status = lambda: f"support {run.signals[SUPPORT]:,}, {engine.sizes()}"
    for window in candidates.windows():
        selection.go_through(window)
        del window  # Make room for the next one.
        if run.stopped():
            break
    end = int(engine.state.totals["elements"][0])
    inserted = range(end - engine.inserted(), end)
    last_of_support = dict(
        zip(engine.state.elements["support"][inserted].tolist(), inserted, strict=True)
    )
    totals = selection.history()
    history = tuple(Step(support, *Sizes.of(totals[at])) for support, at in last_of_support.items())
    count = candidates.count if candidates.complete else selection.tried()
    return Outcome(engine.snapshot(), count, candidates.complete, history)
