"""Patterns as a pandas data frame."""

import pandas as pd

from krimp.answers.listing.ranking import COLUMNS, Filters, ranked
from krimp.model.plaintable import PlainTable


def patterns_frame(table: PlainTable, *, singletons: bool = False) -> pd.DataFrame:
    rows = [(entry.items, *entry.numbers) for entry in ranked(table, Filters(singletons))]
    types = dict.fromkeys(COLUMNS[1:4], int) | dict.fromkeys(COLUMNS[4:], float)
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(types)
