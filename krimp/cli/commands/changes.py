"""`krimp changes`."""

from argparse import ArgumentParser, Namespace

from krimp.cli.formats import (
    ANSWER_FORMATS,
    add_output,
    format_of,
    write_answer,
)
from krimp.cli.options import DATA, add_reading, add_top, reading_options


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA --by COLUMN [--every day|week|month] [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help=DATA)
    add("--by", required=True, metavar="COLUMN", help="the column that holds the dates")
    add("--every", choices=("day", "week", "month"), help="the periods (default: by the span)")
    add_output(parser, ANSWER_FORMATS)
    add_top(add, "only N items (default: 20 as text, 8 in a picture, all as CSV)")
    add_reading(parser)


def run(args: Namespace) -> None:
    kind = format_of(args, ANSWER_FORMATS, args.data)
    from krimp.api.changes import changes_in
    from krimp.show.changes import changes_export, changes_text, plot_changes

    found = changes_in(args.data, args.by, args.every, reading_options(args))
    write_answer(found, kind, args, changes_text, changes_export, plot_changes)
