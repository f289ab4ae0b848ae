"""Draw our table beside the slides', and the tie study."""

from lib.figures.slides import draw_table, draw_ties
from lib.figures.style import drawing
from lib.job import Job, run
from lib.tables import read_csv


def main(job: Job) -> None:
    comparison = read_csv(job.input.comparison)
    with drawing(job.output.slides) as figure:
        draw_table(figure, job.params.dataset, comparison)
    with drawing(job.output.ties) as figure:
        draw_ties(figure, job.params.dataset, read_csv(job.input.ties), comparison)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
