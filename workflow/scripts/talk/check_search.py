"""Check that the built-in search gives the counts and code tables of pyfim's lists."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

import krimp
from krimp import CodeTable, Database
from lib.experiment import Runs, load_runs, load_supports
from lib.job import Job, Refusal, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    dataset = job.wildcards.dataset
    runs = load_runs(job.input.models)[dataset]
    listed = {source: len(found) for source, found in load_supports(job.input.itemsets).items()}
    frame = check_search(read_data(job), runs, listed, threads=job.threads, **job.params.options)
    write_csv(frame, job.output[0], dataset=dataset)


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


if __name__ == "__main__":
    run(main, globals()["snakemake"])
