"""Random databases for the property tests."""

from random import Random

from hypothesis import settings
from hypothesis import strategies as st


def examples(count):
    return settings(max_examples=count, derandomize=True, deadline=None, database=None)


def planted(seed, items, rows, pattern_length, longest):
    """Rows of a few patterns and some noise, so that there is something to accept and prune."""
    random = Random(seed)
    patterns = [
        random.sample(range(items), min(items, random.randint(2, pattern_length)))
        for _ in range(random.randint(1, 6))
    ]
    database = []
    while len(database) < rows:
        row = {random.randrange(items) for _ in range(random.randint(0, 3))}
        for pattern in patterns:
            if random.random() < 0.4:
                row.update(item for item in pattern if random.random() < 0.9)
        database += [sorted(row)[:longest]] * random.choice([1, 1, 1, 2, 4])
    return [*database, [0]]


def grouped(seed, columns, rows, values=3, noise=0.2, missing=0.1):
    """A table of a few hidden groups, with value v of column c as the item 10 c + v."""
    random = Random(seed)
    centres = [[random.randrange(values) for _ in range(columns)] for _ in range(3)]
    return [
        [
            10 * column + (random.randrange(values) if random.random() < noise else value)
            for column, value in enumerate(random.choice(centres))
            if random.random() > missing
        ]
        for _ in range(rows)
    ] + [[0]]


seeds = st.integers(0, 2**32)
orders = st.sampled_from(["frequent", "rare", 1, 2])
objectives = st.sampled_from(["evidence", "total", "data"])


@st.composite
def narrow_databases(draw):
    """Rows short enough to list every itemset; with equal rows, and at times an item in all."""
    if not draw(st.integers(0, 3)):
        return grouped(draw(seeds), draw(st.integers(2, 5)), draw(st.integers(10, 70)))
    items = draw(st.sampled_from([3, 6, 9, 12, 70, 140]))
    rows = planted(draw(seeds), items, draw(st.integers(4, 45)), 4, 6)
    if items > 64:
        rows += [[item, item + 1] for item in range(0, items, 2)]
    return [[*row, items + 1] for row in rows] if draw(st.booleans()) else rows


@st.composite
def wide_databases(draw):
    """Rows that take up to five words as bits."""
    items = draw(st.sampled_from([70, 140, 260]))
    rows = planted(draw(seeds), items, draw(st.integers(3, 14)), items // 2, items)
    return [*rows, list(range(draw(st.sampled_from([31, 32, 33, 64, 65, 128, 129]))))]
