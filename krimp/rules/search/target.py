"""The column or item that a user asks about. It is written last, so all else can predict it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from krimp.base.arrays import Bools, Int64s
from krimp.base.errors import KrimpError
from krimp.base.settings import MARGIN
from krimp.base.spelling import names_like
from krimp.data.reading import LEFT_OUT, Reading, first_few
from krimp.model.ruletable import Crosstab, Rule, RuleColumn
from krimp.rules.search.layout import Layout, sum_by_set, symbol_set


def target_last(
    columns: list[RuleColumn], asked: str, reading: Reading, rows: int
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
    if columns[at].supports == (rows,):
        raise KrimpError(
            f"there is nothing to predict: every row has {first_few(columns[at].items)}"
        )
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


def single_links(
    columns: Sequence[RuleColumn], layout: Layout, outcomes: range, cost: float
) -> list[Rule]:
    """For each other column, its best rule for the target, if that would pay as the only rule.

    Of two columns that say much the same, the code needs one. A crosstab would show both. Like a
    crosstab, this counts only the rows that answered: else the best link would be between blanks.
    """
    rows, sets, best = layout.rows, layout.sets[: layout.set_starts[-2]], dict[int, Rule]()
    # A column's *none* is its last single set. Where it is a blank, its rows do not count.
    nones = layout.set_starts[:-1] + np.diff(layout.item_starts)
    has_blanks = layout.can_be_empty & [column.has_blanks for column in columns]
    skips = has_blanks[sets["column"]] & (sets["is_none"] == 0)

    def holding(number: int) -> Bools:
        *_, first, end, is_none, _, _ = layout.sets[number].item()
        is_held = np.full(len(rows.weights), bool(is_none))
        is_held[rows.holders[rows.holder_starts[first] : rows.holder_starts[end]]] = not is_none
        return is_held

    def counted(weights: Int64s) -> tuple[Int64s, Int64s]:
        """For each set: these rows that are in it, and those that answered its question."""
        inside = sum_by_set(weights, rows, sets)
        return inside, weights.sum() - skips * inside.take(nones[sets["column"]], mode="clip")

    weights = rows.weights * ~holding(nones[-1]) if has_blanks[-1] else rows.weights
    inside, count = counted(weights)
    for outcome in outcomes:
        both, support = counted(weights * holding(outcome))
        saves = _bits(support, count) - _bits(both, inside) - _bits(support - both, count - inside)
        for at in np.flatnonzero(saves > cost).tolist():
            condition, gain = symbol_set(layout, at), float(saves[at] - cost)
            if condition.column not in best or gain > best[condition.column].saves + MARGIN:
                counts = Crosstab._make(int(each[at]) for each in (count, inside, support, both))
                sign = float(
                    np.sign(counts.both * counts.rows - counts.conditions * counts.outcome)
                )
                said = symbol_set(layout, outcome)
                best[condition.column] = Rule((condition,), said, sign, gain, counts)
    return list(best.values())


def _bits(some: Any, rows: Any) -> Any:
    """What it takes to say of each of these rows whether it is among some of them."""
    return sum(n * np.log2(np.maximum(rows, 1) / np.maximum(n, 1)) for n in (some, rows - some))
