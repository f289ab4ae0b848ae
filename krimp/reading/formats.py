"""Files that say what they are: SPMF's, and the Krimp authors' `.db` and `.isc`."""

import re
from collections.abc import Iterator, Sequence

from krimp.errors import KrimpError
from krimp.reading.grid import Grid, grid_of_lines, merge
from krimp.reading.labels import clean
from krimp.reading.limits import check_items
from krimp.reading.splitting import words
from krimp.record import some

NUMBER = "[0-9]{1,18}"


def is_db(text: str) -> bool:
    return re.match(r"\s*fic-[0-9.]+\s+mi:", text) is not None


def is_isc(text: str) -> bool:
    return re.match(r"\s*ficfis-[0-9.]+\s+mi:", text) is not None


def is_spmf(text: str) -> bool:
    """Whether the text is lines of item numbers below comments or `@` lines."""
    if not re.match(r"\s*[#%@]", text):
        return False
    data = re.sub(r"(?m)^[ \t]*[#%@].*", "", text).strip()
    return re.fullmatch(r"[0-9 \t\n]+", data) is not None


def check_is_data(text: str) -> None:
    """Refuse related formats, which would otherwise pass for baskets."""
    if is_isc(text) or re.match(r"\s*ficct-[0-9.]+\s", text):
        raise KrimpError("this file holds itemsets, not data; the data is in the .db file")
    if re.search(r"(?im)^@relation\s", text[:100_000]):
        raise KrimpError("this is an ARFF file; save it as CSV")
    if re.match(r'\s*(\[\s*[\[{]|\[\s*"|\{\s*"|<\?xml|<!DOCTYPE|<html)', text):
        raise KrimpError("this is JSON, XML or HTML; save it as CSV, or pass its rows from Python")


def spmf_grid(text: str) -> Grid:
    """The baskets of an SPMF file, under the names of its `@ITEM` lines."""
    names = dict(re.findall(r"(?m)^[ \t]*@ITEM=([0-9]+)=(.*\S)", text))
    grid = grid_of_lines((line, row) for line, row in words(text) if row and row[0].isdigit())
    texts, codes = merge((clean(names.get(number, number)) for number in grid.texts), grid.codes)
    return grid._replace(texts=texts, codes=codes)


def db_grid(text: str) -> tuple[Grid, tuple[str, ...]]:
    """The rows of a `.db` file under their original labels, and the label of each number."""
    head = dict(re.findall(r"(?m)^[ \t]*([a-z]{2}):(.*)", text))
    if re.search(r"\b(b|c|tid)\?=1", head.get("mi", "")):
        raise KrimpError(".db files with weighted rows, row classes or row ids are not supported")
    grid = _counted_rows(text, "nR")
    numbering = tuple(head["it"].split()) if "it" in head else _own_numbers(grid)
    if len(set(numbering)) < len(numbering):
        raise KrimpError("its `it:` line has an item twice")
    return _translated(grid, numbering, "the `it:` line"), numbering


def isc_grid(text: str, numbering: Sequence[str]) -> Grid:
    """The itemsets of an `.isc` file, under the labels of the `.db` file they were mined from."""
    if not numbering:
        raise KrimpError(
            "the items of an .isc file are numbered by the .db file that it was mined from, "
            "so the data must be that .db file"
        )
    return _translated(_counted_rows(text, "numSets"), numbering, "the .db file")


def _counted_rows(text: str, count_key: str) -> Grid:
    rows = list(_rows(text))
    promised = re.search(rf"\b{count_key}=({NUMBER})", text)
    if promised and int(promised[1]) != len(rows):
        raise KrimpError(
            f"its head promises {int(promised[1]):,} rows but it has {len(rows):,}; is it cut off?"
        )
    return grid_of_lines(rows)


def _rows(text: str) -> Iterator[tuple[int, list[str]]]:
    """The lines of the form `length: item item ... (support)`."""
    for line, row in words(text):
        if not row or re.fullmatch(r"[a-z]{2}:|fic(fis)?-[0-9.]+", row[0]):
            continue
        items = row[1:-1] if re.fullmatch(r"\([0-9,]+\)", row[-1]) else row[1:]
        if row[0] != f"{len(items)}:" or not all(re.fullmatch(NUMBER, item) for item in items):
            raise KrimpError(f"line {line} is not a length, a colon and that many item numbers")
        yield line, items


def _own_numbers(grid: Grid) -> tuple[str, ...]:
    count = max(map(int, grid.texts), default=0) + 1
    check_items(count)
    return tuple(map(str, range(count)))


def _translated(grid: Grid, numbering: Sequence[str], origin: str) -> Grid:
    if unknown := [number for number in grid.texts if int(number) >= len(numbering)]:
        raise KrimpError(f"{origin} has no item for the numbers {some(unknown)}")
    texts, codes = merge((numbering[int(number)] for number in grid.texts), grid.codes)
    return grid._replace(texts=texts, codes=codes)
