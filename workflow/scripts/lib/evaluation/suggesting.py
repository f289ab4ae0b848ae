"""How often an item that was taken out of a basket is among the five that are suggested."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

import krimp
from krimp import Database
from krimp.base.arrays import Floats, Int32s, starts_of

SUGGESTERS = {"krimp": "krimp suggest", "popular": "Best-sellers", "ease": "EASE"}
TOP, MOST_TESTED = 5, 3_000
# EASE gets whichever of these penalties does best on the tested baskets, which favours it.
PENALTIES = (30, 300, 3_000)


class Puzzle(NamedTuple):
    fitted: Database
    tested: Database
    """Without the hidden items."""
    hidden: Int32s


def hide_items(database: Database, seed: int) -> Puzzle:
    """A fifth of the baskets is held out, and those with several items lose one."""
    rng = np.random.default_rng(seed)
    held_out, fitted = np.split(rng.permutation(len(database)), [len(database) // 5])
    whole = database.take(held_out[np.diff(database.starts)[held_out] > 1][:MOST_TESTED])
    lengths = np.diff(whole.starts)
    places = whole.starts[:-1] + rng.integers(lengths)
    rest = starts_of(lengths - 1), np.delete(whole.items, places)
    return Puzzle(database.take(fitted), Database(database.labels, *rest), whole.items[places])


def found_percent(suggester: str, database: Database, seed: int, threads: int) -> float:
    puzzle = hide_items(database, seed)
    fitted, tested, hidden = puzzle
    if suggester == "krimp":
        suggested = krimp.find_rules(fitted, threads=threads).suggest(tested, TOP)
        wanted = np.array(database.labels)[hidden]
        return 100 * int((suggested["item"] == wanted[suggested["row"]]).sum()) / len(tested)
    if suggester == "popular":
        return _found(np.tile(fitted.supports.astype(float), (len(tested), 1)), puzzle)
    together = (_matrix(fitted).T @ _matrix(fitted)).toarray()
    return max(_found(_matrix(tested) @ _ease(together, each), puzzle) for each in PENALTIES)


def _ease(together: Floats, penalty: float) -> Floats:
    """Steck's EASE (WWW 2019): a ridge regression of each item on all others, in closed form."""
    inverse = np.linalg.inv(together + penalty * np.eye(len(together)))
    return np.asarray(np.eye(len(together)) - inverse / np.diag(inverse))


def _found(scores: Floats, puzzle: Puzzle) -> float:
    scores[_matrix(puzzle.tested).nonzero()] = -np.inf
    best = np.argsort(-scores.round(9), axis=1, kind="stable")[:, :TOP]
    return float(100 * (best == puzzle.hidden[:, None]).any(axis=1).mean())


def _matrix(database: Database) -> csr_array:
    shape = len(database), len(database.labels)
    return csr_array((np.ones(len(database.items)), database.items, database.starts), shape)
