"""From a database and settings to a code table."""

from krimp.codetable import CodeTable, Element
from krimp.database import Database
from krimp.engine.engine import Engine
from krimp.engine.rows import Rows, index_rows, merge_equal
from krimp.order import order_items, ranked
from krimp.run import Run
from krimp.search.frequent import FrequentSets
from krimp.search.listed import ListedSets
from krimp.search.naive import Outcome, naive
from krimp.settings import ItemOrder, Settings


def distinct_rows(database: Database, order: ItemOrder) -> tuple[list[str], Rows]:
    """The labels in item order, and the rows over their ranks."""
    labels = [database.labels[item] for item in order_items(database, order)]
    return labels, index_rows(*merge_equal(*ranked(database, labels)), len(labels))


def select(database: Database, settings: Settings, listed: Database | None, run: Run) -> CodeTable:
    labels, rows = distinct_rows(database, settings.item_order)
    engine = Engine(rows, settings.objective == "total", run.signals, run.threads)
    outcome: Outcome
    if settings.min_support is None:
        from krimp.search.slim import slim

        outcome = slim(engine, settings.prune, run)
    elif listed is None:
        frequent = FrequentSets(rows, settings.min_support, settings.source == "closed", run)
        outcome = naive(engine, frequent, settings.prune, run)
    else:
        candidates = ListedSets(listed, labels, settings.min_support, engine, run)
        outcome = naive(engine, candidates, settings.prune, run)
    return CodeTable(
        elements=tuple(
            Element(tuple(labels[item] for item in items), usage, support)
            for items, usage, support in engine.itemsets()
        ),
        rows=len(database),
        candidates=outcome.candidates,
        settings=settings,
        finished=outcome.finished,
        history=outcome.history,
        reading=database.reading,
    )
