"""Patterns and differences between groups as pandas data frames."""

from typing import TYPE_CHECKING

import pandas as pd

from krimp.answers.listing.ranking import COLUMNS, Filters, ranked
from krimp.model.plaintable import PlainTable
from krimp.show.comparison import columns

if TYPE_CHECKING:
    from krimp.answers.comparing.differences import Comparison


def patterns_frame(table: PlainTable, *, singletons: bool = False) -> pd.DataFrame:
    rows = [(entry.items, *entry.numbers) for entry in ranked(table, Filters(singletons))]
    types = dict.fromkeys(COLUMNS[1:4], int) | dict.fromkeys(COLUMNS[4:], float)
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype(types)


def differences_frame(comparison: "Comparison") -> pd.DataFrame:
    names, headings = comparison.groups.names, columns(comparison)
    rows = [
        (d.items, names[d.group], d.difference, 10**d.log_p, d.explained_by, *d.shares)
        for d in comparison.differences
    ]
    frame = pd.DataFrame(rows, columns=headings)
    frame = frame.astype(dict.fromkeys(["difference", "p_value", *headings[5:]], float))
    frame.attrs["rows"] = dict(zip(names, comparison.groups.sizes.tolist(), strict=True))
    return frame
