"""Where the commands write: standard output, a file, or a note on standard error."""

import json
import shutil
import sys
from typing import Any

from krimp.base.output import check_output, write_atomically
from krimp.base.spelling import printable

_STANDARD_INPUT = 0


def is_stdout(output: str | None) -> bool:
    return output in (None, "-")


def check_writable(output: str, *inputs: str) -> None:
    if not is_stdout(output):
        check_output(output, [_STANDARD_INPUT if path == "-" else path for path in inputs])


def terminal_width() -> int | None:
    return shutil.get_terminal_size(fallback=(0, 0)).columns or None


def write_text(text: str, output: str, *, for_people: bool = False) -> None:
    """People get their terminal's encoding; files and other programs always get UTF-8."""
    if is_stdout(output) and (for_people or sys.stdout.isatty()):
        sys.stdout.write(text)
    else:
        write_bytes(text.encode(), output)


def write_bytes(content: bytes, output: str) -> None:
    if is_stdout(output):
        sys.stdout.buffer.write(content)
    else:
        write_atomically(output, content)


def as_json(values: dict[str, Any]) -> str:
    sys.set_int_max_str_digits(0)  # An exact count of itemsets can have any number of digits.
    return json.dumps(values)


def note(message: str) -> None:
    sys.stdout.flush()
    print(f"krimp: note: {printable(message)}", file=sys.stderr)
