"""Count what each search reports in a dataset, and in the same data with nothing left to find."""

import statistics
from math import nan, prod

import pandas as pd

import krimp
from krimp import CodeTable
from lib.evaluation.searches import options_of, search_name
from lib.evaluation.synthetic import shuffled
from lib.experiment import gain
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    database, rows = read_data(job), []
    for real in map(krimp.load, job.input.models):
        chance = shuffled(database, job.params.seed, real.columns)
        repeated = krimp.compress(chance, threads=job.threads, **options_of(real))
        for data, table in [("real", real), ("shuffled", repeated)]:
            rows.append({"search": search_name(table), "data": data, **findings(table)})
        for data, rules in [("real", real.rules), ("shuffled", repeated.rules)]:
            if rules is not None:
                saved = gain(rules.standard_bits, rules.total_bits)
                rows.append(
                    {
                        "search": "Rules",
                        "data": data,
                        "patterns": len(rules),
                        "saved_percent": saved,
                    }
                )
    write_csv(pd.DataFrame(rows), job.output[0], dataset=job.wildcards.dataset)


def findings(table: CodeTable) -> dict[str, float]:
    """The patterns, how much commoner they are than by chance, and what they seem to save."""
    lifts = [
        support / table.rows / prod(table.supports[item] / table.rows for item in items)
        for items, _, support in table.patterns
    ]
    return {
        "patterns": len(lifts),
        "median_lift": statistics.median(lifts) if lifts else nan,
        "saved_percent": gain(table.standard_bits, table.total_bits),
    }


if __name__ == "__main__":
    run(main, globals()["snakemake"])
