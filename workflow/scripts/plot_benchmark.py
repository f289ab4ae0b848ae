"""Draw time against min-support."""

from lib.figures.benchmark import draw_times
from lib.figures.style import drawing
from lib.job import Job, run
from lib.tables import read_csv


def main(job: Job) -> None:
    with drawing(job.output) as figure:
        draw_times(figure, read_csv(job.input.table))


if __name__ == "__main__":
    run(main, globals()["snakemake"])
