"""From a database and settings to a code table."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, starts_of
from krimp.base.settings import ItemOrder, Settings
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.engine.distinct import DistinctRows, Poll, carry_on, index_rows, merge_equal, sample_of
from krimp.engine.interface import RankedElement
from krimp.engine.ledger import Pricing
from krimp.engine.rows.engine import RowEngine
from krimp.model.code import Columns, Element
from krimp.model.plaintable import PlainTable
from krimp.model.scoring import with_percentiles
from krimp.search.columns import find_columns
from krimp.search.frequent import FrequentSets
from krimp.search.listed import ListedSets
from krimp.search.naive import Outcome, naive
from krimp.search.order import as_ranks, order_items
from krimp.search.run import Run

# With at most this many items in all rows, preparing and scoring them is too brief to cut short.
BRIEF = 1 << 22
# A run that is out of time takes its percentiles from this many rows.
SAMPLE_ROWS = 1 << 14
# Making, describing and saving a table takes about this long for each item, on a recent processor.
# With many items, the search ends so much earlier, so that all of it fits the time limit.
SECONDS_PER_ITEM, MANY_ITEMS = 3e-5, 50_000


class Prepared(NamedTuple):
    """All that a search needs of a database, whose memory can then go."""

    labels: list[str]
    rows: DistinctRows
    column_of: Int32s
    reading: Reading


def search_seconds(max_seconds: float | None, database: Database) -> float | None:
    """The part of a time limit that preparing and searching may take."""
    if max_seconds is None:
        return None
    return max_seconds - SECONDS_PER_ITEM * max(len(database.labels) - MANY_ITEMS, 0)


def distinct_rows(
    database: Database, order: ItemOrder, poll: Poll = carry_on
) -> tuple[list[str], DistinctRows]:
    """The labels in item order, and the rows over their ranks."""
    if len(database.items) <= BRIEF and len(database.labels) <= MANY_ITEMS:
        poll = carry_on
    poll()
    labels = [database.labels[item] for item in order_items(database, order)]
    starts, items, weights, _ = merge_equal(*as_ranks(database, labels, poll), poll)
    return labels, index_rows(starts, items, weights, len(labels), poll)


def prepare(database: Database, order: ItemOrder, poll: Poll = carry_on) -> Prepared:
    labels, rows = distinct_rows(database, order, poll)
    return Prepared(labels, rows, find_columns(database, labels, rows), database.reading)


def select(data: Prepared, settings: Settings, listed: Database | None, run: Run) -> PlainTable:
    labels, rows, column_of, reading = data
    outcome, count = _search(data, settings, listed, run), int(rows.weights.sum())
    table = _as_table(outcome, labels, column_of, count, settings, reading)
    if not table.finished and len(rows.items) > BRIEF:
        rows = sample_of(rows, SAMPLE_ROWS)
    weights = rows.weights * (count / rows.weights.sum())
    return with_percentiles(table, Database(tuple(labels), rows.starts, rows.items), weights)


def unsearched(database: Database, settings: Settings) -> PlainTable:
    """The table of single items, for a run that was stopped before its data was prepared."""
    items, count = order_items(database, settings.item_order), len(database)
    labels, supports = [database.labels[item] for item in items], database.supports[items].tolist()
    singles = [RankedElement([rank], support, support) for rank, support in enumerate(supports)]
    column_of, outcome = find_columns(database, labels, None), Outcome(singles, 0, finished=False)
    table = _as_table(outcome, labels, column_of, count, settings, database.reading)
    sample = database[:: count // SAMPLE_ROWS + 1]
    return with_percentiles(table, sample, np.full(len(sample), count / len(sample)))


def _as_table(
    outcome: Outcome,
    labels: list[str],
    column_of: Int32s,
    rows: int,
    settings: Settings,
    reading: Reading,
) -> PlainTable:
    return PlainTable(
        elements=tuple(
            Element(tuple(map(labels.__getitem__, items)), usage, support)
            for items, usage, support in outcome.table
        ),
        rows=rows,
        candidates=outcome.candidates,
        settings=settings,
        finished=outcome.finished,
        history=outcome.history,
        reading=reading,
        columns=_labelled(column_of, labels),
    )


def _search(data: Prepared, settings: Settings, listed: Database | None, run: Run) -> Outcome:
    pricing = Pricing(settings.objective, data.column_of, settings.ties == "listed")
    if settings.min_support is None:
        from krimp.search.stages import grow  # Krimp starts sooner without it.

        return grow(data.rows, pricing, settings.prune, settings.effort, run)
    engine = RowEngine(data.rows, pricing, run, run.threads)
    candidates = (
        FrequentSets(data.rows, settings.min_support, settings.source == "closed", run)
        if listed is None
        else ListedSets(listed, data.labels, settings.min_support, engine, run)
    )
    return naive(engine, candidates, settings.prune, run)


def _labelled(column_of: Int32s, labels: list[str]) -> Columns:
    ordered = tuple(map(labels.__getitem__, np.argsort(column_of, kind="stable").tolist()))
    bounds = starts_of(np.bincount(column_of)).tolist()
    return tuple([ordered[start:end] for start, end in pairwise(bounds)])
