"""`krimp compress`."""

from pathlib import Path

from krimp.base.errors import KrimpError
from krimp.cli.commands.show import FORMATS
from krimp.cli.options import DATA, LIMITS, Arguments, Options
from krimp.cli.output import Output, as_json, terminal_width
from krimp.cli.stops import stops

_OBJECTIVE = (
    "evidence: bits beyond independent columns (default); total: Krimp's and Slim's bits "
    "of table and data (default for Krimp); data: those of the data alone"
)
_CANDIDATES = "all frequent itemsets (default), the closed ones, or those in a file"
_TIES = "try tied candidates by the item order (default), or as their file lists them"


def add_options(add: Options) -> None:
    add.usage("DATA [--min-support N|P%%] [-o MODEL.json] [options]")
    add("DATA", DATA)
    add.output("save the model, for show and score", "MODEL.json")
    add.top("print N of each list (default: 10)", 10)
    add("--json", "print the figures as one JSON object instead", action="store_true")
    add = add.group(
        "search",
        "By default, patterns and rules are kept only if they go beyond chance. "
        "A min-support or a candidate file runs Krimp, which finds patterns alone.",
    )
    add("--no-rules", "find only the patterns", dest="rules", action="store_false")
    add("--objective evidence|total|data", _OBJECTIVE)
    add.effort("scale the work on improving the grown table (default: 1; 0 for none)")
    add("--min-support N|P%", "try itemsets in at least N rows, or P%% of them")
    add("--candidates all|closed|FILE", _CANDIDATES)
    add("--no-prune", "keep patterns that stop paying", dest="prune", action="store_false")
    add("--sanitize", "set aside rows that the patterns make longer", action="store_true")
    add("--item-order frequent|rare|SEED", "the order that breaks ties (default: frequent)")
    add("--ties lexicographic|listed", _TIES)
    add.limits("stop after S seconds with the table found so far")
    add.reading()


def run(args: Arguments) -> None:
    files = [] if args.candidates in (None, "all", "closed") else [args.candidates]
    output = Output(args, *files)
    if output.path == "-":
        raise KrimpError("-o needs a file name; --json prints the figures to standard output")
    if Path(output.path or "").suffix and output.kind in FORMATS:
        then = f"then run krimp show model.json -o {output.path}"
        raise KrimpError(f"-o saves a JSON model; pass -o model.json, {then}")
    from krimp.api import patterns
    from krimp.show.report import Report
    from krimp.show.summary import figures

    options = args.given("rules", "objective", "effort", "min_support", "candidates", *LIMITS)
    options |= args.given("prune", "sanitize", "item_order", "ties")
    table = patterns.compress(args.data, keep_on_interrupt=True, **options, **args.reading())
    if stops.received and not table.itemsets:
        return
    try:
        if output.path is not None:
            with output.saving("table"):
                table.save(output.path)
    finally:  # A full disk should not cost the result of a long run.
        if args.json:
            print(as_json(figures(table)))
        else:
            print(Report(table, top=args.top).text(terminal_width()))
