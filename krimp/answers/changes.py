"""Cut each item's share over time into the constant stretches that write it in the fewest bits."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.answers.blanks import with_written_noes
from krimp.answers.comparing.apart import SetApart
from krimp.answers.comparing.scales import scale_of
from krimp.answers.questions import Questions, as_matrix, questions_in, saving
from krimp.base.arrays import BLOCK, Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.reading import first_few
from krimp.reading.dates import DAY, in_full
from krimp.search.order import as_ranks

Dates = NDArray[np.datetime64]

MOST_PERIODS = 2_000
# Weeks are the periods if this many of them have rows; else days or months are.
USUAL_WEEKS = range(8, 157)
# A share may move with the length of the rows to this power before it counts as moving by itself.
# Rare items grow somewhat faster than the length, since a row holds a common one only once.
_LENGTH_POWER = 1.5


class Timeline(NamedTuple):
    """Arrays with time as their last axis."""

    hits: Floats
    """The rows that have the item."""
    expected: Floats
    """How many would have it if nothing changed."""
    trials: Floats
    """The rows that could have it."""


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


class Changes(NamedTuple):
    database: Database
    """The rows that have a date."""
    days: Dates
    """The days that have rows."""
    every: str
    edges: Int64s
    """Where each period starts among the days, and where the last one ends."""
    histories: list[History]
    """The item with the strongest step first."""
    undated: int
    following: int
    """How many further items seemed to move, but no more than the rows' lengths explain."""


def _day_of_each_row(apart: SetApart) -> Dates:
    """A transaction's day is that of its earliest line. A row without any has NaT."""
    sheet, name, column = apart
    column = column.spelled().relabelled(in_full)
    scale, name = scale_of(column, name, sheet.database.reading), first_few([name])
    if not scale or scale.kind != "date":
        raise KrimpError(f"--by (by=) needs dates such as 2024-01-31, but {name} holds no dates")
    is_used, first = sheet.row_of >= 0, np.full(len(sheet.database), np.nan)
    row_of, days = sheet.row_of[is_used], scale.values[is_used] // DAY
    np.fmin.at(first, row_of, days)
    apart.check_mixed(len(np.unique(row_of[days > first[row_of] + 1])))  # One may pass midnight.
    return first.astype("datetime64[D]")


def periods_of(days: Dates, every: str | None) -> tuple[str, Int64s]:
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
    return every, np.append(firsts, len(days))


def find_changes(apart: SetApart, every: str | None) -> Changes:
    database, dates = with_written_noes(apart.sheet), _day_of_each_row(apart)
    dated = np.flatnonzero(~np.isnat(dates))
    if undated := len(database) - len(dated):
        database, dates = database.take(dated), dates[dated]
    days, day_of = np.unique(dates, return_inverse=True)
    every, edges = periods_of(days, every)
    questions, histories, following = questions_in(database), [], 0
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
    return Changes(database, days, every, edges, histories, undated, following)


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


def dispersion(counts: Timeline) -> Floats:
    """For each item, how many times more its neighbouring periods differ than chance explains.

    The largest difference is left out, since it may be a step. What exceeds chance is doubled, as
    it is only an estimate, and too low a one would let noise through.
    """
    hits, expected, trials = (each[:, 1:] + each[:, :-1] for each in counts)
    later = counts.expected[:, 1:] / expected.clip(1e-9)
    variance = hits * later * (1 - later) * (1 - hits / trials.clip(1))
    squares = (counts.hits[:, 1:] - hits * later) ** 2
    ratios = np.where(variance > 1e-9, squares / variance.clip(1e-9), 1)
    mean = (ratios.sum(axis=1) - ratios.max(axis=1) + 1) / ratios.shape[1]
    return np.asarray(np.maximum(2 * mean - 1, 1))


def best_cuts(counts: Timeline, prices: Floats) -> Iterator[tuple[int, list[int]]]:
    """Each item with a cut that pays its price, and the periods at which its stretches start."""
    promising = np.flatnonzero(saving(*counts).sum(axis=1) > prices)
    sums = _running(np.array(counts)[:, promising])
    items, periods = np.arange(len(promising)), counts.hits.shape[1]
    # For the periods before each end: the most that cuts save, and where the last stretch starts.
    most, starts = np.zeros((len(items), periods + 1)), np.zeros((len(items), periods + 1), int)
    for end in range(1, periods + 1):
        totals = most[:, :end] + saving(*(sums[..., end, None] - sums[..., :end]))
        starts[:, end] = totals.argmax(axis=1)
        most[:, end] = totals[items, starts[:, end]] - prices[promising]
    for at in np.flatnonzero(starts[:, -1]):
        cuts = [periods]
        while cuts[0]:
            cuts.insert(0, int(starts[at, cuts[0]]))
        yield int(promising[at]), cuts[:-1]


def at_gaps(cuts: list[int], hits: Floats, edges: Int64s) -> list[int]:
    """The days at which the stretches start, and the end. `edges` are those of the periods.

    Where an item is absent from a stretch, but for its first and last period, the stretch becomes
    just the days of that absence. So an item that starts on a Friday is new from that Friday.
    """
    periods = [*cuts, len(edges) - 1]
    days, seen = edges[periods].tolist(), np.flatnonzero(np.concatenate([[1], hits, [1]])) - 1
    for at, (start, end) in enumerate(pairwise(periods)):
        if end - start > 3:
            start, end = start + (start > 0), end - (end < periods[-1])
        if not hits[edges[start] : edges[end]].any():
            next_seen = np.searchsorted(seen, edges[start])
            days[at : at + 2] = seen[next_seen - 1] + 1, seen[next_seen]
    return sorted(set(map(int, days)))


def paying(
    days: list[int], counts: Timeline, others: Floats, price: float
) -> tuple[list[int], Floats]:
    """The days whose cuts pay in plain shares, beyond what the rows' lengths explain; their bits.

    `others` counts the other items of the item's question on each day.
    """
    days, sums = list(days), _running(np.array([counts.hits, counts.trials, others]))
    while len(days) > 2:
        hits, trials, others = np.diff(sums[:, days])
        shares, lengths = hits / trials.clip(1), (others + 1) / trials.clip(1)
        moved, grown = np.sign(np.diff(shares)), (lengths[1:] / lengths[:-1]) ** _LENGTH_POWER
        allowed = np.where(np.sign(grown - 1) == moved, grown, 1)
        both = hits[1:] + hits[:-1]
        earlier = both * trials[:-1] / (trials[:-1] + trials[1:] * allowed).clip(1e-9)
        bits = saving(hits[:-1], earlier, trials[:-1])
        bits += saving(hits[1:], both - earlier, trials[1:])
        bits[np.sign(earlier - hits[:-1]) != moved] = 0
        if bits.min() > price:
            return days, bits
        del days[1 + int(bits.argmin())]
    return days, np.zeros(0)


def _running(values: Floats) -> Floats:
    """The sum of all values before each place along the last axis, and of all."""
    return np.concatenate([np.zeros((*values.shape[:-1], 1)), values.cumsum(axis=-1)], axis=-1)
