"""`krimp segments`."""

from krimp.base.errors import KrimpError
from krimp.cli.options import DATA, Arguments, Options, whole
from krimp.cli.output import ANSWER_FORMATS, Output, terminal_width


def add_options(add: Options) -> None:
    add.usage("DATA [--count K] [-o FILE] [options]")
    add("DATA", DATA)
    add("--count K", "find K segments (default: as many as pay, to 8)", type=whole)
    add.output("also write each row's segment as CSV, or a picture if FILE is a .png, .pdf or .svg")
    add.top("N items for each segment (default: 5)", 5)
    add.reading()


def run(args: Arguments) -> None:
    output = Output(args)
    if output.kind not in ANSWER_FORMATS:
        advice = "use .csv, or .png, .pdf or .svg for a picture"
        raise KrimpError(f"cannot write {output.path}; {advice}")
    from krimp.answers.blanks import with_written_noes
    from krimp.answers.segments.segmentation import find_segments
    from krimp.reading.source import read_sheet
    from krimp.show.segments import SegmentsAnswer

    database = with_written_noes(read_sheet(args.data, **args.reading()))
    answer = SegmentsAnswer(find_segments(database, args.count), database, args.top)
    if output.path:
        output.kind = "csv" if output.kind == "text" else output.kind
        output.write_answer(answer)
    if output.path != "-":
        print(answer.text(terminal_width()))
