"""The list of commands, and the parser that is made from their options."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any, NoReturn

from krimp.base.errors import KrimpError
from krimp.cli.options import Arguments, Options

COMMANDS = {
    "preview": "show how a file is read",
    "compress": "find the patterns and the rules of a dataset",
    "rules": "find the rules alone, or what predicts a column or an item",
    "count": "count the frequent and the closed itemsets",
    "show": "list or draw the patterns and the rules of a saved model",
    "score": "give each row's length in bits under a saved model, as CSV",
    "compare": "list what differs between groups, periods or files",
    "segments": "find what kinds of rows there are",
    "changes": "list the items whose share changed over time, and when",
    "fill": "fill in the missing cells of a table",
    "suggest": "suggest what to add to a basket, by the rules of a saved model",
    "generate": "make up rows like the real ones, by the rules of a saved model",
}

_EXAMPLES = """examples:
  krimp preview data.csv                    see how it is read
  krimp compress data.csv -o model.json     find patterns and rules, and save them
  krimp rules data.csv --target churned     see what predicts a column
  krimp show model.json -o report.html      make a page to send
  krimp score model.json new.csv            see which rows are unusual
  krimp compare data.csv --by region        see what differs between groups
  krimp segments data.csv                   see what kinds of rows there are
  krimp changes data.csv --by date          see what changed when

krimp COMMAND --help lists a command's options."""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise KrimpError(f"{message} (see {self.prog} --help)")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> NoReturn:
        from importlib.metadata import version  # Too slow for every start.

        print("krimp", version("krimp"))
        parser.exit()


def parse(argv: Sequence[str] | None) -> Arguments | None:
    """The arguments, or None if all that was asked for is printed already."""
    parser = _parser(sys.argv[1:] if argv is None else argv)
    try:
        args = parser.parse_args(argv, Arguments())
    except SystemExit:
        return None
    if args.command is None:
        parser.print_help()
        return None
    return args


def _parser(argv: Sequence[str]) -> argparse.ArgumentParser:
    """Of the commands it has only the one asked for, if any, since each takes a moment to load."""
    parser = _Parser(
        prog="krimp",
        description="Find the few itemsets that compress your data best.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    for name in argv[:1] if argv and argv[0] in COMMANDS else COMMANDS:
        purpose = COMMANDS[name]
        sentence = f"{purpose[0].upper()}{purpose[1:]}."
        module = import_module(f"krimp.cli.commands.{name}")
        command = commands.add_parser(name, help=purpose, description=sentence, allow_abbrev=False)
        command.set_defaults(run=module.run)
        module.add_options(Options(command))
    return parser
