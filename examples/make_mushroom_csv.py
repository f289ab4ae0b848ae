"""Write the bundled mushroom data to mushroom.csv, as a table with named columns."""

from pathlib import Path

import pandas as pd

DATA = Path(__file__).resolve().parents[1] / "workflow" / "data"


def mushrooms() -> pd.DataFrame:
    names = pd.read_csv(DATA / "mushroom.names.csv", index_col="item")["name"].to_dict()
    items = pd.read_csv(DATA / "mushroom.dat.gz", sep=r"\s+", header=None).to_numpy()
    return pd.DataFrame([dict(names[item].split("=") for item in row) for row in items])


if __name__ == "__main__":
    mushrooms().to_csv("mushroom.csv", index=False)
