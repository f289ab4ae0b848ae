"""`krimp show`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from krimp.base.errors import KrimpError
from krimp.cli.formats import PICTURES, add_output, format_of, write_listing, write_picture
from krimp.cli.options import MODEL, given, whole
from krimp.cli.streams import check_writable, write_bytes, write_text

FORMATS = ("text", "html", "csv", "xlsx", "ct", *PICTURES)
_FILTERS = ("contains", "min_usage", "min_length")


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.json", help=MODEL)
    add_output(parser, FORMATS)
    add("--title", metavar="TEXT", help="what a page calls the data (default: the model's name)")
    add = parser.add_argument_group("which patterns").add_argument
    add("--top", type=whole, metavar="N", help="only N patterns (default: all; 15 in a picture)")
    add(
        "--contains",
        action="append",
        metavar="TEXT",
        help="only those with TEXT in an item, in either case; may be repeated",
    )
    add("--min-usage", type=whole, metavar="N", help="only those used in at least N rows")
    add("--min-length", type=whole, metavar="N", help="only those of at least N items")
    add("--singletons", action="store_true", help="also list the single items in use")


def run(args: Namespace) -> None:
    from krimp.answers.listing.ranking import Filters, ranked
    from krimp.codetable import load

    check_writable(args.output, args.model)
    kind = format_of(args, FORMATS)
    if kind == "ct" and (narrowing := given(args, "top", *_FILTERS)):
        option = next(iter(narrowing)).replace("_", "-")
        raise KrimpError(f"a .ct file holds the whole table; leave --{option} out")
    table, filters = load(args.model), Filters(**given(args, "singletons", *_FILTERS))
    if kind == "text":
        from krimp.show.text import report

        write_listing(lambda width: report(table, filters, top=args.top, width=width), args.output)
    elif kind == "html":
        from krimp.show.page import to_page

        title = args.title or Path(args.model).stem
        write_text(to_page(table, filters, top=args.top, title=title), args.output)
    elif kind == "csv":
        from krimp.show.csvfile import patterns_csv

        write_text(patterns_csv(ranked(table, filters)[: args.top]), args.output)
    elif kind == "xlsx":
        from krimp.show.workbook import to_workbook

        write_bytes(to_workbook(table, ranked(table, filters)[: args.top]), args.output)
    elif kind == "ct":
        from krimp.show.ct import to_ct

        write_text(to_ct(table), args.output)
    else:
        from krimp.show.plot import plot

        write_picture(lambda: plot(table, filters, **given(args, "top")), kind, args.output)
