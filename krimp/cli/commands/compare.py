"""`krimp compare`."""

from argparse import ArgumentParser, Namespace

from krimp.cli.formats import (
    ANSWER_FORMATS,
    add_output,
    format_of,
    write_answer,
)
from krimp.cli.options import (
    DATA,
    LIMITS,
    add_limits,
    add_reading,
    add_top,
    given,
    reading_options,
)


def add_options(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s DATA --by COLUMN-OR-ITEM [options]\n       %(prog)s DATA DATA ... [options]"
    )
    add = parser.add_argument
    add("data", metavar="DATA", nargs="+", help=f"{DATA}. Each of several files is a group")
    add(
        "--by",
        metavar="NAME",
        help="the column that holds the groups, or an item: rows with it against those "
        "without. Part of the name will do",
    )
    add(
        "--group",
        action="append",
        metavar="VALUE",
        help="compare only the groups named so; a single one is compared with all the others",
    )
    add(
        "--split",
        action="append",
        metavar="AT",
        help="cut a column of numbers, dates or times here (default: into two halves); may be "
        "repeated. Or one of year, quarter, month, weekday, hour",
    )
    add_output(parser, ANSWER_FORMATS)
    add_top(add, "only N differences (default: 20 as text, 15 in a picture, all as CSV)")
    add("--effort", type=float, metavar="X", help="scale the search's work, as for compress")
    add_limits(add, "stop the search after S seconds, and test the patterns found so far")
    add_reading(parser, "Detected unless given; several files are read as one.")


def run(args: Namespace) -> None:
    kind = format_of(args, ANSWER_FORMATS, *args.data)
    from krimp.api.comparison import comparison
    from krimp.show.comparison import comparison_export, comparison_text, plot_comparison

    search = given(args, "effort", *LIMITS)
    found = comparison(args.data, args.by, args.group, args.split, search, reading_options(args))
    write_answer(found, kind, args, comparison_text, comparison_export, plot_comparison)
