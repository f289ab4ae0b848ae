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
from krimp.search.slim import slim
from krimp.settings import ItemOrder, Settings


def distinct_rows(database: Database, order: ItemOrder) -> tuple[list[str], Rows]:
    """The labels in item order, and the rows over their ranks."""
    labels = [database.labels[item] for item in order_items(database, order)]
    return labels, index_rows(*merge_equal(*ranked(database, labels)), len(labels))


def select(database: Database, settings: Settings, listed: Database | None, run: Run) -> CodeTable:
    labels, rows = distinct_rows(database, settings.item_order)
    outcome = _search(rows, labels, settings, listed, run)
    return CodeTable(
        elements=tuple(
            Element(tuple(labels[item] for item in items), usage, support)
            for items, usage, support in outcome.table.itemsets()
        ),
        rows=len(database),
        candidates=outcome.candidates,
        settings=settings,
        finished=outcome.finished,
        history=outcome.history,
        reading=database.reading,
    )


def _search(
    rows: Rows, labels: list[str], settings: Settings, listed: Database | None, run: Run
) -> Outcome:
    total_objective = settings.objective == "total"
    if settings.min_support is None:
        return slim(rows, total_objective, settings.prune, run)
    engine = Engine(rows, total_objective, run, run.threads)
    candidates = (
        FrequentSets(rows, settings.min_support, settings.source == "closed", run)
        if listed is None
        else ListedSets(listed, labels, settings.min_support, engine, run)
    )
    return naive(engine, candidates, settings.prune, run)
