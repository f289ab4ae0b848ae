"""From a path to bytes, and from bytes to lines of text."""

import codecs
import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any

from krimp.errors import KrimpError
from krimp.reading import limits
from krimp.reading.request import Unclear
from krimp.record import some

FilePath = str | os.PathLike[str]

CHUNK = 1 << 20
KEPT_BYTES = 1 << 26
WESTERN = "cp1252"
WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
LEGACY = (*(f"cp{1250 + n}" for n in range(8)), "cp874", "cp932", "cp949", "gb18030", "big5")
# What "surrogateescape" makes of each byte, and what the byte means in Windows-1252.
_STRAY_BYTES = {0xDC00 + n: bytes([n]).decode(WESTERN, "ignore") or chr(n) for n in range(128, 256)}


class File:
    """The content of a path, unpacked, which can be read any number of times."""

    def __init__(self, path: FilePath) -> None:
        self.path, self.name = path, os.fsdecode(path).removesuffix(".gz")
        self._content: bytes | None = None
        self._keeps, self._is_unpacked = True, False
        if "\0" in self.name:
            raise KrimpError("this is not a file name")

    @property
    def is_csv(self) -> bool:
        return self.name.lower().endswith((".csv", ".tsv"))

    def blocks(self) -> Iterator[bytes]:
        try:
            with ExitStack() as stack:
                stream = stack.enter_context(self._open())
                content = stream if self._is_unpacked else self._unpacked(stream, stack)
                if content is not stream and self._keeps:  # To unpack a small file only once.
                    self._keeps, start = False, content.read(KEPT_BYTES)
                    if len(start) < KEPT_BYTES:
                        self._content, self._is_unpacked = start, True
                    content.seek(0)
                yield from _counted(
                    io.BytesIO(self._content or b"") if self._is_unpacked else content
                )
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile):
            raise KrimpError("the packed data is cut off or damaged") from None
        except (OSError, RuntimeError) as error:  # zipfile's error for a password
            raise KrimpError(f"cannot be read: {getattr(error, 'strerror', 0) or error}") from None

    def _open(self) -> IO[bytes]:
        if self._content is None and self.path == "-":
            if sys.stdin is None:
                raise KrimpError("it is closed")
            self._content = b"".join(_counted(sys.stdin.buffer))
        if self._content is None:
            stream = Path(os.fsdecode(self.path)).open("rb")  # noqa: SIM115
            if stream.seekable():
                return stream
            with stream:
                self._content = b"".join(_counted(stream))
        return io.BytesIO(self._content)

    def _unpacked(self, stream: IO[bytes], stack: ExitStack) -> Any:
        start = stream.read(4)
        if start == b"PK\x03\x04":
            archive = stack.enter_context(zipfile.ZipFile(stream))
            names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
            if len(names) == 1:
                self.name = names[0]
                return stack.enter_context(archive.open(names[0]))
            if {"[Content_Types].xml", "mimetype"}.isdisjoint(names):
                raise KrimpError(f"a zip must hold one file, not {len(names)}: {some(names)}")
            limits.check("bytes", sum(entry.file_size for entry in archive.infolist()))
        stream.seek(0)
        return gzip.GzipFile(fileobj=stream) if start.startswith(b"\x1f\x8b") else stream


def _counted(stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while block := stream.read(CHUNK):
        limits.check("bytes", size := size + len(block))
        yield block


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put the file's name before any message about it."""
    try:
        yield
    except KrimpError as error:
        name = "standard input" if path == "-" else os.fsdecode(path)
        error.args = (f"{name if name.isprintable() else repr(name)}: {error}",)
        raise


class Text:
    """A file as text with line feeds for its line ends."""

    def __init__(self, file: File, encoding: str | None, earlier: str | None = None) -> None:
        self.file = file
        self._errors = "strict" if encoding else "surrogateescape"
        self.encoding = encoding or _encoding_of(file, earlier)
        try:
            "a".encode(self.encoding)
        except (LookupError, TypeError, ValueError):
            raise KrimpError(f"{encoding!r} is not a known text encoding") from None
        self.head = next(self.chunks(), "")

    def chunks(self) -> Iterator[str]:
        """Runs of whole lines, each ended by a line feed."""
        inner = codecs.getincrementaldecoder(self.encoding)(self._errors)
        decoder, rest, line = io.IncrementalNewlineDecoder(inner, translate=True), "", 1
        try:
            for number, block in enumerate(self.file.blocks()):
                text = rest + decoder.decode(block)
                text = text if number else text.removeprefix("\ufeff")
                end = text.rfind("\n") + 1
                limits.check("bytes in a line", len(rest := text[end:]))
                if end:
                    yield self._checked(text[:end], line)
                    line += text.count("\n")
            # Some of the LUCS-KDD datasets end with the end-of-file mark of DOS.
            if rest := (rest + decoder.decode(b"", final=True)).removesuffix("\x1a"):
                yield self._checked(rest.removesuffix("\n") + "\n", line)
        except UnicodeError as error:
            line += getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n")
            raise KrimpError(
                f"line {line} is not {self.encoding} text; set another --encoding"
            ) from None

    def lines(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from io.StringIO(chunk)

    def _checked(self, text: str, line: int) -> str:
        if "\0" in text:
            line += text.count("\n", 0, text.index("\0"))
            raise KrimpError(f"line {line} has a NUL character: it is damaged, or not a text file")
        has_strays = not text.isascii() and re.search("[\udc80-\udcff]", text)
        return text.translate(_STRAY_BYTES) if has_strays else text


def _encoding_of(file: File, earlier: str | None) -> str:
    """Unicode if the file is that, but for stray bytes; else what chardet makes of it."""
    first = next(file.blocks(), b"")[: 1 << 16]
    if first.startswith((codecs.BOM_LE, codecs.BOM_BE)) or b"\0" in first[:200]:
        found = _detect(first, WIDE)
        if not found:
            raise KrimpError("this is not a text file, nor another format that is read")
        return max(found, key=found.__getitem__)
    odd = (block for block in file.blocks() if not block.isascii())
    lines = (line for block in odd for line in block.splitlines() if not line.isascii())
    sample = b"\n".join(islice(lines, 1000))[: 1 << 16]
    text = sample.decode(errors="surrogateescape")
    if len(re.findall("[\udc80-\udcff]", text)) <= len(re.findall("[^\0-\x7f\udc80-\udcff]", text)):
        return "utf-8-sig" if first.startswith(codecs.BOM_UTF8) else "utf-8" if text else "ascii"
    if earlier and not earlier.lower().startswith(("utf", "ascii")):
        return earlier
    western, found = sample.decode(WESTERN, "replace"), _detect(sample, LEGACY)
    rivals = [name for name in found if sample.decode(name, "replace") != western]
    # A few accents say little, so a rival must be well ahead of the usual encoding.
    least = max(0.012, 2 * max((found[name] for name in found if name not in rivals), default=0))
    if "\ufffd" not in western and all(found[name] < least for name in rivals):
        return WESTERN
    choices = [*rivals[:2], WESTERN]
    shown = (f"{some([sample.splitlines()[0].decode(n, 'replace')])} in {n}" for n in choices)
    cause = f"its encoding is not clear: one line is {', '.join(shown)}"
    raise Unclear(cause, *({"encoding": name} for name in choices))


def _detect(sample: bytes, among: tuple[str, ...]) -> dict[str, float]:
    """Each encoding that could be the sample's, with its confidence, the likeliest first."""
    import chardet

    found = chardet.detect_all(sample, ignore_threshold=True, compat_names=False)
    return {n: each["confidence"] for each in found if (n := each["encoding"] or "") in among}
