"""What to add to a basket: the likeliest further items, each with its chance and a rule."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from krimp.answers.listing.rules import set_label
from krimp.base.arrays import NONE
from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer, must_be
from krimp.base.spelling import spell, spell_label
from krimp.data.database import Database
from krimp.model.ruletable import RuleTable
from krimp.reading import limits
from krimp.rules.chances import likeliest_additions


def suggestions(table: RuleTable, baskets: Database, top: int) -> dict[str, NDArray[Any]]:
    """The columns of `RuleSet.suggest` and `krimp suggest`."""
    must_be("top", top, "a whole number from 1", is_integer(top) and top >= 1)
    if table.reading.layout == "table":
        raise KrimpError("suggestions are for baskets; to complete a table's rows, use krimp fill")
    top = min(top, len(table.columns.labels) + 1)
    limits.check("rows", len(baskets) * top, "the list of suggestions")
    best = likeliest_additions(table, baskets, top)
    is_found = best.symbols != NONE
    rules, places = np.unique(best.reasons[is_found], return_inverse=True)
    reasons = np.array([_reason(table, rule) for rule in rules.tolist()], object)
    return {
        "row": is_found.nonzero()[0],
        "item": table.columns.labels[best.symbols[is_found]],
        "chance": best.chances[is_found],
        "because": reasons[places],
    }


def _reason(table: RuleTable, number: int) -> str:
    if number == NONE:
        return ""
    rule = table.rules[number]
    *conditions, outcome = (set_label(table, each) for each in (*rule.conditions, rule.outcome))
    return f"{spell(conditions)} -> {spell_label(outcome)}"
