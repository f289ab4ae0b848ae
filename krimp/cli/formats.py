"""Choosing the format of a command's output, and writing in it."""

import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from krimp.base.errors import KrimpError
from krimp.base.output import unused_name
from krimp.cli.options import Arguments
from krimp.cli.stops import stops
from krimp.cli.streams import (
    check_writable,
    is_stdout,
    note,
    terminal_width,
    write_bytes,
    write_text,
)

if TYPE_CHECKING:
    from krimp.show.layout import Answer

PICTURES = ("png", "pdf", "svg")
ANSWER_FORMATS = ("text", "csv", *PICTURES)
_NOT_TEXT = ("xlsx", "xls", "ods", "json", "parquet", "gz", "zip")
_SUFFIXES = {"": "text", "txt": "text", "htm": "html"}


def suffix_of(output: str | None) -> str:
    return Path(output or "").suffix.lower().removeprefix(".")


def check_text_output(output: str, *inputs: str) -> None:
    check_writable(output, *inputs)
    if suffix_of(output) in _NOT_TEXT:
        raise KrimpError(f"the result is written as text, so {output} would not open; use .csv")


def format_of(args: Arguments, formats: Sequence[str], *inputs: str) -> str:
    """The format to write in. What could not be written is refused now, before any work."""
    check_writable(args.output, *inputs)
    suffix = suffix_of(args.output)
    kind: str = args.format or _SUFFIXES.get(suffix, suffix)
    if args.format and kind not in formats:
        raise KrimpError(f"this cannot be written as {kind}; use --format {'|'.join(formats)}")
    if kind not in formats:
        raise KrimpError(
            f"cannot tell a format from {args.output}; add --format {'|'.join(formats)}"
        )
    if kind in (*PICTURES, "xlsx") and is_stdout(args.output) and sys.stdout.isatty():
        raise KrimpError(f"this format needs a file: add -o patterns.{kind}")
    if kind in PICTURES and args.top is not None:
        from krimp.show.layout import check_bars

        check_bars(args.top)
    return kind


@contextmanager
def spare_name(output: str, what: str) -> Iterator[str]:
    """Where to save a result. That of an interrupted run may be worse than what the file holds."""
    was_stopped = stops.received
    path = unused_name(output, "interrupted") if was_stopped else output
    with stops.deferred():
        yield path
    if was_stopped:
        kept = "" if path == output else f", and left {output} as it was"
        note(f"interrupted; saved the {what} so far as {path}{kept}")


def write_answer(answer: "Answer", kind: str, output: str) -> None:
    """Write in one of `ANSWER_FORMATS`."""
    if kind == "text":
        text = answer.text(terminal_width() if is_stdout(output) else None)
        write_text(f"{text}\n", output, for_people=True)
    elif kind == "csv":
        write_text(answer.csv(), output)
    else:
        from krimp.show.pictures import to_image

        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            write_bytes(to_image(answer.picture(), kind), output)
        if any("missing from" in str(warning.message) for warning in caught):
            note("the font lacks some characters of the labels; set font.family in a matplotlibrc")
