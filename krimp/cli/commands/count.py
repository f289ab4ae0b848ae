"""`krimp count`."""

from krimp.base.spelling import counted
from krimp.cli.options import DATA, LIMITS, Arguments, Options
from krimp.cli.output import as_json


def add_options(add: Options) -> None:
    add.usage("DATA --min-support N|P%% [options]")
    add("DATA", DATA)
    add("--min-support N|P%", "at least N rows, or P%% of them", required=True)
    add("--json", "print one JSON object", action="store_true")
    add.limits("give up after S seconds")
    add.reading()


def run(args: Arguments) -> None:
    from krimp.api import patterns
    from krimp.show.layout import labelled

    counts = patterns.count(args.data, args.min_support, **args.given(*LIMITS), **args.reading())
    lines = {
        "Data": f"{counted(counts.rows, 'row')}, {counted(counts.items, 'item')}",
        "Min-support": counted(counts.min_support, "row"),
        "Frequent": counted(counts.frequent, "itemset"),
        "Closed": counted(counts.closed, "itemset"),
    }
    print(as_json(counts._asdict()) if args.json else labelled(lines))
