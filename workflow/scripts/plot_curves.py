"""Draw a dataset's figures "Pruning" and "Closed vs all" against min-support."""

from lib.experiment import load_runs, load_supports
from lib.figures.curves import draw_closed, draw_pruning
from lib.figures.style import drawing
from lib.job import Job, run


def main(job: Job) -> None:
    dataset = job.wildcards.dataset
    runs, supports = load_runs(job.input.models)[dataset], load_supports(job.input.itemsets)
    with drawing(job.output.pruning) as figure:
        draw_pruning(figure, dataset, runs, supports)
    with drawing(job.output.closed) as figure:
        draw_closed(figure, dataset, runs, supports)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
