"""`krimp count`."""

from argparse import ArgumentParser, Namespace

from krimp.base.spelling import counted
from krimp.cli.options import DATA, LIMITS, add_limits, add_reading, given, reading_options
from krimp.cli.streams import as_json


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA --min-support N|P%% [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help=DATA)
    add("--min-support", required=True, metavar="N|P%", help="at least N rows, or P%% of them")
    add("--json", action="store_true", help="print one JSON object")
    add_limits(add, "give up after S seconds")
    add_reading(parser)


def run(args: Namespace) -> None:
    from krimp.api import patterns
    from krimp.show.text import labelled

    counts = patterns.count(
        args.data, args.min_support, **given(args, *LIMITS), **reading_options(args)
    )
    lines = {
        "Data": f"{counted(counts.rows, 'row')}, {counted(counts.items, 'item')}",
        "Min-support": counted(counts.min_support, "row"),
        "Frequent": counted(counts.frequent, "itemset"),
        "Closed": counted(counts.closed, "itemset"),
    }
    print(as_json(counts._asdict()) if args.json else labelled(lines))
