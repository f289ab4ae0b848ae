"""Compare our table with the slides', cell by cell."""

from lib.job import Job, run
from lib.slides import compare
from lib.tables import read_csv, write_csv


def main(job: Job) -> None:
    ours, slides = read_csv(job.input.ours), read_csv(job.input.slides)
    ours = ours[ours["dataset"] == job.params.dataset]
    slides = slides[slides["algorithm"].isin(job.params.algorithms)]
    write_csv(compare(ours, slides, job.params.tolerances), job.output[0])


if __name__ == "__main__":
    run(main, globals()["snakemake"])
