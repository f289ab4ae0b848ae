"""Set the slides' figures against the runs with shuffled ties."""

import pandas as pd

from lib.experiment import RUN, cells
from lib.job import Job, run
from lib.tables import read_csv, write_csv


def main(job: Job) -> None:
    ties = pd.concat(map(read_csv, job.input.parts), ignore_index=True)
    slides = read_csv(job.input.slides)
    write_csv(ties, job.output.ties)
    write_csv(ranges(ties, slides), job.output.ranges)
    write_csv(pruning(ties, slides), job.output.pruning)
    write_csv(misprints(ties, slides), job.output.misprints)


def added_up(slides: pd.DataFrame) -> pd.DataFrame:
    """The slides' table. Where a row does not add up, its C-Table is what its total implies."""
    implied = slides["compress"] - slides["db"]
    # Rounding to whole bits explains a difference of one.
    return slides.assign(
        c_table=slides["c_table"].mask(abs(slides["c_table"] - implied) > 1, implied)
    )


def ranges(ties: pd.DataFrame, slides: pd.DataFrame) -> pd.DataFrame:
    """For each cell: its range over the shuffles, and where the slides' value lies in it."""
    keys = [*RUN, "size"]
    values = cells(slides, "printed").merge(cells(added_up(slides), "slides"))
    # The slides give whole bits.
    runs = values.merge(cells(ties, "value").round().astype({"value": int}), on=keys)
    runs["below"], runs["above"] = runs["value"] < runs["slides"], runs["value"] > runs["slides"]
    frame = runs.groupby([*keys, "printed", "slides"], sort=False, as_index=False).agg(
        low=("value", "min"),
        high=("value", "max"),
        shuffles=("value", "size"),
        below=("below", "sum"),
        above=("above", "sum"),
    )
    return frame.assign(inside=frame["slides"].between(frame["low"], frame["high"]))


def pruning(ties: pd.DataFrame, slides: pd.DataFrame) -> pd.DataFrame:
    """How many shuffles lose each number of elements and of table bits to pruning."""
    counts = _losses(ties, ["source", "seed"]).groupby(["source", "elements", "table_bits"]).size()
    on_slides = _losses(slides, ["source"]).set_index("source")["elements"]
    frame = counts.reset_index(name="shuffles")
    return frame.assign(slides_elements=frame["source"].map(on_slides))


def misprints(ties: pd.DataFrame, slides: pd.DataFrame) -> pd.DataFrame:
    """Two readings of each pruned row that does not add up: its C-Table as printed, and as implied.

    Each has the number of shuffles in which pruning takes just as many elements and table bits.
    """
    shuffles, rows = _losses(ties, ["source", "seed"]), []
    wrong = slides[slides["c_table"] != added_up(slides)["c_table"]]
    for source in wrong.loc[wrong["algorithm"] == "Naive&Prune", "source"]:
        for reading, table in [("printed", slides), ("implied", added_up(slides))]:
            table = table[table["source"] == source]
            loss = _losses(table, ["source"]).iloc[0]
            alike = shuffles[
                (shuffles["source"] == source) & (shuffles["elements"] == loss["elements"])
            ]
            row = table[table["algorithm"] == "Naive&Prune"].iloc[0]
            matching = (alike["table_bits"] == loss["table_bits"]).sum()
            sizes = row[["c_table", "db", "compress"]]
            rows.append(
                (source, reading, *sizes, *loss[["elements", "table_bits"]], len(alike), matching)
            )
    columns = ["c_table", "db", "compress", "elements", "table_bits", "shuffles", "matching"]
    return pd.DataFrame(rows, columns=["source", "reading", *columns])


def _losses(runs: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """The elements and the whole table bits that the pruned run has fewer than Naive."""
    sizes = runs.set_index(["algorithm", *keys])[["c_items", "c_table"]]
    lost = (sizes.xs("Naive") - sizes.xs("Naive&Prune")).round().astype(int)
    return lost.set_axis(["elements", "table_bits"], axis=1).reset_index()


if __name__ == "__main__":
    run(main, globals()["snakemake"])
