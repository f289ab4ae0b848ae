"""`krimp compare`."""

from krimp.cli.options import DATA, LIMITS, Arguments, Options
from krimp.cli.output import ANSWER_FORMATS, Output

_BY = (
    "the column that holds the groups, or an item: rows with it against those without. "
    "Part of the name will do"
)
_GROUP = "compare only the groups named so; a single one is compared with all the others"
_SPLIT = (
    "cut a column of numbers, dates or times here (default: into two halves); may be repeated. "
    "Or one of year, quarter, month, weekday, hour"
)


def add_options(add: Options) -> None:
    add.usage("DATA --by COLUMN-OR-ITEM [options]", "DATA DATA ... [options]")
    add("DATA", f"{DATA}. Each of several files is a group", nargs="+")
    add("--by NAME", _BY)
    add("--group VALUE", _GROUP, action="append")
    add("--split AT", _SPLIT, action="append")
    add.formats(ANSWER_FORMATS)
    add.top("only N differences (default: 20 as text, 15 in a picture, all as CSV)")
    add.effort("scale the search's work, as for compress")
    add.limits("stop the search after S seconds, and test the patterns found so far")
    add.reading("Detected unless given; several files are read as one.")


def run(args: Arguments) -> None:
    output = Output(args).in_one_of(ANSWER_FORMATS)
    from krimp.api.comparison import comparison
    from krimp.show.comparison import ComparisonAnswer

    search = args.given("effort", *LIMITS)
    found = comparison(args.data, args.by, args.group, args.split, search, args.reading())
    output.write_answer(ComparisonAnswer(found, args.top))
