"""See which planted patterns each search gives back, and what else."""

import pandas as pd

import krimp
from lib.job import Job, run
from lib.searches import SEARCHES
from lib.synthetic import PLANTINGS, planted, recovery
from lib.tables import write_csv

# Half the share of the rarest planted pattern, so that each is among Krimp's candidates.
KRIMP_MIN_SUPPORT = "0.25%"


def main(job: Job) -> None:
    rows = []
    for offset, (name, case) in enumerate(PLANTINGS.items()):
        database, truth = planted(case, job.params.seed + offset)
        search = job.wildcards.search
        min_support = KRIMP_MIN_SUPPORT if search == "krimp" else None
        table = krimp.compress(
            database, min_support=min_support, objective=SEARCHES[search], threads=job.threads
        )
        rows.append(
            {
                "case": name,
                "rows": case.rows,
                "items": case.items,
                "dropped_percent": 100 * case.dropped,
                **recovery(table, truth),
            }
        )
    name = f"Krimp at {KRIMP_MIN_SUPPORT}" if search == "krimp" else search.title()
    write_csv(pd.DataFrame(rows), job.output[0], search=name)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
