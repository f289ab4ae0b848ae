"""CSV files that are the same on every machine."""

from pathlib import Path

import pandas as pd


def write_csv(frame: pd.DataFrame, path: str, **leading: str) -> None:
    """Write the frame behind a constant column for each keyword."""
    frame = frame.assign(**leading)[[*leading, *frame.columns]]
    # Two decimals hide the last bits of a logarithm, and `z` the sign of a rounded zero.
    frame.to_csv(path, index=False, lineterminator="\n", float_format="{:z.2f}".format)


def read_csv(path: str | Path) -> pd.DataFrame:
    """Only an empty cell is missing: a dataset may well be called NA or 007."""
    return pd.read_csv(path, dtype={"dataset": str}, keep_default_na=False, na_values=[""])
