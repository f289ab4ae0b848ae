"""`krimp compare`."""

from argparse import ArgumentParser, Namespace

from krimp.cli.formats import PICTURES, add_output, format_of, write_listing, write_picture
from krimp.cli.options import DATA, LIMITS, add_limits, given, whole
from krimp.cli.reading import add_reading, reading_options
from krimp.cli.streams import check_writable, write_text

FORMATS = ("text", "csv", *PICTURES)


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
    add_output(parser, FORMATS)
    add(
        "--top",
        type=whole,
        metavar="N",
        help="only N differences (default: 20 as text, 15 in a picture, all as CSV)",
    )
    add("--effort", type=float, metavar="X", help="scale the search's work, as for compress")
    add_limits(add, "stop the search after S seconds, and test the patterns found so far")
    add_reading(parser, "Detected unless given; several files are read as one.")


def run(args: Namespace) -> None:
    check_writable(args.output, *args.data)
    kind = format_of(args, FORMATS)
    if kind in PICTURES and args.top is not None:
        from krimp.show.bars import check_top

        check_top(args.top)
    from krimp.api.comparison import comparison
    from krimp.show.comparison import TOP, comparison_csv, comparison_text

    search = given(args, "effort", *LIMITS)
    found = comparison(args.data, args.by, args.group, args.split, search, reading_options(args))
    if kind == "text":
        top = TOP if args.top is None else args.top
        write_listing(lambda width: comparison_text(found, top, width), args.output)
    elif kind == "csv":
        write_text(comparison_csv(found, args.top), args.output)
    else:
        from krimp.show.comparison_plot import plot_comparison

        write_picture(lambda: plot_comparison(found, **given(args, "top")), kind, args.output)
