"""From a database and settings to a code table."""

from typing import NamedTuple

import numpy as np

from krimp.base.arrays import Int32s, Int64s
from krimp.base.settings import ItemOrder, Settings
from krimp.data.database import Database
from krimp.data.reading import Reading
from krimp.engine.distinct import DistinctRows, Poll, carry_on, index_rows, merge_equal, sample_of
from krimp.engine.ledger import Pricing
from krimp.engine.mining.selection import Selection
from krimp.model.elements import ElementArrays
from krimp.model.oddness import with_percentiles
from krimp.model.plaintable import PlainTable
from krimp.search.columns import find_columns
from krimp.search.frequent import FrequentSets
from krimp.search.listed import ListedSets
from krimp.search.naive import Outcome, naive
from krimp.search.order import labels_of, order_items, renumbered
from krimp.search.run import Run

# With at most this many items in all rows, preparing and scoring them is too brief to cut short.
BRIEF = 1 << 22
# A run that is out of time takes its percentiles from this many rows.
SAMPLE_ROWS = 1 << 14
# Making, describing and saving a table takes about this long for each item, on a recent processor.
# With many items, the search ends so much earlier, so that all of it fits the time limit.
SECONDS_PER_ITEM, MANY_ITEMS = 6e-6, 50_000
# The same goes for sanitizing, which takes this long for each item of each row.
SANITIZING_SECONDS = 1e-7


class Prepared(NamedTuple):
    """All that a search needs of a database, whose memory can then go."""

    labels: tuple[str, ...]
    rows: DistinctRows
    column_of: Int32s
    reading: Reading


def search_seconds(max_seconds: float | None, database: Database, sanitize: bool) -> float | None:
    """The part of a time limit that preparing and searching may take."""
    if max_seconds is None:
        return None
    saving = SECONDS_PER_ITEM * max(len(database.labels) - MANY_ITEMS, 0)
    return max_seconds - saving - (SANITIZING_SECONDS * len(database.items) if sanitize else 0)


def distinct_rows(
    database: Database, order: ItemOrder, poll: Poll = carry_on
) -> tuple[Int64s, DistinctRows]:
    """The items in item order, and the rows over their ranks."""
    poll()
    items = order_items(database, order)
    starts, values, weights, _ = merge_equal(*renumbered(database, np.argsort(items), poll), poll)
    return items, index_rows(starts, values, weights, len(items), poll)


def prepare(database: Database, order: ItemOrder, poll: Poll = carry_on) -> Prepared:
    if len(database.items) <= BRIEF and len(database.labels) <= MANY_ITEMS:
        poll = carry_on
    items, rows = distinct_rows(database, order, poll)
    poll()
    column_of = find_columns(database, items, rows)
    poll()
    return Prepared(labels_of(database, items), rows, column_of, database.reading)


def select(data: Prepared, settings: Settings, listed: Database | None, run: Run) -> PlainTable:
    labels, rows, column_of, reading = data
    snapshot, candidates, finished, history = _search(data, settings, listed, run)
    is_single = snapshot.elements["length"] == 1
    itemsets = snapshot._replace(elements=snapshot.elements[~is_single]).itemsets()
    usages = np.append([e.usage for e in itemsets], snapshot.elements["usage"][is_single])
    supports = np.append([e.support for e in itemsets], snapshot.elements["support"][is_single])
    arrays = ElementArrays(labels, [e.items for e in itemsets], usages, supports, column_of)
    count = int(rows.weights.sum())
    table = PlainTable(arrays, count, candidates, settings, finished, (), history, reading)
    if not finished and len(rows.items) > BRIEF:
        rows = sample_of(rows, SAMPLE_ROWS)
    weights = rows.weights * (count / rows.weights.sum())
    return with_percentiles(table, Database(labels, rows.starts, rows.items), weights)


def unsearched(database: Database, settings: Settings) -> PlainTable:
    """The table of single items, for a run that was stopped before its data was prepared."""
    items, count = order_items(database, settings.item_order), len(database)
    labels, supports = labels_of(database, items), database.supports[items]
    arrays = ElementArrays(labels, [], supports, supports, find_columns(database, items, None))
    table = PlainTable(arrays, count, 0, settings, finished=False, reading=database.reading)
    sample = database[:: count // SAMPLE_ROWS + 1]
    sample = Database(labels, *renumbered(sample, np.argsort(items)))
    return with_percentiles(table, sample, np.full(len(sample), count / len(sample)))


def _search(data: Prepared, settings: Settings, listed: Database | None, run: Run) -> Outcome:
    pricing = Pricing(settings.objective, data.column_of, settings.ties == "listed")
    if settings.min_support is None:
        from krimp.search.stages import grow  # Krimp starts sooner without it.

        return grow(data.rows, pricing, settings.prune, settings.effort, run)
    selection = Selection(data.rows, pricing, settings.prune, run)
    candidates = (
        FrequentSets(data.rows, settings.min_support, settings.source == "closed", run)
        if listed is None
        else ListedSets(listed, data.labels, settings.min_support, selection, run)
    )
    return naive(selection, candidates, run)
