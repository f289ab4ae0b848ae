"""What rules say about rows, as pandas objects."""

from typing import Any

import pandas as pd

from krimp.answers.row_index import row_index
from krimp.model.ruletable import RuleTable
from krimp.reading.source import read
from krimp.rules.chances import score


def bits_series(table: RuleTable, data: Any, **reading: Any) -> "pd.Series[float]":
    reading.setdefault("like", table.reading)
    database = read(data, **reading)
    return pd.Series(score(table, database), row_index(database, data), name="bits")
