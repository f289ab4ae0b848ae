"""Hold the package's built-in search to the runs on pyfim's lists."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

import krimp
from krimp import CodeTable, Database
from lib.experiment import Runs
from lib.job import Refusal


def check_search(
    database: Database, runs: Runs, listed: Mapping[str, int], **options: Any
) -> pd.DataFrame:
    """Repeat each run without its list of `listed[source]` itemsets, and refuse any difference."""
    counts = krimp.count(database, options["min_support"])
    counted = {"All": counts.frequent, "Closed": counts.closed}
    if counted != listed:
        raise Refusal(f"the built-in search counts {counted}, but pyfim lists {dict(listed)}")
    rows = []
    for (source, algorithm), table in runs.items():
        prune = table.settings.prune
        searched = krimp.compress(database, candidates=source.lower(), prune=prune, **options)
        if _outcome(searched) != _outcome(table):
            raise Refusal(f"{source}, {algorithm}: the built-in search gives another code table")
        rows.append((source, algorithm, listed[source], searched.candidates, len(table.elements)))
    columns = ["source", "algorithm", "pyfim_itemsets", "search_itemsets", "equal_elements"]
    return pd.DataFrame(rows, columns=columns)


def _outcome(table: CodeTable) -> object:
    return table.candidates, table.elements
