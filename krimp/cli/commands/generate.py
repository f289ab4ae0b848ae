"""`krimp generate`."""

from krimp.cli.options import MODEL, Arguments, Options, load_rules, whole
from krimp.cli.output import Output, note
from krimp.data.reading import first_few


def add_options(add: Options) -> None:
    add.usage("MODEL.json --rows N [--seed S] [-o FILE]")
    add("model", MODEL, metavar="MODEL.json")
    add("--rows N", "how many rows to make up", type=whole, required=True)
    add("--seed S", "another seed gives other rows", type=whole, default=0)
    add.output("write to FILE, as text")


def run(args: Arguments) -> None:
    output = Output(args).as_text()
    from krimp.answers.generating import emptied_columns, made_up, made_up_text
    from krimp.data.bins import CROWD

    rules = load_rules(args.model)
    output.write(made_up_text(made_up(rules, args.rows, args.seed), args.seed))
    if empty := emptied_columns(rules):
        note(f"left empty, as too few rows share any value or bin: {first_few(empty)}")
    if left_out := rules.reading.exclude:
        note(f"left out, as the model holds none of their values: {first_few(left_out)}")
    note(
        f"the rows are made up, and no category or item in them was in fewer than {CROWD} real "
        "rows; that is no formal guarantee of privacy"
    )
