"""`krimp changes`."""

from krimp.cli.formats import ANSWER_FORMATS, format_of, write_answer
from krimp.cli.options import DATA, Arguments, Options


def add_options(add: Options) -> None:
    add.usage("DATA --by COLUMN [--every day|week|month] [options]")
    add("DATA", DATA)
    add("--by COLUMN", "the column that holds the dates", required=True)
    add("--every", "the periods (default: by the span)", choices=("day", "week", "month"))
    add.formats(ANSWER_FORMATS)
    add.top("only N items (default: 20 as text, 8 in a picture, all as CSV)")
    add.reading()


def run(args: Arguments) -> None:
    kind = format_of(args, ANSWER_FORMATS, args.data)
    from krimp.answers.changes import find_changes
    from krimp.answers.comparing.apart import set_apart
    from krimp.show.changes import ChangesAnswer

    found = find_changes(set_apart(args.data, args.by, args.reading()), args.every)
    write_answer(ChangesAnswer(found, args.top), kind, args.output)
