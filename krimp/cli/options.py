"""Options that several commands have."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from krimp.base.errors import KrimpError
from krimp.cli.streams import check_writable

if TYPE_CHECKING:
    from krimp.ruleset import RuleSet

DATA = "a file of baskets or a table, perhaps gzipped; - for standard input"
MODEL = "a model saved by krimp compress -o"
LIMITS = ("max_seconds", "threads")
_NOT_TEXT = (".xlsx", ".xls", ".ods", ".json", ".parquet", ".gz", ".zip")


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


def check_text_output(output: str, *inputs: str) -> None:
    check_writable(output, *inputs)
    if Path(output or "").suffix.lower() in _NOT_TEXT:
        raise KrimpError(f"the result is written as text, so {output} would not open; use .csv")


def load_rules(path: str) -> "RuleSet":
    from krimp.codetable import load

    if (rules := load(path).rules) is None:
        raise KrimpError(f"{path} has no rules; make it again with krimp compress DATA -o {path}")
    return rules
