"""Our table against the slides', cell by cell."""

from collections.abc import Mapping

import pandas as pd

from lib.experiment import SIZES
from lib.job import Refusal

RUN = ["source", "algorithm"]


def compare(
    ours: pd.DataFrame, slides: pd.DataFrame, tolerances: Mapping[str, float]
) -> pd.DataFrame:
    """A row for each cell of the slides' table. A cell that ours lacks is out of tolerance."""
    cells = _cells(slides, "slides").merge(_cells(ours, "ours"), how="left", on=[*RUN, "size"])
    cells["difference_percent"] = 100 * (cells["ours"] / cells["slides"] - 1)
    cells["tolerance_percent"] = cells["size"].map(tolerances)
    cells["within"] = cells["difference_percent"].abs() <= cells["tolerance_percent"]
    return cells


def check(comparison: pd.DataFrame) -> None:
    """Refuse a table with any cell out of tolerance."""
    if not (outside := comparison[~comparison["within"]]).empty:
        cells = outside.drop(columns="within").to_string(index=False)
        raise Refusal(f"the slides' table is not reproduced in these cells:\n{cells}")


def _cells(table: pd.DataFrame, name: str) -> pd.DataFrame:
    cells = table.melt(RUN, list(SIZES), "size", name, ignore_index=False)
    return cells.sort_index(kind="stable")
