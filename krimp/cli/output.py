"""Where a command writes, and in which format: standard output, a file, or a note."""

import json
import shutil
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from krimp.base.errors import KrimpError
from krimp.base.output import check_output, write_atomically
from krimp.base.spelling import printable
from krimp.cli.options import Arguments
from krimp.cli.stops import stops

if TYPE_CHECKING:
    from krimp.show.layout import Answer

PICTURES = ("png", "pdf", "svg")
ANSWER_FORMATS = ("text", "csv", *PICTURES)
_NOT_TEXT = ("xlsx", "xls", "ods", "json", "parquet", "gz", "zip")
_SUFFIXES = {"": "text", "txt": "text", "htm": "html"}
_STANDARD_INPUT = 0
_NO_GLYPH = "the font lacks some characters of the labels; set font.family in a matplotlibrc"


class Output:
    """What `-o` names. One that could not be written is refused now, before any work.

    It may not be the data, the model, or one of the further `inputs`.
    """

    def __init__(self, args: Arguments, *inputs: str) -> None:
        self._args, self.path, self.is_stdout = args, args.output, args.output in (None, "-")
        suffix = Path(self.path or "").suffix.lower().removeprefix(".")
        self.kind: str = getattr(args, "format", None) or _SUFFIXES.get(suffix, suffix)
        if not self.is_stdout:
            for given in args.given("data", "model").values():
                inputs += tuple(given) if isinstance(given, list) else (given,)
            check_output(self.path, [_STANDARD_INPUT if path == "-" else path for path in inputs])

    def as_text(self) -> Self:
        if self.kind in _NOT_TEXT:
            raise KrimpError(
                f"the result is written as text, so {self.path} would not open; use .csv"
            )
        return self

    def in_one_of(self, formats: Sequence[str]) -> Self:
        if self.kind not in formats:
            unknown = f"cannot tell a format from {self.path}; add"
            cause = f"this cannot be written as {self.kind}; use" if self._args.format else unknown
            raise KrimpError(f"{cause} --format {'|'.join(formats)}")
        if self.kind in (*PICTURES, "xlsx") and self.is_stdout and sys.stdout.isatty():
            raise KrimpError(f"this format needs a file: add -o patterns.{self.kind}")
        if self.kind in PICTURES and self._args.top is not None:
            from krimp.show.layout import check_bars

            check_bars(self._args.top)
        return self

    def write(self, content: str | bytes, *, for_people: bool = False) -> None:
        """People get their terminal's encoding; files and other programs always get UTF-8."""
        if isinstance(content, str):
            if self.is_stdout and (for_people or sys.stdout.isatty()):
                sys.stdout.write(content)
            else:
                self.write(content.encode())
        elif self.is_stdout:
            sys.stdout.buffer.write(content)
        else:
            write_atomically(self.path, content)

    def write_answer(self, answer: "Answer") -> None:
        """In one of `ANSWER_FORMATS`."""
        if self.kind == "text":
            text = answer.text(terminal_width() if self.is_stdout else None)
            self.write(f"{text}\n", for_people=True)
        elif self.kind == "csv":
            self.write(answer.csv())
        else:
            from krimp.show.pictures import to_image

            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                self.write(to_image(answer.picture(), self.kind))
            if any("missing from" in str(warning.message) for warning in caught):
                note(_NO_GLYPH)

    @contextmanager
    def saving(self, what: str) -> Iterator[None]:
        """An interrupted run's result may be worse than the file's, so it gets a spare name."""
        was_stopped, given, numbers = stops.received, self.path, count(1)
        while was_stopped and Path(self.path).is_file():
            mark = f".interrupted-{next(numbers)}".removesuffix("-1")
            self.path = str(Path(given).with_stem(Path(given).stem + mark))
        with stops.deferred():
            yield
        if was_stopped:
            kept = "" if self.path == given else f", and left {given} as it was"
            note(f"interrupted; saved the {what} so far as {self.path}{kept}")


def terminal_width() -> int | None:
    return shutil.get_terminal_size(fallback=(0, 0)).columns or None


def as_json(values: dict[str, Any]) -> str:
    sys.set_int_max_str_digits(0)  # An exact count of itemsets can have any number of digits.
    return json.dumps(values)


def note(message: str) -> None:
    sys.stdout.flush()
    print(f"krimp: note: {printable(message)}", file=sys.stderr)
