"""Choosing the format of a command's output, and writing in it."""

import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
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
    from matplotlib.figure import Figure

    from krimp.show.exports import Export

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
        from krimp.show.bars import check_top

        check_top(args.top)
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


def write_answer(
    found: object,
    kind: str,
    args: Arguments,
    text: Callable[..., str],
    export: Callable[..., "Export"],
    picture: Callable[..., "Figure"],
) -> None:
    """Write in one of `ANSWER_FORMATS`. Each of the functions has its own default for `top`."""
    top = args.given("top")
    if kind == "text":
        write_listing(lambda width: text(found, width, **top), args.output)
    elif kind == "csv":
        write_text(export(found, **top).csv(), args.output)
    else:
        write_picture(lambda: picture(found, **top), kind, args.output)


def write_listing(text: Callable[[int | None], str], output: str) -> None:
    """`text` takes the width to wrap at."""
    write_text(
        f"{text(terminal_width() if is_stdout(output) else None)}\n", output, for_people=True
    )


def write_picture(draw: Callable[[], "Figure"], kind: str, output: str) -> None:
    from krimp.show.bars import to_image

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        write_bytes(to_image(draw(), kind), output)
    if any("missing from" in str(warning.message) for warning in caught):
        note("the font lacks some characters of the labels; set font.family in a matplotlibrc")
