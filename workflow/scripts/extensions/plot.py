"""Draw the figure of one study from its table."""

from importlib import import_module

from lib.figures.style import drawing
from lib.job import Job, run
from lib.tables import read_csv


def main(job: Job) -> None:
    with drawing(job.output) as figure:
        if (table := read_csv(job.input.table)).empty:
            figure.suptitle("This applies to none of the datasets", y=0.5)
        else:
            import_module(f"extensions.{job.wildcards.study}.figure").draw(figure, table)


if __name__ == "__main__":
    run(main, globals()["snakemake"])
