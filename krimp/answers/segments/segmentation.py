"""Each row's segment, and the items that set each segment apart."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from krimp.answers.questions import Questions, as_matrix, questions_in, saving
from krimp.answers.segments.mixture import Mixture, WeightedRows, best_mixture
from krimp.base.arrays import NONE, Floats, Int64s
from krimp.base.errors import KrimpError
from krimp.base.settings import is_integer
from krimp.data.database import Database
from krimp.engine.distinct import merge_equal
from krimp.search.order import as_ranks

MOST_ASKED = 20


class Trait(NamedTuple):
    """An item that sets a segment apart. The shares of a column's value leave out its blanks."""

    item: str
    inside: float
    outside: float


class Segment(NamedTuple):
    rows: int
    mean_length: float
    traits: list[Trait]
    """The most telling first."""


class Segmentation(NamedTuple):
    items: list[str]
    mixture: Mixture
    segments: list[Segment]
    """The largest first."""
    asked: int | None
    """How many were asked for."""

    def segment_of(self, database: Database) -> Int64s:
        """The likeliest segment of each row, or -1 if it has no item that the segments know."""
        matrix = as_matrix(*as_ranks(database, self.items), len(self.items))
        likeliest = self.mixture.log_chances(matrix).argmax(axis=0)
        return np.where(np.diff(matrix.indptr) > 0, likeliest, NONE)


def find_segments(database: Database, count: int | None = None) -> Segmentation:
    if count is not None and not (is_integer(count) and count in range(1, MOST_ASKED + 1)):
        raise KrimpError(f"count must be a whole number from 1 to {MOST_ASKED}, not {count!r}")
    questions = questions_in(database)
    starts, items, weights, _ = merge_equal(*as_ranks(database, questions.labels))
    filled = np.flatnonzero(np.diff(starts))
    matrix = as_matrix(starts, items, len(questions.labels))[filled]
    rows = WeightedRows(matrix, weights[filled].astype(float), questions)
    # Rows that skip most questions do not shape the segments, or the answer that lets them skip
    # ("I never fly") would make a segment of blanks.
    answered = np.diff((rows.matrix @ questions.matrix.T).indptr)
    usual = np.quantile(answered, 0.5, weights=rows.weights, method="inverted_cdf")
    mixture = best_mixture(rows.reweighted(np.where(2 * answered >= usual, rows.weights, 0)), count)
    likeliest = mixture.log_chances(rows.matrix).argmax(axis=0)
    sizes = np.bincount(likeliest, rows.weights).astype(float)
    order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    by_size = Mixture(mixture.log_sizes[order], mixture.log_shares[order])
    members = (likeliest == order[:, None]) * rows.weights
    segments = _described(rows.matrix.T @ members.T, sizes[order], questions)
    return Segmentation(questions.labels, by_size, list(segments), count)


def _described(counts: Floats, sizes: Floats, questions: Questions) -> Iterator[Segment]:
    """From how many rows of each segment (a column of `counts`) have each item."""
    answers = questions.totals(counts)
    rows = np.where(questions.is_value[:, None], answers, sizes)
    other_counts, other_answers, other_rows = (
        each.sum(axis=1, keepdims=True) - each for each in (counts, answers, rows)
    )
    inside, outside = counts / rows.clip(1), other_counts / other_rows.clip(1)
    overall = (counts + other_counts) / (rows + other_rows)
    bits = saving(counts, overall * rows, rows)
    bits += saving(other_counts, overall * other_rows, other_rows)
    # An item leads by the rows that it has beyond its share outside. That share is scaled up to
    # rows as long as the segment's, or best-sellers would describe every segment of long baskets.
    scaled = other_counts / other_answers.clip(1) * answers
    lead = counts - np.maximum(outside * rows, scaled)
    is_telling = (lead > 0) & (bits > np.log2(len(counts) * sizes.sum() ** 0.5))
    for segment, size in enumerate(sizes):
        telling = np.flatnonzero(is_telling[:, segment])
        traits = [
            Trait(questions.labels[i], float(inside[i, segment]), float(outside[i, segment]))
            for i in telling[np.argsort(-lead[telling, segment], kind="stable")]
        ]
        yield Segment(int(size), float(counts[:, segment].sum() / size), traits)
