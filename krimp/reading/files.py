"""From a path to bytes, and from bytes to text."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from krimp.errors import KrimpError
from krimp.reading.limits import MAX_BYTES
from krimp.record import Reading

FilePath = str | os.PathLike[str]

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# A few accents are too little to tell the one-byte encodings apart, so only one is offered.
WINDOWS = "cp1252"
NOT_TEXT = "this is not a text file; save a spreadsheet as CSV, and unpack an archive"


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any message about it."""
    try:
        yield
    except KrimpError as error:
        name = "standard input" if path == "-" else os.fsdecode(path)
        raise KrimpError(f"{name if name.isprintable() else repr(name)}: {error}") from None


def read_bytes(path: FilePath) -> bytes:
    """The content of a file, or of standard input for "-", unpacked if it is gzipped."""
    try:
        with _open(path) as stream:
            raw = _read_all(stream)
        if raw.startswith(b"\x1f\x8b"):
            raw = _read_all(gzip.GzipFile(fileobj=io.BytesIO(raw)))
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise KrimpError("the gzip data is cut off or damaged") from None
    except OSError as error:
        raise KrimpError(f"cannot be read: {error.strerror or error}") from None
    # Some of the LUCS-KDD datasets end with the end-of-file mark of DOS.
    return raw[:-1] if raw.endswith(b"\n\x1a") else raw


@contextmanager
def _open(path: FilePath) -> Iterator[IO[bytes]]:
    if path != "-":
        if "\0" in os.fsdecode(path):
            raise KrimpError("this is not a file name")
        with Path(os.fsdecode(path)).open("rb") as stream:
            yield stream
    elif sys.stdin is None:
        raise KrimpError("it is closed")
    else:
        yield sys.stdin.buffer


def _read_all(stream: IO[bytes] | gzip.GzipFile) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(1 << 20):
        content.write(chunk)
        if content.tell() > MAX_BYTES:
            raise KrimpError(f"the data is larger than the limit of {MAX_BYTES:,} bytes")
    return content.getvalue()


def decode(raw: bytes, encoding: str | None, like: Reading | None = None) -> tuple[str, str]:
    """The text, with line feeds as its line ends, and the name of its encoding."""
    encoding = encoding or _encoding_of(raw, like)
    try:
        text = raw.decode(encoding)
    except UnicodeDecodeError as error:
        line = raw.count(b"\n", 0, error.start) + 1
        raise KrimpError(f"line {line} is not {encoding} text; set another --encoding") from None
    except (LookupError, TypeError, ValueError):
        raise KrimpError(f"{encoding!r} is not a known text encoding") from None
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise KrimpError(f"line {line} has a NUL character: the file is damaged or is not text")
    return text, encoding


def _encoding_of(raw: bytes, like: Reading | None) -> str:
    import chardet

    found = chardet.detect(
        raw, max_bytes=len(raw) + 1, include_encodings=(*UNICODE, WINDOWS), compat_names=False
    )["encoding"]
    if found is None:
        raise KrimpError(f"{NOT_TEXT}. If it is text, name its --encoding")
    if found == WINDOWS and like and like.encoding not in (None, *UNICODE):
        return like.encoding or found
    return found
