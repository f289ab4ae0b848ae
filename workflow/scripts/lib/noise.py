"""Plant random rows in a database, and see which the noise test finds."""

from math import nan
from typing import Any

import numpy as np

import krimp
from krimp import Database
from krimp.settings import min_support_rows
from lib.verdicts import sanitize_gain


def random_rows(database: Database, number: int, kind: str, seed: int) -> list[list[str]]:
    """Rows as long as real ones, of items drawn uniformly or weighted by their supports."""
    rng = np.random.default_rng(seed)
    weights = {"uniform": database.supports > 0, "weighted": database.supports}[kind]
    shares = weights / weights.sum()
    lengths = rng.choice(np.diff(database.starts), number).tolist()
    rows = (rng.choice(len(shares), int(length), replace=False, p=shares) for length in lengths)
    return [[database.labels[item] for item in row] for row in rows]


def detect(
    database: Database, percent: float, kind: str, seed: int, **options: Any
) -> dict[str, object]:
    """Add `percent` random rows, compress, and score Sanitize's noise rows against them."""
    planted = min_support_rows(f"{percent:f}%", len(database))
    mixed = krimp.read([*database, *random_rows(database, planted, kind, seed)])
    table = krimp.compress(mixed, **options)
    sanitized = krimp.sanitize(table, mixed)
    flagged = len(sanitized.noise_rows)
    found = sum(row >= len(database) for row in sanitized.noise_rows)
    # Rounded, so that equally long rows keep their order on every machine.
    longest = np.argsort(-table.score(mixed)["bits"].to_numpy().round(6), kind="stable")[:planted]
    return {
        "planted_percent": float(percent),
        "planted": planted,
        "flagged": flagged,
        "found": found,
        "among_longest": np.count_nonzero(longest >= len(database)),
        "precision_percent": 100 * found / flagged if flagged else nan,
        "recall_percent": 100 * found / planted,
        "saved_percent": sanitize_gain(table, sanitized),
    }
