"""Patterns and rules as pandas data frames."""

import pandas as pd

from krimp.answers.listing.contents import rule_export
from krimp.answers.listing.ranking import COLUMNS, Filters, ranked
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import RuleTable


def patterns_frame(table: PlainTable, *, singletons: bool = False) -> pd.DataFrame:
    rows = [(entry.items, *entry.numbers) for entry in ranked(table, Filters(singletons))]
    types = dict.fromkeys(COLUMNS[1:4], int) | dict.fromkeys(COLUMNS[4:], float)
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(types)


def rules_frame(table: RuleTable, *, every: bool) -> pd.DataFrame:
    types, rows = rule_export(table, Filters(), None, every=every)
    return pd.DataFrame(rows, columns=list(types)).astype(types)
