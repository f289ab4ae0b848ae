"""Options that several commands have."""

import argparse
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from krimp.base.errors import KrimpError
from krimp.data.reading import LAYOUTS

if TYPE_CHECKING:
    from krimp.ruleset import RuleSet

DATA = "a file of baskets or a table, perhaps gzipped; - for standard input"
MODEL = "a model saved by krimp compress -o"
LIMITS = ("max_seconds", "threads")
_LAYOUT = (
    "a line holds a row's items, its value for each column, a flag or count for each item, "
    "or one item of a transaction"
)


class Options:
    """Called, it adds an option as argparse does. Its methods add those of several commands."""

    def __init__(self, parser: argparse.ArgumentParser, title: str = "", about: str | None = None):
        self._parser = parser
        self._group = parser.add_argument_group(title, about) if title else parser
        self.keywords: list[str] = []

    def __call__(self, usage: str, help: str | None = None, **settings: Any) -> None:
        """`usage` is as the help shows it: "DATA", "--json" or "-o --output FILE"."""
        names = usage.split()
        if not usage.startswith("-"):
            names, settings = [usage.lower()], {"metavar": usage} | settings
        elif not names[-1].startswith("-"):
            settings["metavar"] = names.pop()
        self.keywords.append(self._group.add_argument(*names, help=help, **settings).dest)

    def group(self, title: str, about: str | None = None) -> "Options":
        return Options(self._parser, title, about)

    def usage(self, *forms: str) -> None:
        self._parser.usage = "\n       ".join(f"%(prog)s {form}" for form in forms)

    def output(self, purpose: str, metavar: str = "FILE") -> None:
        self(f"-o --output {metavar}", purpose)

    def formats(self, formats: Sequence[str]) -> None:
        self.output("write to FILE, in the format of its suffix")
        self("--format", "default: by the suffix of FILE, or text", choices=formats)

    def top(self, purpose: str, default: int | None = None) -> None:
        self("--top N", purpose, type=whole, default=default)

    def effort(self, purpose: str) -> None:
        self("--effort X", purpose, type=float)

    def limits(self, on_time_out: str) -> None:
        self("--max-seconds S", on_time_out, type=float)
        self("--threads N", "use at most N threads; the result is the same", type=int)

    def reading(self, default: str = "Detected unless given.", *, bins: bool = True) -> None:
        add = self.group("reading", f"{default} Columns, marks and lines may repeat.")
        repeated = partial(add, action="append")
        add("--layout", _LAYOUT, choices=LAYOUTS)
        add("--header", "the first line names the columns", action=argparse.BooleanOptionalAction)
        repeated("--transaction COLUMN", "read order lines, with a row for each value of COLUMN")
        repeated("--item COLUMN", "the column of order lines that holds the items")
        repeated("--columns A,B", "read these columns, and only these")
        repeated("--exclude COLUMN", "leave a column out")
        repeated("--list COLUMN", "each cell of COLUMN is a list of items")
        repeated("--text COLUMN", "read COLUMN as typed: not binned, split or left out")
        repeated("--missing MARK", "a cell that stands for no value")
        repeated("--skip-line N", "ignore line N", type=int)
        add("--keep-case", "milk and Milk are two items", action="store_true", default=None)
        if bins:
            add("--bins N", "quantile bins per numeric column (default: 5)", type=int)
        add("--sheet NAME", "the sheet of a spreadsheet")
        add("--separator CHARACTER", "what stands between cells")
        add("--encoding NAME", "such as utf-8 or cp1252")
        self._parser.set_defaults(reading_options=add.keywords)


class Arguments(argparse.Namespace):
    """What the user passed to a command."""

    def given(self, *names: str) -> dict[str, Any]:
        """As keywords. Options that were left out keep the library's defaults."""
        return {name: value for name in names if (value := getattr(self, name, None)) is not None}

    def reading(self) -> dict[str, Any]:
        """The keywords of `krimp.read`."""
        return self.given(*self.reading_options)


def whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)


def load_rules(path: str) -> "RuleSet":
    from krimp.codetable import load

    if (rules := load(path).rules) is None:
        raise KrimpError(f"{path} has no rules; make it again with krimp compress DATA -o {path}")
    return rules
