"""`compress` and `count`: check the options, read the data, run the search."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal
from functools import cache
from os import PathLike
from threading import Thread
from typing import TYPE_CHECKING, NamedTuple, Unpack

from krimp.base.errors import KrimpError
from krimp.base.settings import (
    GROWN,
    MinSupport,
    Objective,
    Settings,
    Source,
    Ties,
    check_choices,
    check_limits,
    min_support_rows,
    parse_item_order,
    parse_min_support,
)
from krimp.codetable import CodeTable
from krimp.engine.lanes import Task
from krimp.model.plaintable import PlainTable
from krimp.reading.request import ReadingOptions
from krimp.reading.source import read
from krimp.search import denoising
from krimp.search.frequent import FrequentSets
from krimp.search.run import Run, StoppedError
from krimp.search.select import Prepared, distinct_rows, prepare, search_seconds, select, unsearched

if TYPE_CHECKING:
    from krimp.model.ruletable import RuleTable

Candidates = str | PathLike[str] | Iterable[Iterable[object]]


class Counts(NamedTuple):
    """How many non-empty itemsets have the min-support, and the database they are from."""

    frequent: int
    closed: int
    rows: int
    items: int
    min_support: int


def compress(
    data: object,
    *,
    min_support: MinSupport | None = None,
    candidates: Candidates | None = None,
    prune: bool = True,
    sanitize: bool = False,
    item_order: str | int = "frequent",
    ties: Ties = "lexicographic",
    objective: Objective | None = None,
    rules: bool = True,
    effort: float = 1.0,
    max_seconds: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    keep_on_interrupt: bool = False,
    **reading: Unpack[ReadingOptions],
) -> CodeTable:
    """Find the patterns that go beyond chance or, given a min-support or a list, those of Krimp.

    Args:
        data: a path, rows of items, a data frame, an array or a sparse matrix.
        min_support: a number of rows, or a share such as "10%" or 0.1.
        candidates: "all" (the default), "closed", a file of itemsets, or the itemsets themselves.
        prune: after each acceptance, remove the elements that no longer pay.
        sanitize: at the end, set the noise rows aside.
        item_order: "frequent", "rare" or an integer seed; it breaks ties.
        ties: "listed" tries a list's candidates of equal support and length in its order.
        objective: "evidence" beyond independent columns, the talk's "total" bits, or its "data"
            bits alone. By default "total" with a min-support or a list, else "evidence".
        rules: False skips the search for rules, which only the default search has.
        effort: without candidates, scales the work on improving the grown table; 0 for none.
        max_seconds: stop this long after reading, with the table so far and `finished` false.
        threads: at most this many; the result is the same for any number.
        progress: show a progress line; by default only on a terminal.
        keep_on_interrupt: on Ctrl-C, return the table so far instead of raising KeyboardInterrupt.
        **reading: options of `krimp.read`.

    The talk's toy example:

    >>> rows = [list(row) for row in ["ABCD", "ABD", "AC", "AD", "A", "D"]]
    >>> table = compress(rows, min_support=2, objective="data")
    >>> [sorted(pattern.items) for pattern in table.patterns], round(table.data_bits, 3)
    ([['A', 'B', 'D']], 17.774)
    """
    source = _source(min_support, candidates)
    order = parse_item_order(item_order)
    if objective is None:
        objective = "evidence" if source == GROWN else "total"
    check_choices(objective, ties, source)
    check_limits(effort, max_seconds, threads)
    if min_support is not None:
        parse_min_support(min_support)
    database = read(data, **reading)
    listed = None
    if source == "list":
        from krimp.reading.candidates import read_candidates

        listed = read_candidates(candidates, database)
    support = None if source == GROWN else min_support_rows(min_support or 1, len(database))
    settings = Settings(source, support, bool(prune), False, order, objective, float(effort), ties)
    with_rules = rules and source == GROWN and objective == "evidence"
    run = Run(search_seconds(max_seconds, database, sanitize), threads, progress)

    def search() -> PlainTable:
        nonlocal database
        if with_rules and run.threads > 1:
            _compile_rules_meanwhile()
        try:
            prepared = prepare(database, order, run.poll)
        except StoppedError:
            return unsearched(database, settings)
        if not sanitize:
            del database  # The search needs the room.
        table = select(prepared, settings, listed, run)
        if not (with_rules and table.finished):
            return table
        found = _rules(prepared, settings.effort, run)
        return replace(table, rule_table=found, finished=found.finished)

    table = CodeTable.of(run.watch(search, keep_on_interrupt))
    return denoising.sanitize(table, database) if sanitize else table


def _rules(data: Prepared, effort: float, run: Run) -> "RuleTable":
    from krimp.rules.search.table import search_rules  # Krimp starts sooner.

    return search_rules(data, run, effort)


@cache
def _compile_rules_meanwhile() -> None:
    """Search two tiny columns for rules, so that a first run compiles that on another core."""

    def search() -> None:
        data = prepare(read([["a", "b"], []] * 20), "frequent")
        _rules(data, 1.0, Run(threads=1))

    Thread(target=Task(search).run, name="krimp", daemon=True).start()


def count(
    data: object,
    min_support: MinSupport,
    *,
    max_seconds: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    **reading: Unpack[ReadingOptions],
) -> Counts:
    """Count the frequent and the closed itemsets, without listing them.

    >>> count([["A", "B"], ["A", "B"], ["A"]], min_support=2)
    Counts(frequent=3, closed=2, rows=3, items=2, min_support=2)
    """
    parse_min_support(min_support)
    check_limits(max_seconds=max_seconds, threads=threads)
    database = read(data, **reading)
    support = min_support_rows(min_support, len(database))
    run = Run(max_seconds, threads, progress)

    def count_both() -> list[FrequentSets]:
        _, rows = distinct_rows(database, "frequent", run.poll)
        both = [FrequentSets(rows, support, closed, run) for closed in (False, True)]
        for sets in both:
            sets.count_all()
        return both

    frequent, closed = run.watch(count_both)
    if not closed.complete:
        raise KrimpError(
            f"out of time with at least {Decimal(frequent.count):,} frequent itemsets counted; "
            "raise the min-support or max-seconds"
        )
    return Counts(frequent.count, closed.count, len(database), len(database.labels), support)


def _source(min_support: MinSupport | None, candidates: Candidates | None) -> Source:
    if candidates is None:
        return GROWN if min_support is None else "all"
    if not (isinstance(candidates, str) and candidates in ("all", "closed")):
        return "list"
    if min_support is None:
        raise KrimpError(f"{candidates} candidates need a min-support, such as 50 or 10%")
    return "all" if candidates == "all" else "closed"
