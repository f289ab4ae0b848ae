"""The items whose share moved, each with its steps."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.answers.changes.steps import Timeline, at_gaps, best_cuts, dispersion, paying
from krimp.answers.questions import Questions, as_matrix, questions_in
from krimp.base.arrays import BLOCK, Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.search.order import as_ranks

Dates = NDArray[np.datetime64]

MOST_PERIODS = 2_000
# Weeks are the periods if this many of them have rows; else days or months are.
USUAL_WEEKS = range(8, 157)


class ShareStep(NamedTuple):
    start: np.datetime64
    before: float
    after: float
    kind: str
    """One of rose, fell, new, gone and, for an absence that ends, away and back."""
    bits: float


class History(NamedTuple):
    item: str
    steps: list[ShareStep]
    shares: Floats
    """For each period; NaN if none of its rows answers the item's question."""


class Calendar(NamedTuple):
    days: Dates
    """The days that have rows."""
    every: str
    edges: Int64s
    """Where each period starts among the days, and where the last one ends."""


class Changes(NamedTuple):
    database: Database
    """The rows that have a date."""
    calendar: Calendar
    histories: list[History]
    """The item with the strongest step first."""
    undated: int
    following: int
    """How many further items seemed to move, but no more than the rows' lengths explain."""


def calendar_of(days: Dates, every: str | None) -> Calendar:
    # The first of January 1970 was a Thursday, and weeks start on Monday.
    keys = {"day": days, "week": (days.astype(int) + 3) // 7, "month": days.astype("datetime64[M]")}
    if every is None:
        weeks = len(np.unique(keys["week"]))
        every = "week" if weeks in USUAL_WEEKS else "day" if weeks < USUAL_WEEKS.start else "month"
    elif every not in tuple(keys):
        raise KrimpError(f"every must be day, week or month, not {every!r}")
    firsts = np.unique(keys[every], return_index=True)[1]
    if len(firsts) < 2:
        raise KrimpError(f"all rows are from one {every}, so there is no change to find")
    if len(firsts) > MOST_PERIODS:
        raise KrimpError(
            f"the dates cover {len(firsts):,} {every}s, and the limit is {MOST_PERIODS:,} periods"
        )
    return Calendar(days, every, np.append(firsts, len(days)))


def find_changes(database: Database, dates: Dates, every: str | None = None) -> Changes:
    """`dates` has the day of each row, or NaT."""
    dated = np.flatnonzero(~np.isnat(dates))
    if undated := len(database) - len(dated):
        database, dates = database.take(dated), dates[dated]
    days, day_of = np.unique(dates, return_inverse=True)
    calendar, questions = calendar_of(days, every), questions_in(database)
    edges, histories, following = calendar.edges, [], 0
    price = np.log2((len(edges) - 1) * len(questions.labels) * len(database) ** 0.5)
    for labels, daily, others in _daily_counts(database, questions, days, day_of):
        counts = Timeline(*(np.add.reduceat(each, edges[:-1], axis=1) for each in daily))
        noise = np.maximum(dispersion(daily), dispersion(counts))
        for at, cuts in best_cuts(counts, price * noise):
            own = Timeline(*(each[at] for each in daily))
            bounds = at_gaps(cuts, own.hits, edges)
            kept, bits = paying(bounds, own, others[at], price * noise[at])
            if len(bits):
                shares = counts.hits[at] / np.where(counts.trials[at], counts.trials[at], np.nan)
                steps = _steps(own, kept[:-1], days, bits / noise[at] - price)
                histories.append(History(labels[at], list(steps), shares))
            else:
                following += len(paying(bounds, own, own.trials, price * noise[at])[1]) > 0
    histories.sort(key=lambda history: -max(step.bits for step in history.steps))
    return Changes(database, calendar, histories, undated, following)


def _daily_counts(
    database: Database, questions: Questions, days: Dates, day_of: Int64s
) -> Iterator[tuple[list[str], Timeline, Floats]]:
    """For a few items at a time: their labels, their counts, and those of the other items."""
    matrix = as_matrix(*as_ranks(database, questions.labels), len(questions.labels))
    by_day = as_matrix(np.arange(len(day_of) + 1), day_of.astype(np.int32), len(days))
    all_hits = (by_day.T.tocsr() @ matrix).T.tocsr()
    all_answers, rows, weekdays = questions.matrix @ all_hits, np.bincount(day_of), _weekdays(days)
    size = max(BLOCK // len(days), 1)
    for block in (slice(start, start + size) for start in range(0, len(questions.labels), size)):
        hits, answers = all_hits[block].toarray(), all_answers[questions.of_item[block]].toarray()
        trials = np.where(questions.is_value[block, None], answers, rows)
        expected = np.zeros_like(hits)
        for alike in (weekdays == weekday for weekday in np.unique(weekdays)):
            shares = hits[:, alike].sum(axis=1) / trials[:, alike].sum(axis=1).clip(1)
            expected[:, alike] = shares[:, None] * trials[:, alike]
        yield questions.labels[block], Timeline(hits, expected, trials), answers - hits


def _weekdays(days: Dates) -> Int64s:
    """All days count as alike unless they show a week's rhythm: several a week, over two weeks."""
    numbers = days.astype(np.int64)
    has_rhythm = numbers[-1] - numbers[0] >= 13 and np.median(np.diff(numbers)) < 7
    return numbers % 7 if has_rhythm else np.zeros_like(numbers)


def _steps(counts: Timeline, starts: list[int], days: Dates, bits: Floats) -> Iterator[ShareStep]:
    shares = np.add.reduceat(counts.hits, starts) / np.add.reduceat(counts.trials, starts)
    for at, start in enumerate(starts[1:]):
        before, after = shares[at : at + 2].tolist()
        kind = "rose" if after > before else "fell"
        if not before:
            kind = "back" if at else "new"
        elif not after:
            kind = "gone" if start == starts[-1] else "away"
        yield ShareStep(days[start], before, after, kind, float(bits[at]))
