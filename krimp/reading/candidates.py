"""Candidate itemsets, from a miner's file or from Python."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from krimp.base.errors import KrimpError
from krimp.data.database import Database
from krimp.data.labels import clean
from krimp.data.reading import Reading, first_few
from krimp.reading.cells import Cells, cells_of_lines
from krimp.reading.items import database_of
from krimp.reading.sources.delimited import DELIMITERS, SAMPLE_CHARACTERS, records, words
from krimp.reading.sources.files import File, Text
from krimp.reading.sources.formats import isc_cells
from krimp.reading.sources.objects import item_grid

# What miners write after an itemset: "(12)", "(0.5, 12)", "(4.2%)" or SPMF's "#SUP: 12".
SUPPORT = re.compile(r"(?<![^ \t])(?:\([0-9][0-9.,/%e+ -]*\)[ \t]*|#SUP:.*)$")


def read_candidates(candidates: Any, database: Database) -> Database:
    """Candidate itemsets for a database, as the rows of another one.

    They come from an `.isc` file, a file with an itemset per line, or an iterable of itemsets.
    """
    if isinstance(candidates, Database):
        return candidates
    if isinstance(candidates, str | os.PathLike):
        with File(candidates).named() as file:
            cells = _file_cells(file, database)
            if not len(cells):
                raise KrimpError("there are no itemsets in it")
            return _matching(cells, database)
    if not isinstance(candidates, Iterable) or hasattr(candidates, "columns"):
        raise KrimpError(
            "candidates must be a path or an iterable of itemsets, such as one column of a frame"
        )
    itemsets = candidates.keys() if isinstance(candidates, Mapping) else candidates
    return _matching(Cells(item_grid(itemsets)), database)


def _file_cells(file: File, database: Database) -> Cells:
    text, known = Text(file, None, database.reading.encoding), set(database.labels)
    if text.head.lstrip().startswith("ficfis-"):
        return isc_cells(text, database.reading.numbering)
    lines = (_without_support(line.rstrip("\n"), known) for line in text.lines())
    head = [_without_support(line, known) for line in text.head[:SAMPLE_CHARACTERS].split("\n")]
    longest = max((label.count(" ") for label in known), default=0) + 1

    def split(lines: Iterable[str], separator: str) -> Iterator[tuple[int, list[str]]]:
        if separator != " ":
            return records((line + "\n" for line in lines), separator)
        return ((n, _joined(row, known, longest)) for n, row in words(lines))

    def matches(separator: str) -> int:
        cells = (line.split(separator) for line in head)
        rows = (row for _, row in split(head, " ")) if separator == " " else cells
        return sum(clean(cell).strip('"') in known for row in rows for cell in row)

    # The items are known, so the separator is the one that gives most of them.
    cells = cells_of_lines(split(lines, max(" " + DELIMITERS, key=matches)), Reading())
    names = database.reading.names
    return cells.relabelled(lambda item: item if item in known else names.get(item, item))


def _without_support(line: str, known: set[str]) -> str:
    """Nothing of a comment, and no support, unless its brackets end a label: "eggs (12)"."""
    if re.match("[#%@]", line) and re.split("[,;\t| ]", line)[0] not in known:
        return ""
    found = SUPPORT.search(line)
    if not found or {re.split("[,;\t|]", line)[-1].strip(), found[0].strip()} & known:
        return line
    return line[: found.start()]


def _joined(row: list[str], known: set[str], longest: int) -> list[str]:
    """Words as labels, each the longest run of them that is one: SPMF does not quote."""
    labels, start = [], 0
    while longest > 1 and start < len(row):
        ends = range(min(len(row), start + longest), start + 1, -1)
        end = next((end for end in ends if " ".join(row[start:end]) in known), start + 1)
        labels.append(" ".join(row[start:end]))
        start = end
    return labels or row


def _matching(cells: Cells, database: Database) -> Database:
    own = database.reading
    found, _ = database_of(cells, Reading(keep_case=own.keep_case, spellings=own.spellings))
    if found.labels and set(database.labels).isdisjoint(found.labels):
        raise KrimpError(
            f"none of the candidates' items ({first_few(found.labels, 3)}) occurs in the data, "
            f"whose items are {first_few(database.labels, 3)}"
        )
    return found
