"""Compare our table with the slides', cell by cell."""

from collections.abc import Mapping

import pandas as pd

from lib.experiment import RUN, cells
from lib.job import Job, run
from lib.tables import read_csv, write_csv


def main(job: Job) -> None:
    ours, slides = read_csv(job.input.ours), read_csv(job.input.slides)
    ours = ours[ours["dataset"] == job.params.dataset]
    slides = slides[slides["algorithm"].isin(job.params.algorithms)]
    write_csv(compare(ours, slides, job.params.tolerances), job.output[0])


def compare(
    ours: pd.DataFrame, slides: pd.DataFrame, tolerances: Mapping[str, float]
) -> pd.DataFrame:
    """A row for each cell of the slides' table. A cell that ours lacks is out of tolerance."""
    both = cells(slides, "slides").merge(cells(ours, "ours"), how="left", on=[*RUN, "size"])
    both["difference_percent"] = 100 * (both["ours"] / both["slides"] - 1)
    both["tolerance_percent"] = both["size"].map(tolerances)
    both["within"] = both["difference_percent"].abs() <= both["tolerance_percent"]
    return both


if __name__ == "__main__":
    run(main, globals()["snakemake"])
