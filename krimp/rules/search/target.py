"""The column or item that a user asks about. It is written last, so all else can predict it."""

from typing import Any

import numpy as np

from krimp.base.arrays import Int64s, row_of_each
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN
from krimp.base.spelling import names_like
from krimp.data.reading import LEFT_OUT, Reading, first_few
from krimp.model.code import optimal_lengths
from krimp.model.ruletable import Crosstab, Rule, RuleColumns, RuleTable
from krimp.rules.search.layout import Layout, holding, sum_by_set, symbol_set


def target_last(columns: RuleColumns, asked: str, reading: Reading) -> tuple[RuleColumns, str]:
    """The columns with the target's at their end, and the target's full name."""
    items = columns.labels.tolist()
    firsts = columns.labels[columns.item_starts[:-1]] if reading.layout == "table" else ()
    named = {cell[0]: at for at, cell in enumerate(map(reading.cell_of, firsts)) if cell}
    name = _full_name(asked, list(named), items, reading)
    at = named[name] if name in named else row_of_each(columns.item_starts)[items.index(name)]
    own, columns = columns[at], _with_last(columns, at)
    if own.supports == (columns.rows,):
        raise KrimpError(f"there is nothing to predict: every row has {first_few(own.items)}")
    if at in named.values():
        return columns, name
    # These items merely never meet. That is something to say about the one that was asked for.
    sizes, more = np.append(columns.sizes[:-1], [1] * own.none), (0, own.none - 1)
    flags = np.pad(columns.ordered, more), np.pad(columns.has_blanks, more)
    apart = RuleColumns(columns.rows, sizes, columns.labels, columns.supports, *flags)
    return _with_last(apart, len(columns) - 1 + own.items.index(name)), name


def _with_last(columns: RuleColumns, at: int) -> RuleColumns:
    return columns.take(np.argsort(np.arange(len(columns)) == at, kind="stable"))


def _full_name(asked: str, columns: list[str], items: list[str], reading: Reading) -> str:
    """The name itself, or the only one that it is in another letter case or is a part of."""
    if (role := reading.roles.get(asked)) in LEFT_OUT:
        raise KrimpError(f"the target {first_few([asked])} is left out of the data ({role})")
    if role in ("category", "number") and asked not in columns:
        raise KrimpError(f"there is nothing to predict: {first_few([asked])} is blank in every row")
    fitting = names_like(asked, columns, items)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        raise KrimpError(f"the target {first_few([asked])} could be {first_few(fitting)}")
    known = (
        f"columns are {first_few(columns, 12)}"
        if columns
        else f"items include {first_few(items[::-1])}"
    )
    raise KrimpError(f"the target {first_few([asked])} is no column or item; the {known}")


def single_links(table: RuleTable, layout: Layout, outcomes: tuple[int, int]) -> tuple[Rule, ...]:
    """For each column that has no rule of its own, the best link that would pay as the only rule.

    Of two columns that say much the same, the code needs one. A crosstab would show both. Like a
    crosstab, this counts only the rows that answered: else the best link would be between blanks.
    """
    columns, cost = table.columns, table.columns.costs(has_target=True)[1]
    rows, sets, best = layout.rows, layout.sets[: layout.set_starts[-2]], dict[int, Rule]()
    # A column's *none* is its last single set. Where it is a blank, its rows do not count.
    nones = layout.set_starts[:-1] + columns.sizes
    has_blanks = columns.can_be_empty & columns.has_blanks
    skips = has_blanks[sets["column"]] & (sets["is_none"] == 0)

    def counted(weights: Int64s) -> tuple[Int64s, Int64s]:
        """For each set: these rows that are in it, and those that answered its question."""
        inside = sum_by_set(weights, rows, sets)
        return inside, weights.sum() - skips * inside.take(nones[sets["column"]], mode="clip")

    weights = rows.weights
    if has_blanks[-1]:
        weights = weights * ~holding(layout, symbol_set(layout, nones[-1]))
    inside, count = counted(weights)
    for outcome in (symbol_set(layout, number) for number in range(*outcomes)):
        both, support = counted(weights * holding(layout, outcome))
        saves = _bits(support, count) - _bits(both, inside) - _bits(support - both, count - inside)
        for at in np.flatnonzero(saves > cost).tolist():
            condition, gain = symbol_set(layout, at), float(saves[at] - cost)
            if condition.column not in best or gain > best[condition.column].saves + MARGIN:
                counts = Crosstab._make(int(each[at]) for each in (count, inside, support, both))
                sign = float(np.sign(counts.excess()))
                best[condition.column] = Rule((condition,), outcome, sign, gain, counts)
    for (condition, *further), outcome, *_ in table.rules:
        if not further and outcome.first < columns[-1].none:
            best.pop(condition.column, None)
    return tuple(best.values())


def _bits(some: Any, rows: Any) -> Any:
    """What it takes to say of each of these rows whether it is among some of them."""
    return sum(n * optimal_lengths(n, rows) for n in (some, rows - some))
