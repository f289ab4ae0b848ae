"""From a path to bytes, and from bytes to lines of text."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from krimp.base.errors import KrimpError
from krimp.data.reading import first_few
from krimp.reading import limits
from krimp.reading.request import Unclear

CHUNK = 1 << 20
KEPT_BYTES = 1 << 26
ZIP = b"PK\x03\x04"
# So much of a file tells its format and its encoding. UTF-16 shows itself by a NUL far earlier.
SNIFFED, NUL_BYTES = 100_000, 200
WESTERN = "cp1252"
# A few accents say little, so another encoding must be this many times as likely as Windows-1252.
CLEAR_LEAD = 5
# What "surrogateescape" makes of each byte, and what the byte means in Windows-1252.
_STRAY_BYTES = {0xDC00 + n: bytes([n]).decode(WESTERN, "ignore") or chr(n) for n in range(128, 256)}


class File:
    """The content of a path, unpacked, which can be read any number of times."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fsdecode(path)
        self.name = self.path.removesuffix(".gz")
        self._content: bytes | None = None
        self._keeps, self._is_unpacked = True, False
        if "\0" in self.path:
            raise KrimpError("this is not a file name")

    @contextmanager
    def named(self) -> Iterator["File"]:
        """Put the file's name before any message about it."""
        try:
            yield self
        except KrimpError as error:
            name = "standard input" if self.path == "-" else self.path
            error.args = (f"{name if name.isprintable() else repr(name)}: {error}",)
            raise

    def blocks(self) -> Iterator[bytes]:
        try:
            with _damage_named(EOFError, zlib.error, gzip.BadGzipFile), ExitStack() as stack:
                stream = stack.enter_context(self._open())
                content = stream if self._is_unpacked else self._unpacked(stream, stack)
                if content is not stream and self._keeps:  # To unpack a small file only once.
                    self._keeps, start = False, content.read(KEPT_BYTES)
                    if len(start) < KEPT_BYTES:
                        self._content, self._is_unpacked = start, True
                        content = io.BytesIO(start)
                    content.seek(0)
                yield from _counted(content)
        except (OSError, RuntimeError) as error:  # zipfile's error for a password
            raise KrimpError(f"cannot be read: {getattr(error, 'strerror', 0) or error}") from None

    def _open(self) -> IO[bytes]:
        if self._content is None and self.path == "-":
            if sys.stdin is None:
                raise KrimpError("it is closed")
            self._content = b"".join(_counted(sys.stdin.buffer))
        if self._content is None:
            stream = Path(self.path).open("rb")  # noqa: SIM115
            if stream.seekable():
                return stream
            with stream:
                self._content = b"".join(_counted(stream))
        return io.BytesIO(self._content)

    def _unpacked(self, stream: IO[bytes], stack: ExitStack) -> Any:
        start = stream.read(4)
        if start == ZIP:
            import lzma
            import zipfile  # Slow to import.

            stack.enter_context(_damage_named(zipfile.BadZipFile, lzma.LZMAError))
            archive = stack.enter_context(zipfile.ZipFile(stream))
            names = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
            if len(names) == 1:
                self.name = names[0]
                return stack.enter_context(archive.open(names[0]))
            if {"[Content_Types].xml", "mimetype"}.isdisjoint(names):
                raise KrimpError(f"a zip must hold one file, not {len(names)}: {first_few(names)}")
            limits.check("bytes", sum(entry.file_size for entry in archive.infolist()))
        stream.seek(0)
        return gzip.GzipFile(fileobj=stream) if start.startswith(b"\x1f\x8b") else stream


@contextmanager
def _damage_named(*errors: type[Exception]) -> Iterator[None]:
    try:
        yield
    except errors:
        raise KrimpError("the packed data is cut off or damaged") from None


def _counted(stream: IO[bytes]) -> Iterator[bytes]:
    size = 0
    while block := stream.read(CHUNK) + stream.readline(CHUNK):
        limits.check("bytes", size := size + len(block))
        yield block


