"""`krimp changes`."""

from krimp.cli.options import DATA, Arguments, Options
from krimp.cli.output import ANSWER_FORMATS, Output


def add_options(add: Options) -> None:
    add.usage("DATA --by COLUMN [--every day|week|month] [options]")
    add("DATA", DATA)
    add("--by COLUMN", "the column that holds the dates", required=True)
    add("--every", "the periods (default: by the span)", choices=("day", "week", "month"))
    add.formats(ANSWER_FORMATS)
    add.top("only N items (default: 20 as text, 8 in a picture, all as CSV)")
    add.reading()


def run(args: Arguments) -> None:
    output = Output(args).in_one_of(ANSWER_FORMATS)
    from krimp.answers.changes import find_changes
    from krimp.answers.comparing.apart import set_apart
    from krimp.show.changes import ChangesAnswer

    found = find_changes(set_apart(args.data, args.by, args.reading()), args.every)
    output.write_answer(ChangesAnswer(found, args.top))
