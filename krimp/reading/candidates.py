"""Candidate itemsets, from a miner's file or from Python."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from krimp.database import Database
from krimp.errors import KrimpError
from krimp.reading import formats
from krimp.reading.baskets import database_of
from krimp.reading.files import FilePath, decode, naming, read_bytes
from krimp.reading.grid import Grid
from krimp.reading.rows import grid_of_items
from krimp.reading.splitting import SAMPLE_CHARACTERS, split
from krimp.reading.text import is_csv
from krimp.record import Reading, punctuation_of, some

# What miners write after an itemset: "(12)", "(0.5, 12)", "(4.2%)" or SPMF's "#SUP: 12".
SUPPORT = re.compile(r"(?m)(?<![^ \t])(?:\([0-9][0-9.,/%e+ -]*\)[ \t]*|#SUP:.*)$")


def read_candidates(candidates: Any, database: Database) -> Database:
    """Candidate itemsets for a database, as the rows of another one.

    They come from an `.isc` file, a file with an itemset per line, or an iterable of itemsets.
    """
    if isinstance(candidates, Database):
        return candidates
    if isinstance(candidates, str | os.PathLike):
        with naming(candidates):
            grid = _file_grid(candidates, database)
            if not grid.rows:
                raise KrimpError("there are no itemsets in it")
            return _matching(grid, database)
    if not isinstance(candidates, Iterable) or hasattr(candidates, "columns"):
        raise KrimpError(
            "candidates must be a path or an iterable of itemsets, such as one column of a frame"
        )
    itemsets = candidates.keys() if isinstance(candidates, Mapping) else candidates
    return _matching(grid_of_items(itemsets), database)


def _file_grid(path: FilePath, database: Database) -> Grid:
    text, _ = decode(read_bytes(path), None, database.reading)
    if formats.is_isc(text):
        return formats.isc_grid(text, database.reading.numbering)
    known = set(database.labels)
    text = SUPPORT.sub(lambda found: _unless_label(found, known), text)
    if formats.is_spmf(text):
        return formats.spmf_grid(text)
    inside = punctuation_of(known)
    like = Reading(separator=None if " " in inside else " ", punctuation=inside)
    separator = " " if _is_spaced(text, known) else None
    return split(text, separator, like, is_csv(path))[0]


def _unless_label(found: re.Match[str], known: set[str]) -> str:
    """Nothing, unless the brackets end a label, as in "eggs (12)"."""
    text = found.string
    line = text[text.rfind("\n", 0, found.start()) + 1 : found.end()]
    last = re.split("[,;\t|]", line)[-1].strip()
    return found[0] if last in known or found[0].strip() in known else ""


def _is_spaced(text: str, known: set[str]) -> bool:
    """Whether splitting at white space gives labels of the data, for the most part."""
    words = text[:SAMPLE_CHARACTERS].split()
    return sum(word in known for word in words) > 0.9 * len(words)


def _matching(grid: Grid, database: Database) -> Database:
    if grid.texts and set(database.labels).isdisjoint(grid.texts):
        raise KrimpError(
            f"none of the candidates' items ({some(grid.texts, 3)}) occurs in the data, "
            f"whose items are {some(database.labels, 3)}"
        )
    return database_of(grid, Reading())