class Text:
    """A file as text with line feeds for its line ends."""

    def __init__(self, file: File, encoding: str | None, earlier: str | None = None) -> None:
        start = next(file.blocks(), b"")
        if re.match(rb"b?fic(fis)?-[^\0]{0,1000}\0", start):
            raise KrimpError("the binary .bisc and .db files of the authors' program are not read")
        self.file, self._earlier, self._is_told = file, earlier, bool(encoding)
        self.encoding = encoding or _wide_encoding(start) or "ascii"
        """ASCII stands until a block shows otherwise."""
        try:
            "a".encode(self.encoding)
        except (LookupError, TypeError, ValueError):
            raise KrimpError(f"{encoding!r} is not a known text encoding") from None
        self.separator: str | None = None
        """What a first line such as `sep=;` names, as Excel has it. That line is read as blank."""
        self.head = next(self.chunks(), b"").decode()

    def chunks(self) -> Iterator[bytes]:
        """Runs of whole lines in UTF-8, each ended by a line feed."""
        rest = b""
        for number, block in enumerate(self._recoded()):
            block = rest + (block if number else block.removeprefix(codecs.BOM_UTF8))
            if b"\r" in block:  # A last one waits for the line feed that may follow it.
                body = block[:-1] if block.endswith(b"\r") else block
                block = body.replace(b"\r\n", b"\n").replace(b"\r", b"\n") + block[len(body) :]
            if not number and (declared := re.match(rb'sep=([^"\n])\1*(?=\n)', block)):
                self.separator, block = declared[1].decode(), block[declared.end() :]
            end = block.rfind(b"\n") + 1
            limits.check("bytes in a line", len(rest := block[end:]))
            if end:
                yield block[:end]
        # Some of the LUCS-KDD datasets end with the end-of-file mark of DOS.
        if rest := rest.removesuffix(b"\x1a"):
            yield rest.removesuffix(b"\r") + b"\n"

    def lines(self) -> Iterator[str]:
        for chunk in self.chunks():
            yield from map(bytes.decode, io.BytesIO(chunk))

    def _recoded(self) -> Iterator[bytes]:
        decoder = None
        for number, block in enumerate(chain(self.file.blocks(), [b""])):
            is_plain = block.isascii()
            if not (is_plain or self._is_told) and self.encoding == "ascii":
                self.encoding = _encoding_of(block, self._earlier)
            errors = "strict" if self._is_told or self.encoding != "utf-8" else "surrogateescape"
            try:
                if decoder or not (is_plain and self.encoding in ("ascii", "utf-8")):
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)(errors)
                    block = _in_utf8(decoder.decode(block, final=not block))
            except UnicodeError as error:
                line = self._line(number, block[: getattr(error, "start", 0)])
                problem = f"line {line} is not {self.encoding} text; set another --encoding"
                raise KrimpError(problem) from None
            if b"\0" in block:
                line = self._line(number, block[: block.index(0)])
                raise KrimpError(f"line {line} has a NUL: it is damaged, or not a text file")
            yield block

    def _line(self, blocks: int, more: bytes) -> int:
        """The line that is reached after some blocks and some more bytes."""
        return 1 + sum(b.count(b"\n") for b in chain(islice(self.file.blocks(), blocks), [more]))


def _in_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        return text.translate(_STRAY_BYTES).encode(errors="replace")


def _wide_encoding(start: bytes) -> str | None:
    if not (start.startswith((codecs.BOM_LE, codecs.BOM_BE)) or b"\0" in start[:NUL_BYTES]):
        return None
    if (wide := next(iter(_detect(start)), "")).startswith(("utf-16", "utf-32")):
        return wide
    raise KrimpError("this is not a text file, nor another format that is read")


def _encoding_of(block: bytes, earlier: str | None) -> str:
    """UTF-8 if the text is that, but for stray bytes; else the model's encoding, or chardet's."""
    sample = b"\n".join(line for line in block.splitlines() if not line.isascii())[:SNIFFED]
    text = sample.decode(errors="surrogateescape")
    if len(re.findall("[\udc80-\udcff]", text)) <= len(re.findall("[^\0-\x7f\udc80-\udcff]", text)):
        return "utf-8"
    return earlier if earlier and not earlier.lower().startswith(("utf", "ascii")) else _old(sample)


def _old(sample: bytes) -> str:
    """The encoding of text that is not Unicode. Asks if two alphabets are about as likely."""
    found = _detect(sample)
    texts = {name: sample.decode(name, "replace") for name in (*found, WESTERN)}
    best = next(iter(found), WESTERN)
    western = max((found[name] for name in found if texts[name] == texts[WESTERN]), default=0)
    if found.get(best, 0) <= CLEAR_LEAD * western:
        return WESTERN
    letters = set(re.findall("[^\0-\x7f]", texts[best]))
    rivals = [n for n in found if 2 * found[n] > found[best] and letters.isdisjoint(texts[n])]
    if not rivals:
        return best
    shown = (f"{first_few(texts[name].splitlines()[:1])} in {name}" for name in (best, rivals[0]))
    cause = f"its encoding is not clear: one line is {' and '.join(shown)}"
    raise Unclear(cause, *({"encoding": name} for name in (best, *rivals[:2], WESTERN)))


def _detect(sample: bytes) -> dict[str, float]:
    """Each encoding that could be the sample's, with its confidence, the likeliest first."""
    import chardet

    era = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_ISO | chardet.EncodingEra.DOS
    found = chardet.detect_all(sample, True, encoding_era=era, compat_names=False)
    return {name: each["confidence"] for each in found if (name := each["encoding"])}
