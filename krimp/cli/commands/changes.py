"""`krimp changes`."""

from argparse import ArgumentParser, Namespace

from krimp.cli.formats import PICTURES, add_output, format_of, write_listing, write_picture
from krimp.cli.options import DATA, given, whole
from krimp.cli.reading import add_reading, reading_options
from krimp.cli.streams import check_writable, write_text

FORMATS = ("text", "csv", *PICTURES)


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA --by COLUMN [--every day|week|month] [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help=DATA)
    add("--by", required=True, metavar="COLUMN", help="the column that holds the dates")
    add("--every", choices=("day", "week", "month"), help="the periods (default: by the span)")
    add_output(parser, FORMATS)
    add(
        "--top",
        type=whole,
        metavar="N",
        help="only N items (default: 20 as text, 8 in a picture, all as CSV)",
    )
    add_reading(parser, "Detected unless given.")


def run(args: Namespace) -> None:
    check_writable(args.output, args.data)
    kind = format_of(args, FORMATS)
    from krimp.api.changes import changes_in
    from krimp.show.changes import changes_csv, changes_text

    found, top = (
        changes_in(args.data, args.by, args.every, reading_options(args)),
        given(args, "top"),
    )
    if kind == "text":
        write_listing(lambda width: changes_text(found, width, **top), args.output)
    elif kind == "csv":
        write_text(changes_csv(found, **top), args.output)
    else:
        from krimp.show.changes_plot import plot_changes

        write_picture(lambda: plot_changes(found, **top), kind, args.output)
