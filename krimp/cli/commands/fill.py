"""`krimp fill`."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from krimp.base.errors import KrimpError
from krimp.base.spelling import counted, quoted
from krimp.cli.formats import check_text_output
from krimp.cli.options import LIMITS, MODEL, Arguments, Options
from krimp.cli.streams import note, write_bytes
from krimp.data.reading import first_few

if TYPE_CHECKING:
    from krimp.answers.filling.sheet import FilledSheet


def add_options(add: Options) -> None:
    add.usage("DATA [--model MODEL.json] [-o FILLED.csv] [options]")
    add("data", metavar="DATA", help="a table as text, perhaps gzipped; - for standard input")
    add("--model", metavar="MODEL.json", help=f"{MODEL}; by default, DATA's own rules")
    add.output("write to this file", "FILLED.csv")
    add.effort("above 0, search longer on large data")
    add.limits("without a model, search for at most S seconds")
    add.reading("As the model's data was read, or detected, unless given.")


def run(args: Arguments) -> None:
    check_text_output(args.output, args.data, *filter(None, [args.model]))
    if args.model and (unused := args.given("effort", "max_seconds", "bins")):
        option = next(iter(unused)).replace("_", "-")
        raise KrimpError(f"--{option} shapes the search, but --model has been searched already")
    from krimp.answers.filling.sheet import fill_sheet
    from krimp.answers.filling.textfile import filled_file
    from krimp.codetable import load
    from krimp.reading.source import read_sheet

    model = load(args.model) if args.model else None
    sheet = read_sheet(args.data, like=model.reading if model else None, **args.reading())
    reading = sheet.database.reading
    if reading.layout != "table":
        raise KrimpError(
            f"only a table has cells to fill in, but this is read as {reading.describe()}; "
            "if it is a table, pass --layout table"
        )
    if reading.source != "text":
        raise KrimpError("fill writes into text files; save this as CSV, or use krimp.KrimpImputer")
    filled = fill_sheet(sheet, model, args.missing or (), **args.given("effort", *LIMITS))
    write_bytes(filled_file(filled.sheet, filled.fillings, filled.filler), args.output)
    for line in _notes(filled):
        note(line)


def _notes(filled: "FilledSheet") -> Iterator[str]:
    sheet, names = filled.sheet, [filling.column for filling in filled.fillings]
    cells = counted(sum(len(filling.rows) for filling in filled.fillings), "cell")
    yield f"filled {cells} in {counted(len(names), 'column')}" + (
        f": {first_few(names)}" if names else ""
    )
    for answer in dict.fromkeys(each.answer for each in filled.skipped):
        own = [each for each in filled.skipped if each.answer == answer]
        gaps = counted(sum(len(each.rows) for each in own), "gap")
        where = first_few((each.column for each in own), 3)
        yield f"left {gaps} in {where}: rows with {quoted(answer)} nearly always skip these"
    for mark, columns in filled.marks.items():
        stays = f"left {quoted(mark)} in {first_few(columns)}"
        yield f"{stays}, as it may be a value; --missing {shlex.quote(mark)} fills it in"
    meant = {*filled.filler.fillable, *sheet.database.reading.having("flag", "list", "excluded")}
    left = [name for name in sheet.names if name not in meant and sheet.missing(name).any()]
    reasons = sheet.database.reading.roles | dict.fromkeys(
        filled.filler.reading.kept, "mostly empty"
    )
    reasons |= dict.fromkeys(
        filled.filler.single_valued, "one value among blanks, as in a tick box"
    )
    for reason in dict.fromkeys(map(reasons.get, left)):
        yield f"left the gaps in {first_few(n for n in left if reasons[n] == reason)} ({reason})"
    if not filled.filler.finished:
        yield "the search was stopped early, so the values may be less accurate"
