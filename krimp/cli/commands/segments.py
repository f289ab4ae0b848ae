"""`krimp segments`."""

from krimp.base.errors import KrimpError
from krimp.cli.formats import PICTURES, suffix_of, write_answer
from krimp.cli.options import DATA, Arguments, Options, whole
from krimp.cli.streams import check_writable


def add_options(add: Options) -> None:
    add.usage("DATA [--count K] [-o FILE] [options]")
    add("DATA", DATA)
    add("--count K", "find K segments (default: as many as pay, to 8)", type=whole)
    add.output("also write each row's segment as CSV, or a picture if FILE is a .png, .pdf or .svg")
    add.top("N items for each segment (default: 5)", 5)
    add.reading()


def run(args: Arguments) -> None:
    check_writable(args.output, args.data)
    kind = suffix_of(args.output)
    if kind not in ("", "csv", "txt", *PICTURES):
        raise KrimpError(
            f"cannot write {args.output}; use .csv, or .png, .pdf or .svg for a picture"
        )
    from krimp.answers.blanks import with_written_noes
    from krimp.answers.segments.segmentation import find_segments
    from krimp.reading.source import read_sheet
    from krimp.show.segments import SegmentsAnswer

    database = with_written_noes(read_sheet(args.data, **args.reading()))
    answer = SegmentsAnswer(find_segments(database, args.count), database, args.top)
    if args.output:
        write_answer(answer, kind if kind in PICTURES else "csv", args.output)
    if args.output != "-":
        write_answer(answer, "text", "-")
