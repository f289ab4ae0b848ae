"""`krimp fill`."""

from krimp.base.errors import KrimpError
from krimp.cli.options import LIMITS, MODEL, Arguments, Options
from krimp.cli.output import Output, note


def add_options(add: Options) -> None:
    add.usage("DATA [--model MODEL.json] [-o FILLED.csv] [options]")
    add("DATA", "a table as text, perhaps gzipped; - for standard input")
    add("--model MODEL.json", f"{MODEL}; by default, DATA's own rules")
    add.output("write to this file", "FILLED.csv")
    add.effort("above 0, search longer on large data")
    add.limits("without a model, search for at most S seconds")
    add.reading("As the model's data was read, or detected, unless given.")


def run(args: Arguments) -> None:
    output = Output(args).as_text()
    if args.model and (unused := args.given("effort", "max_seconds", "bins")):
        option = next(iter(unused)).replace("_", "-")
        raise KrimpError(f"--{option} shapes the search, but --model has been searched already")
    from krimp.answers.filling.textfile import FilledFile
    from krimp.codetable import load
    from krimp.reading.source import read_sheet

    model = load(args.model) if args.model else None
    sheet = read_sheet(args.data, like=model.reading if model else None, **args.reading())
    filled = FilledFile(sheet, model, args.missing or (), **args.given("effort", *LIMITS))
    output.write(filled.content())
    for line in filled.notes():
        note(line)
