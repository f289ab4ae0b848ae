"""Small data with known counts, and the tables that listings are made from."""

import numpy as np
import pandas as pd

import krimp


def listed(counts):
    """A table of exactly these itemsets, each in so many rows."""
    rows = [list(items) for items, count in counts.items() for _ in range(count)]
    return krimp.compress(rows, candidates=list(counts))


def crossed(counts, columns):
    """A frame with each tuple of values in so many rows, shuffled."""
    rows = [values for values, count in counts.items() for _ in range(count)]
    order = np.random.default_rng(0).permutation(len(rows))
    return pd.DataFrame([rows[at] for at in order], columns=columns)


def smokers():
    counts = {("yes", "yes"): 80, ("yes", "no"): 120, ("no", "yes"): 30, ("no", "no"): 170}
    return crossed(counts, ["smoker", "ill"])


def cafe(rows=6000):
    """Toast draws coffee, and bread keeps it away."""
    rng = np.random.default_rng(1)
    toast, bread, cake = (rng.random(rows) < share for share in (0.05, 0.33, 0.1))
    coffee = rng.random(rows) < np.where(toast, 0.8, 0.55) - 0.28 * bread
    flags = {"toast": toast, "bread": bread, "cake": cake, "coffee": coffee}
    return [[item for item, has in flags.items() if has[row]] for row in range(rows)]
