"""The column or item that a user asks about. It is written last, so all else can predict it."""

from typing import Any

import numpy as np

from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN
from krimp.base.spelling import names_like
from krimp.data.reading import LEFT_OUT, Reading, first_few
from krimp.model.ruletable import Crosstab, Rule, RuleColumn
from krimp.rules.search.layout import Layout, sum_by_set, symbol_set


def target_last(
    columns: list[RuleColumn], asked: str, reading: Reading
) -> tuple[list[RuleColumn], str]:
    """The columns with the target's at their end, and the target's full name."""
    numbers = {item: at for at, column in enumerate(columns) for item in column.items}
    named = {
        cell[0]: at
        for at, column in enumerate(columns)
        if reading.layout == "table" and (cell := reading.cell_of(column.items[0]))
    }
    name = _full_name(asked, list(named), list(numbers), reading)
    at = (numbers | named)[name]
    others, own = columns[:at] + columns[at + 1 :], columns[at]
    if at in named.values() or len(own.items) == 1:
        return [*others, own], name
    # These items merely never meet. That is something to say about the one that was asked for.
    alone = {
        item: RuleColumn((item,), (n,)) for item, n in zip(own.items, own.supports, strict=True)
    }
    last = alone.pop(name)
    return [*others, *alone.values(), last], name


def _full_name(asked: str, columns: list[str], items: list[str], reading: Reading) -> str:
    """The name itself, or the only one that it is in another letter case or is a part of."""
    if (role := reading.roles.get(asked)) in LEFT_OUT:
        raise KrimpError(f"the target {first_few([asked])} is left out of the data ({role})")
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


def single_links(layout: Layout, outcomes: range, cost: float) -> list[Rule]:
    """For each other column, its best rule for the target, if that would pay as the only rule.

    Of two columns that say much the same, the code needs one. A crosstab would show both.
    """
    rows, count, best = layout.rows, layout.row_count, dict[int, Rule]()
    sets = layout.sets[: layout.set_starts[-2]]
    for outcome in outcomes:
        *_, first, end, is_none, support, _ = layout.sets[outcome].item()
        is_held = np.zeros(len(rows.weights), bool)
        is_held[rows.holders[rows.holder_starts[first] : rows.holder_starts[end]]] = True
        both, inside = sum_by_set(rows.weights * (is_held != is_none), rows, sets), sets["support"]
        saves = _bits(support, count) - _bits(both, inside) - _bits(support - both, count - inside)
        for at in np.flatnonzero(saves > cost).tolist():
            condition, gain = symbol_set(layout, at), float(saves[at] - cost)
            if condition.column not in best or gain > best[condition.column].saves + MARGIN:
                counts = Crosstab(count, int(inside[at]), int(support), int(both[at]))
                sign = float(np.sign(both[at] * count - inside[at] * support))
                best[condition.column] = Rule(
                    (condition,), symbol_set(layout, outcome), sign, gain, counts
                )
    return list(best.values())


def _bits(some: Any, rows: Any) -> Any:
    """What it takes to say of each of these rows whether it is among some of them."""
    return sum(n * np.log2(np.maximum(rows, 1) / np.maximum(n, 1)) for n in (some, rows - some))
