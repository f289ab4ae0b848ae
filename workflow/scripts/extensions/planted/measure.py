"""See which planted patterns each search gives back, and what else."""

import pandas as pd

import krimp
from lib.evaluation.searches import SEARCHES
from lib.evaluation.synthetic import PLANTINGS, planted, recovery
from lib.job import Job, run
from lib.tables import write_csv

# Half the share of the rarest planted pattern, so that each is among Krimp's candidates.
KRIMP_MIN_SUPPORT = "0.25%"


def main(job: Job) -> None:
    search, rows = job.wildcards.search, []
    min_support = KRIMP_MIN_SUPPORT if search == "krimp" else None
    for name in job.params.cases:
        case = PLANTINGS[name]
        # A seed of its own, or two cases of one size would share their patterns.
        database, truth = planted(case, job.params.seed + list(PLANTINGS).index(name))
        table = krimp.compress(
            database,
            min_support=min_support,
            objective=SEARCHES[search],
            rules=False,
            threads=job.threads,
        )
        shape = {"rows": case.rows, "items": case.items, "dropped_percent": 100 * case.dropped}
        rows.append({"case": name, **shape, **recovery(table, truth)})
    title = f"Krimp at {min_support}" if min_support else search.title()
    write_csv(pd.DataFrame(rows), job.output[0], search=title)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
