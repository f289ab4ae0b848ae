"""One thread's memory for the search of one column after another.

Rows in which the same rules hold, and which are equally long, have the same chances. They form a
*group*, and weights are fitted on groups. In sparse data most rows never leave their first group,
so a column's work is in proportion to the rows that its rules are about.

All gains and costs in this folder are natural logarithms, not bits.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from krimp.base.arrays import NONE, Floats, Int32s, Int64s, Records
from krimp.engine.signals import stopped
from krimp.jit.kernels import routine
from krimp.model.ruletable import MOST_CONDITIONS
from krimp.rules.search.layout import Layout

# The first slots of `rules` and `conditions` hold candidates. A column's rules follow them.
CANDIDATES = 1024
MOST_RULES = 2048
# No rule is added that would need more groups than this, or more chances in all groups.
MOST_GROUPS = 1 << 20
MOST_CHANCES = 1 << 23
MOST_SUMS = 1 << 22

# `prefix` counts the row's items in earlier columns, and `length` those that the slope counts.
# `item` is its first item from the present column on. `group` holds while `column` is that one.
ROW = np.dtype([(name, "i4") for name in ("weight", "prefix", "length", "item", "column", "group")])
# `gain` is what a candidate promises beyond its cost, or what a rule saves beyond it.
# A candidate's `parent` is the rule that it adds a condition to, or NONE if it has only one.
# `kept` is a rule's weight before the trial of doing without some rule.
# A rule that was dropped stays, with the weight 0, so that it is not added again.
RULE = np.dtype(
    [(name, "f8") for name in ("gain", "weight", "rows", "observed", "variance", "kept")]
    + [(name, "i4") for name in ("outcome", "size", "parent", "distinct_rows", "scanned")]
)
PROGRESS = np.dtype(
    [(name, "i8") for name in ("column", "longest", "groups", "rules", "work", "stamp")]
    + [(name, "f8") for name in ("slope", "observed_lengths", "slope_gain")]
)


class SearchState(NamedTuple):
    layout: Layout
    signals: Int64s
    progress: Records
    rows: Records
    rows_of_length: Floats
    group_of_length: Int32s
    # By group.
    lists: Int32s
    """Three lists of groups: all of them, those of one rule, and those of one candidate."""
    sizes: Floats
    totals: Floats
    """The sum of its odds."""
    log_lengths: Floats
    inside: Int32s
    """How many of its rows the candidate under trial has; all 0 between trials."""
    successors: Int32s
    # By symbol.
    variances: Floats
    kept_bases: Floats
    # By candidate or rule.
    rules: Records
    conditions: Int32s
    members: Int64s
    """For each rule, a bitmap of the groups in which it holds."""
    # Scratch space.
    found: Int32s
    marks: Int32s
    sources: Int32s
    chances: Floats
    counts: Floats
    item_counts: Int32s
    touched: Int32s
    lines: NDArray[np.float32]
    odds: Floats
    """At [symbol, group], a number in proportion to the symbol's chance. Flat between columns."""
    # The column that is being searched.
    observed: Floats = np.zeros(0)
    bases: Floats = np.zeros(0)
    column: int = 0
    outcomes: tuple[int, int] = (0, 0)
    """The first and the end of the sets that its rules may have as their outcome."""
    may_slope: bool = False
    max_work: float = 0.0
    costs: Floats = np.zeros(0)
    """What a rule with this many conditions costs; in the first place, what a slope does."""


def new_search_state(layout: Layout, signals: Int64s) -> SearchState:
    """The state after the last column. Zeros take no memory until they are written to."""
    weights, items = layout.rows.weights, len(layout.supports)
    rows = np.zeros(len(weights), ROW)
    rows["weight"], rows["item"], rows["column"] = weights, items, NONE
    rows["prefix"] = np.diff(layout.rows.starts)
    rows["length"] = rows["prefix"] - np.count_nonzero(~layout.can_be_empty)
    rows_of_length = np.bincount(rows["length"], weights).astype(float)
    groups = min(len(weights), MOST_GROUPS)
    symbols = int(np.diff(layout.item_starts).max(initial=0)) + 1
    progress = np.zeros(1, PROGRESS)
    progress["column"], progress["longest"] = len(layout.can_be_empty), len(rows_of_length) - 1
    return SearchState(
        layout=layout,
        signals=signals,
        progress=progress,
        rows=rows,
        rows_of_length=rows_of_length,
        group_of_length=np.zeros(len(rows_of_length), np.int32),
        lists=np.pad(np.arange(groups, dtype=np.int32), (0, 2 * groups + 1)),
        sizes=np.zeros(groups),
        totals=np.zeros(groups),
        log_lengths=np.zeros(groups),
        inside=np.zeros(groups, np.int32),
        chances=np.zeros(groups),
        counts=np.zeros(groups),
        successors=np.zeros(groups, np.int32),
        sources=np.zeros(groups, np.int32),
        variances=np.zeros(symbols),
        kept_bases=np.zeros(symbols),
        rules=np.zeros(CANDIDATES + MOST_RULES, RULE),
        conditions=np.zeros((CANDIDATES + MOST_RULES, MOST_CONDITIONS), np.int32),
        members=np.zeros((MOST_RULES, groups // 64 + 1), np.int64),
        found=np.zeros(len(weights) + 1, np.int32),
        marks=np.zeros(len(weights), np.int32),
        item_counts=np.zeros(items, np.int32),
        touched=np.zeros(len(layout.sets) + 1, np.int32),
        lines=np.zeros(min(MOST_SUMS, (items + 3) * (3 * symbols + 8)), np.float32),
        odds=np.zeros(max(min(MOST_CHANCES, symbols * groups), symbols)),
    )


@routine
def is_spent(state: SearchState) -> bool:
    return bool(state.progress[0].work > state.max_work or stopped(state.signals))
