"""The reading options, which every command that takes data has."""

import argparse
from typing import Any

from krimp.cli.options import given
from krimp.data.reading import LAYOUTS

_COLUMN = {"action": "append", "metavar": "COLUMN"}
_OPTIONS: dict[str, tuple[dict[str, Any], str]] = {
    "layout": (
        {"choices": LAYOUTS},
        "a line holds a row's items, its value for each column, a flag or count for each item, "
        "or one item of a transaction",
    ),
    "header": ({"action": argparse.BooleanOptionalAction}, "the first line names the columns"),
    "transaction": (_COLUMN, "read order lines, with a row for each value of COLUMN"),
    "item": (_COLUMN, "the column of order lines that holds the items"),
    "columns": (_COLUMN | {"metavar": "A,B"}, "read these columns, and only these"),
    "exclude": (_COLUMN, "leave a column out"),
    "list": (_COLUMN, "each cell of COLUMN is a list of items"),
    "text": (_COLUMN, "read COLUMN as typed: not binned, split or left out"),
    "missing": ({"action": "append", "metavar": "MARK"}, "a cell that stands for no value"),
    "skip_line": ({"action": "append", "type": int, "metavar": "N"}, "ignore line N"),
    "keep_case": ({"action": "store_true", "default": None}, "milk and Milk are two items"),
    "bins": ({"type": int, "metavar": "N"}, "quantile bins per numeric column (default: 5)"),
    "sheet": ({"metavar": "NAME"}, "the sheet of a spreadsheet"),
    "separator": ({"metavar": "CHARACTER"}, "what stands between cells"),
    "encoding": ({"metavar": "NAME"}, "such as utf-8 or cp1252"),
}


def add_reading(parser: argparse.ArgumentParser, default: str, *, bins: bool = True) -> None:
    group = parser.add_argument_group("reading", f"{default} Columns, marks and lines may repeat.")
    for name, (settings, purpose) in _OPTIONS.items():
        if bins or name != "bins":
            group.add_argument(f"--{name.replace('_', '-')}", help=purpose, **settings)


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given, as keywords of `krimp.read`."""
    return given(args, *_OPTIONS)
