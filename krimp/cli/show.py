"""`krimp show`."""

import sys
import warnings
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from krimp.cli.options import MODEL, given, whole
from krimp.cli.streams import (
    check_writable,
    is_stdout,
    note,
    terminal_width,
    write_bytes,
    write_text,
)
from krimp.errors import KrimpError

if TYPE_CHECKING:
    from krimp.plaintable import PlainTable

FORMATS = ("text", "csv", "ct", "png", "pdf", "svg")


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL.json", help=MODEL)
    add("-o", "--output", metavar="FILE", help="write to FILE, in the format of its suffix")
    add("--format", choices=FORMATS, help="default: by the suffix of FILE, or text")
    add("--top", type=whole, metavar="N", help="only N patterns (default: all; 15 in a picture)")
    add("--singletons", action="store_true", help="also list the single items in use")


def run(args: Namespace) -> None:
    from krimp.codetable import load
    from krimp.show.csvfile import patterns_csv
    from krimp.show.ct import to_ct
    from krimp.show.text import report

    check_writable(args.output, args.model)
    kind = args.format or _format_of(args.output)
    if kind == "ct" and args.top is not None:
        raise KrimpError("a .ct file holds the whole table; leave --top out")
    table = load(args.model)
    options = given(args, "top", "singletons")
    if kind == "text":
        width = terminal_width() if is_stdout(args.output) else None
        text = report(table, top=args.top, singletons=args.singletons, width=width)
        write_text(f"{text}\n", args.output, for_people=True)
    elif kind == "csv":
        write_text(patterns_csv(table, **options), args.output)
    elif kind == "ct":
        write_text(to_ct(table), args.output)
    else:
        _write_picture(table, kind, args.output, options)


def _format_of(output: str | None) -> str:
    suffix = Path(output or "").suffix.lower().removeprefix(".")
    if suffix in ("", "txt"):
        return "text"
    if suffix not in FORMATS:
        raise KrimpError(f"cannot tell a format from {output}; add --format {'|'.join(FORMATS)}")
    return suffix


def _write_picture(table: "PlainTable", kind: str, output: str, options: dict[str, Any]) -> None:
    if is_stdout(output) and sys.stdout.isatty():
        raise KrimpError(f"a picture needs a file: add -o patterns.{kind}")
    from krimp.show.plot import plot, to_image

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        write_bytes(to_image(plot(table, **options), kind), output)
    if any("missing from" in str(warning.message) for warning in caught):
        note("the font lacks some characters of the labels; set font.family in a matplotlibrc")
