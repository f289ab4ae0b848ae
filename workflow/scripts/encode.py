"""Set a dataset's code tables side by side, each with the bytes it really takes."""

import pandas as pd

import krimp
from lib.coding import round_trip
from lib.experiment import sizes
from lib.job import Job, read_data, run
from lib.tables import write_csv


def main(job: Job) -> None:
    database = read_data(job)
    rows = []
    for table in map(krimp.load, job.input.models):
        min_support, encoded = table.settings.min_support, round_trip(table, database)
        rows.append(
            {
                "search": f"Krimp at {min_support}" if min_support else "Slim",
                "item_order": table.settings.item_order,
                "candidates": table.candidates,
                **sizes(table),
                "standard_bits": table.standard_bits,
                "decoded_rows": len(database),
                "code_bytes": encoded.codes.nbytes,
                "boundary_bytes": encoded.boundary_bytes,
            }
        )
    write_csv(pd.DataFrame(rows), job.output[0], dataset=job.wildcards.dataset)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
