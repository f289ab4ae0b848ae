"""`find_rules`: check the options, read the data, search for its rules."""

from typing import Unpack

from krimp.base.settings import check_limits
from krimp.model.ruletable import RuleTable
from krimp.reading.request import ReadingOptions
from krimp.reading.source import sheet_reader
from krimp.rules.search.layout import in_coding_order
from krimp.rules.search.table import search_rules
from krimp.rules.search.target import target_last
from krimp.ruleset import RuleSet
from krimp.search.run import Run
from krimp.search.select import prepare

# A rule can take a run of bins, so finer ones cost it little and let it find the right threshold.
BINS_FOR_TARGET = 16


def find_rules(
    data: object,
    target: str | int | None = None,
    *,
    effort: float = 1.0,
    max_seconds: float | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    keep_on_interrupt: bool = False,
    **reading: Unpack[ReadingOptions],
) -> RuleSet:
    """Find the few rules, such as "smoker -> ill", that make the data shortest.

    A rule is kept only if it saves more bits than it takes to write it down, so there is no
    min-support and no confidence threshold to choose.

    Args:
        data: a path, rows of items, a data frame, an array or a sparse matrix.
        target: a column or an item. Then the rules are those that predict it.
        effort: scales the most work that the search may do.
        max_seconds: stop after this long, with the rules so far and `finished` false.
        threads: at most this many; the result is the same for any number.
        progress: show a progress line; by default only on a terminal.
        keep_on_interrupt: on Ctrl-C, return the rules so far instead of raising KeyboardInterrupt.
        **reading: options of `krimp.read`.

    >>> rules = find_rules([["toast", "coffee"]] * 40 + [["coffee"]] * 20 + [[]] * 60)
    >>> len(rules), round(rules.total_bits), round(rules.standard_bits)
    (1, 179, 230)
    """
    check_limits(effort, max_seconds, threads)
    presets = {} if target is None or reading.get("bins") is not None else {"bins": BINS_FOR_TARGET}
    database = sheet_reader(data, **presets)(**reading).database
    run = Run(max_seconds, threads, progress)

    def search() -> RuleTable:
        prepared = prepare(database, "frequent", run.poll)
        columns, name = in_coding_order(prepared), None
        if target is not None:
            columns, name = target_last(columns, str(target), database.reading)
        return search_rules(prepared, run, float(effort), columns, name)

    return RuleSet.of(run.watch(search, keep_on_interrupt))
