"""`krimp show`."""

from pathlib import Path
from typing import TYPE_CHECKING

from krimp.base.errors import KrimpError
from krimp.cli.options import MODEL, Arguments, Options, whole
from krimp.cli.output import PICTURES, Output

if TYPE_CHECKING:
    from krimp.answers.listing.contents import Findings

RULE_FORMATS = ("text", "html", "csv", "xlsx")
FORMATS = (*RULE_FORMATS, "ct", *PICTURES)
ALL_RULES = "as CSV, every rule of the code with its weight, and not just the listed ones"
CONTAINS = "only those with TEXT in an item, in either case; may be repeated"
_FILTERS = ("contains", "min_usage", "min_length")


def add_options(add: Options) -> None:
    add("model", MODEL, metavar="MODEL.json")
    add.formats(FORMATS)
    add("--title TEXT", "what a page calls the data (default: the model's name)")
    add = add.group("which patterns and rules")
    add("--rules", "the rules alone", action="store_true")
    add("--all", f"with --rules: {ALL_RULES}", action="store_true")
    add.top("N of each list (default: all; 15 in a picture)")
    add("--contains TEXT", CONTAINS, action="append")
    add("--min-usage N", "only those used in at least N rows", type=whole)
    add("--min-length N", "only those of at least N items", type=whole)
    add("--singletons", "also list the single items in use", action="store_true")


def run(args: Arguments) -> None:
    from krimp.codetable import load
    from krimp.show.exports import to_ct

    output = Output(args).in_one_of(RULE_FORMATS if args.rules else FORMATS)
    if output.kind == "ct" and (narrowing := args.given("top", *_FILTERS)):
        option = next(iter(narrowing)).replace("_", "-")
        raise KrimpError(f"a .ct file holds the whole table; leave --{option} out")
    if args.all and not (args.rules and output.kind == "csv"):
        raise KrimpError("--all is for the rules as CSV; add --rules --format csv")
    table, title = load(args.model), args.title or Path(args.model).stem
    found = table.rule_table if args.rules else table
    if found is None:
        raise KrimpError(f"{args.model} has no rules; krimp rules DATA finds them")
    if output.kind == "ct":
        output.write(to_ct(table))
    else:
        write_findings(found, output, title, args)


def write_findings(found: "Findings", output: Output, title: str, args: Arguments) -> None:
    from krimp.answers.listing.patterns import Filters
    from krimp.show.report import Report

    report = Report(found, Filters(**args.given("singletons", *_FILTERS)), args.top, args.all)
    if output.kind == "html":
        from krimp.show.page import to_page

        output.write(to_page(report, title))
    elif output.kind == "xlsx":
        from krimp.show.workbook import to_workbook

        output.write(to_workbook(report))
    else:
        output.write_answer(report)
