"""The reading options, which every command that takes data has."""

import argparse
from typing import Any

from krimp.cli.options import given
from krimp.record import LAYOUTS

_NAMES = ("layout", "header", "exclude", "transaction", "bins", "separator", "encoding")


def add_reading(parser: argparse.ArgumentParser, default: str, *, bins: bool = True) -> None:
    add = parser.add_argument_group("reading", default).add_argument
    add(
        "--layout",
        choices=LAYOUTS,
        help="a line holds a row's items, its value for each column, 0 or 1 for each item, "
        "or one (transaction, item) pair",
    )
    add("--header", action=argparse.BooleanOptionalAction, help="the first line names the columns")
    add("--exclude", action="append", metavar="COLUMN", help="leave a column out; may be repeated")
    add("--transaction", metavar="COLUMN", help="read pairs, with a row for each value of COLUMN")
    if bins:
        add("--bins", type=int, metavar="N", help="quantile bins per numeric column (default: 5)")
    add("--separator", metavar="CHARACTER", help="what stands between cells")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """Those that were given, as keywords of `krimp.read`."""
    return given(args, *_NAMES)
