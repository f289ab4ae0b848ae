"""`krimp fill`."""

from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from krimp.base.errors import KrimpError
from krimp.base.spelling import counted
from krimp.cli.options import MODEL, add_limits, given
from krimp.cli.reading import add_reading, reading_options
from krimp.cli.streams import check_writable, note, write_bytes
from krimp.data.reading import first_few

_NOT_TEXT = (".xlsx", ".xls", ".ods", ".json", ".parquet", ".gz", ".zip")


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA [--model MODEL.json] [-o FILLED.csv] [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help="a table as text, perhaps gzipped; - for standard input")
    add("--model", metavar="MODEL.json", help=f"{MODEL}; by default, DATA's own patterns")
    add("-o", "--output", metavar="FILLED.csv", help="write to this file")
    add("--effort", type=float, metavar="X", help="as for compress, but 0 by default")
    add_limits(add, "without a model, search for at most S seconds")
    add_reading(parser, "As the model's data was read, or detected, unless given.")


def run(args: Namespace) -> None:
    check_writable(args.output, args.data, *filter(None, [args.model]))
    if Path(args.output or "").suffix.lower() in _NOT_TEXT:
        raise KrimpError(f"the table is written as text, so {args.output} would not open; use .csv")
    if args.model and (unused := given(args, "effort", "max_seconds", "bins")):
        option = next(iter(unused)).replace("_", "-")
        raise KrimpError(f"--{option} shapes the search, but --model has its patterns already")
    from krimp.answers.filling.filler import Filler, fit_tables
    from krimp.answers.filling.textfile import filled_file
    from krimp.api.patterns import compress
    from krimp.codetable import load
    from krimp.reading.source import read_sheet

    if args.model:
        filler = Filler([load(args.model)])
        sheet = read_sheet(args.data, like=filler.reading, **reading_options(args))
    else:
        sheet = read_sheet(args.data, **reading_options(args))
    reading = sheet.database.reading
    if reading.layout != "table":
        raise KrimpError(
            f"only a table has cells to fill in, but this is read as {reading.describe()}; "
            "if it is a table, pass --layout table"
        )
    if reading.source != "text":
        raise KrimpError("fill writes into text files; save this as CSV, or use krimp.KrimpImputer")
    if not args.model:
        search = partial(compress, threads=args.threads)
        filler = Filler(fit_tables(sheet.database, search, **given(args, "effort", "max_seconds")))
    fillings = filler.fillings(sheet.database)
    write_bytes(filled_file(sheet, fillings, filler.reading), args.output)
    cells = sum(len(filling.rows) for filling in fillings)
    filled = {filling.column for filling in fillings}
    names = f": {first_few(name for name in sheet.names if name in filled)}" if filled else ""
    note(f"filled {counted(cells, 'cell')} in {counted(len(fillings), 'column')}{names}")
    meant = {*filled, *reading.having("flag", "list", "excluded")}
    if left := [name for name in sheet.names if name not in meant and sheet.missing(name).any()]:
        kinds = "tick boxes, nearly empty columns, ids and free text"
        note(f"left the gaps in {first_few(left)}: {kinds} are not filled")
