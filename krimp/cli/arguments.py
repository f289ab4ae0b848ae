"""The commands' options and help."""

import argparse
from collections.abc import Sequence
from typing import Any, NoReturn

from krimp.errors import KrimpError
from krimp.reading.options import LAYOUTS

FORMATS = ("text", "csv", "ct", "png", "pdf", "svg")
READING_OPTIONS = ("layout", "header", "exclude", "transaction", "bins", "separator", "encoding")

_DATA = "a file of baskets or a table, perhaps gzipped; - for standard input"
_MODEL = "a model saved by krimp compress -o"
_EXAMPLES = """examples:
  krimp compress data.csv -o model.json     find the patterns and save them
  krimp show model.json -o patterns.png     draw the best of them
  krimp score model.json new.csv --cover    see how well they explain each row

krimp COMMAND --help lists a command's options."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KrimpError(f"{message} (see {self.prog} --help)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version  # Too slow for every start.

        print("krimp", version("krimp"))
        parser.exit()


def parse(argv: Sequence[str] | None) -> argparse.Namespace | None:
    """The arguments, or None if all that was asked for is printed already."""
    parser = _parser()
    try:
        args = parser.parse_args(argv)
    except SystemExit:
        return None
    if args.command is None:
        parser.print_help()
        return None
    return args


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="krimp",
        description="Find the few itemsets that compress your data best.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name, add_options, purpose in (
        ("compress", _compress, "find the patterns of a dataset"),
        ("count", _count, "count the frequent and the closed itemsets"),
        ("show", _show, "list or draw the patterns of a saved model"),
        ("score", _score, "give each row's length in bits under a saved model, as CSV"),
    ):
        sentence = f"{purpose[0].upper()}{purpose[1:]}."
        add_options(
            commands.add_parser(name, help=purpose, description=sentence, allow_abbrev=False)
        )
    return parser


def _compress(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA [--min-support N|P%%] [-o MODEL.json] [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help=_DATA)
    add("-o", "--output", metavar="MODEL.json", help="save the model, for show and score")
    add("--top", type=_whole, default=10, metavar="N", help="print N patterns (default: 10)")
    add("--json", action="store_true", help="print the figures as one JSON object instead")
    add = parser.add_argument_group(
        "search", "Krimp with a min-support or a candidate file; otherwise Slim, which needs none."
    ).add_argument
    add("--min-support", metavar="N|P%", help="try itemsets in at least N rows, or P%% of them")
    add(
        "--candidates",
        metavar="all|closed|FILE",
        help="all frequent itemsets (default), the closed ones, or those in a file",
    )
    add("--no-prune", dest="prune", action="store_false", help="keep patterns that stop paying")
    add("--sanitize", action="store_true", help="set aside rows that the patterns make longer")
    add(
        "--item-order",
        default="frequent",
        metavar="frequent|rare|SEED",
        help="how ties are broken (default: frequent)",
    )
    add(
        "--objective",
        default="total",
        metavar="total|data",
        help="minimise the bits of table and data (default), or of the data alone",
    )
    _limits(add, "stop after S seconds with the table found so far, as Ctrl-C does")
    _reading(parser, "Detected unless given.")


def _count(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA --min-support N|P%% [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help=_DATA)
    add("--min-support", required=True, metavar="N|P%", help="at least N rows, or P%% of them")
    add("--json", action="store_true", help="print one JSON object")
    _limits(add, "give up after S seconds")
    _reading(parser, "Detected unless given.")


def _show(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.json", help=_MODEL)
    add("-o", "--output", metavar="FILE", help="write to FILE, in the format of its suffix")
    add("--format", choices=FORMATS, help="default: by the suffix of FILE, or text")
    add("--top", type=_whole, metavar="N", help="only N patterns (default: all; 15 in a picture)")
    add("--singletons", action="store_true", help="also list the single items in use")


def _score(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s MODEL.json DATA [--cover] [-o FILE] [options]"
    add = parser.add_argument
    add("model", metavar="MODEL.json", help=_MODEL)
    add("data", metavar="DATA", help=_DATA)
    add("--cover", action="store_true", help="add the patterns and items that encode each row")
    add("-o", "--output", metavar="FILE", help="write to FILE")
    _reading(parser, "As the model's data was read, unless given.", bins=False)


def _limits(add: Any, on_time_out: str) -> None:
    add("--max-seconds", type=float, metavar="S", help=on_time_out)
    add("--threads", type=int, metavar="N", help="use at most N threads; the result is the same")


def _reading(parser: argparse.ArgumentParser, default: str, *, bins: bool = True) -> None:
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


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"must be a whole number, not {text!r}")
    return int(text)
