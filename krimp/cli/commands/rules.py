"""`krimp rules`."""

from pathlib import Path

from krimp.base.errors import KrimpError
from krimp.cli.commands.show import ALL_RULES, CONTAINS, RULE_FORMATS, write_findings
from krimp.cli.options import DATA, LIMITS, Arguments, Options
from krimp.cli.output import Output, as_json, note
from krimp.cli.stops import stops

TOP = 20


def add_options(add: Options) -> None:
    add.usage("DATA [--target COLUMN-OR-ITEM] [-o FILE] [options]")
    add("DATA", DATA)
    add("--target COLUMN-OR-ITEM", "find only the rules that predict this")
    add.formats(RULE_FORMATS)
    add("--json", "print the figures as one JSON object", action="store_true")
    add.top(f"N of each list (default: all; {TOP} if printed)")
    add("--contains TEXT", CONTAINS, action="append")
    add("--all", ALL_RULES, action="store_true")
    add.effort("scale the most work that the search may do")
    add.limits("stop after S seconds with the rules found so far")
    add.reading()


def run(args: Arguments) -> None:
    output = Output(args).in_one_of(RULE_FORMATS)
    if args.all and output.kind != "csv":
        raise KrimpError("--all is for CSV; add --format csv")
    if args.json and args.format and output.is_stdout:
        raise KrimpError("--json and --format cannot both be printed; add -o FILE")
    from krimp.api.rules import find_rules
    from krimp.show.summary import figures

    options = args.given("target", "effort", *LIMITS) | args.reading()
    rules = find_rules(args.data, keep_on_interrupt=True, **options)
    if stops.received and not rules:
        return
    if args.top is None and output.kind == "text" and output.is_stdout:
        args.top = TOP
    title = "the data" if args.data == "-" else Path(args.data).name
    if not output.is_stdout:
        with output.saving("rules"):
            write_findings(rules, output, title, args)
    if args.json:
        print(as_json(figures(rules)))
    elif output.is_stdout:
        write_findings(rules, output, title, args)
    if output.kind == "csv" and not rules.finished:
        note("the search was stopped early, so there may be more rules")
