"""CSV files that are the same on every machine."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from lib.job import Refusal


def write_csv(frame: pd.DataFrame, path: str, **leading: str) -> None:
    """Write the frame behind a constant column for each keyword."""
    frame = frame.assign(**leading)[[*leading, *frame.columns]]
    # Two decimals hide the last bits of a logarithm, and `z` the sign of a rounded zero.
    frame.to_csv(path, index=False, lineterminator="\n", float_format="{:z.2f}".format)


def read_csv(path: str | Path) -> pd.DataFrame:
    """Only an empty cell is missing: a dataset may well be called NA or 007."""
    return pd.read_csv(path, dtype={"dataset": str}, keep_default_na=False, na_values=[""])


def read_names(path: str | Path) -> dict[str, str]:
    """The name to show for each item."""
    names = pd.read_csv(path, dtype=str, keep_default_na=False)
    if not {"item", "name"} <= set(names.columns):
        raise Refusal(f"{path} needs the columns item and name")
    return dict(zip(names["item"], names["name"], strict=True))


def concatenate(parts: Sequence[str]) -> str:
    """CSV files with the same header, as one."""
    files = [Path(part).read_text(encoding="utf-8").partition("\n") for part in parts]
    return files[0][0] + "\n" + "".join(body for _, _, body in files)
