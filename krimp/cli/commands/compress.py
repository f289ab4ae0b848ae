"""`krimp compress`."""

from krimp.base.errors import KrimpError
from krimp.cli.commands.show import FORMATS
from krimp.cli.formats import spare_name, suffix_of
from krimp.cli.options import DATA, LIMITS, Arguments, Options
from krimp.cli.stops import stops
from krimp.cli.streams import as_json, check_writable, terminal_width

_SEARCH = (
    "min_support",
    "candidates",
    "prune",
    "sanitize",
    "item_order",
    "ties",
    "objective",
    "effort",
    "rules",
)


def add_options(add: Options) -> None:
    add.usage("DATA [--min-support N|P%%] [-o MODEL.json] [options]")
    add("data", metavar="DATA", help=DATA)
    add.output("save the model, for show and score", "MODEL.json")
    add.top("print N of each list (default: 10)", 10)
    add("--json", action="store_true", help="print the figures as one JSON object instead")
    add = add.group(
        "search",
        "By default, patterns and rules are kept only if they go beyond chance. "
        "A min-support or a candidate file runs Krimp, which finds patterns alone.",
    )
    add("--no-rules", dest="rules", action="store_false", help="find only the patterns")
    add(
        "--objective",
        metavar="evidence|total|data",
        help="evidence: bits beyond independent columns (default); total: Krimp's and Slim's bits "
        "of table and data (default for Krimp); data: those of the data alone",
    )
    add.effort("scale the work on improving the grown table (default: 1; 0 for none)")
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
        metavar="frequent|rare|SEED",
        help="the order of items that breaks ties (default: frequent)",
    )
    add(
        "--ties",
        metavar="lexicographic|listed",
        help="try tied candidates by the item order (default), or as their file lists them",
    )
    add.limits("stop after S seconds with the table found so far")
    add.reading()


def run(args: Arguments) -> None:
    candidate_files = [] if args.candidates in (None, "all", "closed") else [args.candidates]
    check_writable(args.output, args.data, *candidate_files)
    _check_model_name(args.output or "")
    from krimp.api import patterns
    from krimp.show.report import Report
    from krimp.show.summary import figures

    options = args.given(*_SEARCH, *LIMITS)
    table = patterns.compress(args.data, keep_on_interrupt=True, **options, **args.reading())
    if stops.received and not table.itemsets:
        return
    try:
        if args.output is not None:
            with spare_name(args.output, "table") as path:
                table.save(path)
    finally:  # A full disk should not cost the result of a long run.
        if args.json:
            print(as_json(figures(table)))
        else:
            print(Report(table, top=args.top).text(terminal_width()))


def _check_model_name(output: str) -> None:
    if output == "-":
        raise KrimpError("-o needs a file name; --json prints the figures to standard output")
    if suffix_of(output) in (*FORMATS, "txt"):
        raise KrimpError(
            f"-o saves a JSON model; pass -o model.json, then run krimp show model.json -o {output}"
        )
