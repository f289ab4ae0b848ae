"""Options that several commands have."""

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from krimp.base.errors import KrimpError
from krimp.data.reading import LAYOUTS

if TYPE_CHECKING:
    from krimp.ruleset import RuleSet

DATA = "a file of baskets or a table, perhaps gzipped; - for standard input"
MODEL = "a model saved by krimp compress -o"
LIMITS = ("max_seconds", "threads")

_COLUMN = {"action": "append", "metavar": "COLUMN"}
_READING: dict[str, tuple[dict[str, Any], str]] = {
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


class Options:
    """Called, it adds an option as argparse does. Its methods add those of several commands."""

    def __init__(self, parser: argparse.ArgumentParser, title: str = "", about: str | None = None):
        self._parser = parser
        self._group = parser.add_argument_group(title, about) if title else parser

    def __call__(self, *names: str, **settings: Any) -> None:
        self._group.add_argument(*names, **settings)

    def group(self, title: str, about: str | None = None) -> "Options":
        return Options(self._parser, title, about)

    def usage(self, *forms: str) -> None:
        self._parser.usage = "\n       ".join(f"%(prog)s {form}" for form in forms)

    def output(self, purpose: str, metavar: str = "FILE") -> None:
        self("-o", "--output", metavar=metavar, help=purpose)

    def formats(self, formats: Sequence[str]) -> None:
        self.output("write to FILE, in the format of its suffix")
        self("--format", choices=formats, help="default: by the suffix of FILE, or text")

    def top(self, purpose: str, default: int | None = None) -> None:
        self("--top", type=whole, default=default, metavar="N", help=purpose)

    def effort(self, purpose: str) -> None:
        self("--effort", type=float, metavar="X", help=purpose)

    def limits(self, on_time_out: str) -> None:
        self("--max-seconds", type=float, metavar="S", help=on_time_out)
        self(
            "--threads", type=int, metavar="N", help="use at most N threads; the result is the same"
        )

    def reading(self, default: str = "Detected unless given.", *, bins: bool = True) -> None:
        add = self.group("reading", f"{default} Columns, marks and lines may repeat.")
        for name, (settings, purpose) in _READING.items():
            if bins or name != "bins":
                add(f"--{name.replace('_', '-')}", help=purpose, **settings)


class Arguments(argparse.Namespace):
    """What the user passed to a command."""

    def given(self, *names: str) -> dict[str, Any]:
        """As keywords. Options that were left out keep the library's defaults."""
        return {name: value for name in names if (value := getattr(self, name, None)) is not None}

    def reading(self) -> dict[str, Any]:
        """The keywords of `krimp.read`."""
        return self.given(*_READING)


def whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)


def load_rules(path: str) -> "RuleSet":
    from krimp.codetable import load

    if (rules := load(path).rules) is None:
        raise KrimpError(f"{path} has no rules; make it again with krimp compress DATA -o {path}")
    return rules
