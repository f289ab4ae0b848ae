"""Options that several commands have."""

import argparse
from typing import Any

DATA = "a file of baskets or a table, perhaps gzipped; - for standard input"
MODEL = "a model saved by krimp compress -o"
LIMITS = ("max_seconds", "threads")


def add_limits(add: Any, on_time_out: str) -> None:
    add("--max-seconds", type=float, metavar="S", help=on_time_out)
    add("--threads", type=int, metavar="N", help="use at most N threads; the result is the same")


def whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Options that were left out keep the library's defaults."""
    return {name: value for name in names if (value := getattr(args, name, None)) is not None}
