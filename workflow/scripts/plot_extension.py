"""Draw the figure of one extension from its table."""

from lib.figures.extensions import draw_accuracy, draw_noise, draw_searches
from lib.figures.style import drawing
from lib.job import Job, run
from lib.tables import read_csv

DRAW = {"searches": draw_searches, "noise": draw_noise, "accuracy": draw_accuracy}


def main(job: Job) -> None:
    with drawing(job.output) as figure:
        DRAW[job.wildcards.topic](figure, read_csv(job.input.table))


if __name__ == "__main__":
    run(main, globals()["snakemake"])
