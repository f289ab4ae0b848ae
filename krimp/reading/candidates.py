"""Candidate itemsets from a file or from Python."""

from typing import Any

from krimp.database import Database
from krimp.reading.source import read


def read_candidates(candidates: Any, database: Database) -> Database:
    """The candidate itemsets, as the rows of a database."""
    return read(candidates, layout="baskets")
