"""`krimp segments`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from krimp.base.errors import KrimpError
from krimp.cli.formats import PICTURES, write_listing, write_picture
from krimp.cli.options import DATA, whole
from krimp.cli.reading import add_reading, reading_options
from krimp.cli.streams import check_writable, write_text


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s DATA [--count K] [-o FILE] [options]"
    add = parser.add_argument
    add("data", metavar="DATA", help=DATA)
    add("--count", type=whole, metavar="K", help="find K segments (default: as many as pay, to 8)")
    add(
        "-o",
        "--output",
        metavar="FILE",
        help="also write each row's segment as CSV, or a picture if FILE is a .png, .pdf or .svg",
    )
    add("--top", type=whole, default=5, metavar="N", help="N items for each segment (default: 5)")
    add_reading(parser, "Detected unless given.")


def run(args: Namespace) -> None:
    check_writable(args.output, args.data)
    kind = Path(args.output or "").suffix.lower().removeprefix(".")
    if kind not in ("", "csv", "txt", *PICTURES):
        raise KrimpError(
            f"cannot write {args.output}; use .csv, or .png, .pdf or .svg for a picture"
        )
    from krimp.answers.questions import with_written_noes
    from krimp.answers.segments.segmentation import find_segments
    from krimp.reading.source import read_sheet
    from krimp.show.segments import segments_csv, segments_text

    database = with_written_noes(read_sheet(args.data, **reading_options(args)))
    found = find_segments(database, args.count)
    if kind in PICTURES:
        from krimp.show.segments_plot import plot_segments

        write_picture(lambda: plot_segments(found, database, args.top), kind, args.output)
    elif args.output:
        write_text(segments_csv(found, database), args.output)
    if args.output != "-":
        write_listing(lambda width: segments_text(found, database, args.top, width), "-")
