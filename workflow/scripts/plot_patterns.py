"""Draw a dataset's top patterns, with its items' names if it has any."""

import krimp
from lib.figures.patterns import draw_patterns
from lib.figures.style import drawing
from lib.job import Job, run
from lib.tables import read_names


def main(job: Job) -> None:
    names = read_names(job.input.names) if job.input.names else {}
    with drawing(job.output) as figure:
        draw_patterns(figure, job.wildcards.dataset, krimp.load(job.input.model), names)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
