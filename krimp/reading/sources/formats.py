"""Files that say what they are, and the choice of a reader for any file."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from krimp.base.errors import KrimpError
from krimp.data.labels import clean
from krimp.data.reading import Reading, first_few
from krimp.reading import limits
from krimp.reading.cells import Cells, Grid, cells_of_lines, merge
from krimp.reading.request import Request
from krimp.reading.sources import documents
from krimp.reading.sources.delimited import delimited_cells, words
from krimp.reading.sources.files import SNIFFED, File, Records, Text

NUMBER = "[0-9]{1,18}"
_COMMENT = re.compile(r"(?m)^[ \t]*[#%@].*")
_NOT_DATA = {
    r"fic(fis|ct)-": "this file holds itemsets, not data; the data is in the .db file",
    r"fic-(?![0-9.]+\s+mi:)": "of the authors' .db files, only the text of version 1.5 on is read",
    r"<\?xml|<!DOCTYPE|<html": "this is XML or HTML; save its table as CSV",
    r"[^\n,;]* -1 -2 *\n": "SPMF's sequences are not read",
    r"(([0-9]+\([01]?\.?[0-9]+\) *)+\n){2}": "SPMF's items with probabilities are not read",
    r"(?=[0-9 :.\n]*[0-9] [0-9]+:)([0-9 ]+:[0-9.]+:[0-9. ]+\n)+": "SPMF's utilities are not read",
}


def file_cells(file: File, request: Request) -> Cells:
    is_folder = file.path != "-" and (path := Path(os.fsdecode(file.path))).is_dir()
    start = b"" if is_folder else first_bytes(file)
    if is_folder or (start.startswith(b"PAR1") and b"\0" in start):
        from krimp.reading.sources.parquet import parquet_cells

        return parquet_cells(path if is_folder else b"".join(file.blocks()), request.like)
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from krimp.reading.sources.sheets import sheet_cells

        return sheet_cells(b"".join(file.blocks()), request)
    if request.sheet:
        raise KrimpError("only a spreadsheet has sheets")
    text = Text(file, request.encoding, request.like.encoding if request.like else None)
    cells = _text_cells(text, request)
    return replace(cells, origin=replace(cells.origin, encoding=text.encoding))


def _text_cells(text: Text, request: Request) -> Cells:
    if re.match(r"\s*fic-[0-9.]+\s+mi:", text.head):
        return _db_cells(text)
    if documents.is_arff(text.head):
        return documents.arff_cells(text)
    data = text.head[:SNIFFED]
    if "#" in data or "%" in data or "@" in data:
        data = _COMMENT.sub("", text.head)
        if re.fullmatch(r"[0-9 \t\n]*", data) and (data.strip() or "@ITEM" in text.head):
            return _spmf_cells(text)
    if request.separator:
        return delimited_cells(text, request)
    for pattern, problem in _NOT_DATA.items():
        if re.match(pattern, data.lstrip()[: SNIFFED // 10]):
            raise KrimpError(problem)
    if text.head.startswith(("@ITEM=", "@CONVERTED_FROM")):
        raise KrimpError("of SPMF's formats, only lines of item numbers are read")
    return documents.json_cells(text, request.like) or delimited_cells(text, request)


def first_bytes(file: File) -> bytes:
    start = next(file.blocks(), b"")[:1000]
    if re.match(rb"b?fic(fis)?-", start) and b"\0" in start:
        raise KrimpError("the binary .bisc and .db files of the authors' program are not read")
    return start


def _spmf_cells(text: Text) -> Cells:
    """Lines of item numbers among comments, under the names of the `@ITEM` lines."""
    names: dict[str, str] = {}

    def lines() -> Iterator[str]:
        for line in text.lines():
            if named := re.match(r"[ \t]*@ITEM=([0-9]+)=(.*\S)", line):
                names[named[1]] = clean(named[2])
            yield "" if _COMMENT.match(line) else line

    origin = Reading(source="spmf", names=names)
    return relabelled(cells_of_lines(words(lines()), origin), lambda item: names.get(item, item))


def _db_cells(text: Text) -> Cells:
    """The rows of a `.db` file, under their original labels."""
    head = dict(re.findall(r"(?m)^[ \t]*([a-z]{2}):(.*)", text.head))
    if re.search(r"\b(b|c|tid)\?=1", head.get("mi", "")):
        raise KrimpError(".db files with weighted rows, row classes or row ids are not supported")
    cells = _counted_rows(text, "nR")
    numbering = tuple(head.get("it", "").split())
    if not numbering:
        assert isinstance(cells.store, Grid)
        limits.check("different items", count := max(map(int, cells.store.texts), default=0) + 1)
        numbering = tuple(map(str, range(count)))
    if len(set(numbering)) < len(numbering):
        raise KrimpError("its `it:` line has an item twice")
    origin = Reading(source="db", numbering=numbering)
    return replace(_translated(cells, numbering, "the `it:` line"), origin=origin)


def isc_cells(text: Text, numbering: Sequence[str]) -> Cells:
    """The itemsets of an `.isc` file, under the labels of the `.db` file they were mined from."""
    if not re.match(r"\s*ficfis-[0-9.]+\s+mi:", text.head):
        raise KrimpError("of the authors' .isc files, only the text of version 1.3 on is read")
    if not numbering:
        raise KrimpError(
            "the items of an .isc file are numbered by the .db file that it was mined from, "
            "so the data must be that .db file"
        )
    return _translated(_counted_rows(text, "numSets"), numbering, "the .db file")


def _counted_rows(text: Text, count_key: str) -> Cells:
    rows = 0

    def lines() -> Records:
        """The lines of the form `length: item item ... (support)`."""
        nonlocal rows
        for line, row in words(text.lines()):
            if not row or re.fullmatch(r"[a-z]{2}:|fic(fis)?-[0-9.]+", row[0]):
                continue
            items = row[1:-1] if re.fullmatch(r"\([0-9,]+\)", row[-1]) else row[1:]
            if row[0] != f"{len(items)}:" or not all(re.fullmatch(NUMBER, item) for item in items):
                raise KrimpError(f"line {line} is not a length, a colon and that many item numbers")
            rows += 1
            yield line, items

    cells = cells_of_lines(lines(), Reading())
    promised = re.search(rf"\b{count_key}=({NUMBER})", text.head)
    if promised and (count := int(promised[1])) != rows:
        raise KrimpError(f"its head promises {count:,} rows but it has {rows:,}; is it cut off?")
    return cells


def _translated(cells: Cells, numbering: Sequence[str], origin: str) -> Cells:
    assert isinstance(cells.store, Grid)
    if unknown := [number for number in cells.store.texts if int(number) >= len(numbering)]:
        raise KrimpError(f"{origin} has no item for the numbers {first_few(unknown)}")
    return relabelled(cells, lambda number: numbering[int(number)])


def relabelled(cells: Cells, label_of: Callable[[str], str]) -> Cells:
    assert isinstance(cells.store, Grid)
    texts, codes = merge(map(label_of, cells.store.texts), cells.store.codes)
    return replace(cells, store=Grid(texts, cells.store.starts, codes), custom="baskets")
