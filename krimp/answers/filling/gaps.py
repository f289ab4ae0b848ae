"""The chance of each value of each gap, from the bits that the value gives its row.

Trying all combinations of a row's gaps would take exponential time. So each gap is tried alone,
while the others hold their values by the chances that the pass before gave them.
"""

from collections.abc import Sequence

import numpy as np

from krimp.base.arrays import (
    Bools,
    Floats,
    Int32s,
    Int64s,
    blocks,
    row_of_each,
    starts_of,
    take_rows,
)
from krimp.data.database import Database
from krimp.model.covers import score
from krimp.model.plaintable import PlainTable
from krimp.model.ruletable import RuleTable
from krimp.rules.applying import OpenCells
from krimp.rules.chances import sample, value_bits

Model = RuleTable | PlainTable
PASSES = 2
# There are fewer examples where so many would take more bytes than this.
EXAMPLES, EXAMPLE_BYTES = 500, 1 << 26


def value_chances(tables: Sequence[Model], known: Database, gaps: OpenCells) -> Floats:
    """By the mean of the bits under the tables. `gaps.shares` are the values' supports."""
    starts, chances = gaps.value_starts, _normalised(gaps.shares, gaps.value_starts)
    # Linked gaps that started at their commonest values would keep each other there. So they
    # start at the values of the examples that have the most of the row's items.
    with_several = np.flatnonzero(np.diff(gaps.starts) > 1).tolist()
    for row in with_several:
        has, own = tables[0].derived(_examples), slice(*starts[gaps.starts[row : row + 2]])
        matches = has[known.items[known.starts[row] : known.starts[row + 1]]].sum(0, np.int32)
        chances[own] += has[gaps.values[own]][:, matches == matches.max(initial=0)].sum(1)
    for _ in range(PASSES if with_several else 1):
        gaps = gaps._replace(shares=_normalised(chances, starts))
        bits = np.mean([_bits(table, known, gaps) for table in tables], axis=0)
        chances = np.exp2((_by_gap(np.minimum, bits, starts) - bits).round(9))
    return _normalised(chances, starts)


def likeliest(chances: Floats, starts: Int64s) -> Int64s:
    """Where each gap's greatest chance is. A tie goes to the first value."""
    best = np.flatnonzero(chances == _by_gap(np.maximum, chances, starts))
    return best[np.searchsorted(best, starts[:-1])]


def item_supports(table: Model) -> dict[str, int]:
    """The table's items, in the order in which this module numbers them."""
    if isinstance(table, PlainTable):
        return {label: support for label, support in table.supports.items() if support}
    return dict(zip(table.columns.labels, table.columns.supports.tolist(), strict=True))


def with_items(database: Database, rows: Int64s, added: Int64s) -> tuple[Int64s, Int32s]:
    """The rows as a ragged array, with each added item at the end of its row."""
    order = np.argsort(rows, kind="stable")
    starts = database.starts + starts_of(np.bincount(rows, minlength=len(database)))
    return starts, np.insert(database.items, database.starts[rows[order] + 1], added[order])


def _bits(table: Model, known: Database, gaps: OpenCells) -> Floats:
    if isinstance(table, RuleTable):
        return value_bits(table, known, gaps)
    # A code table can only price whole rows, so the other gaps take their likeliest values.
    rows, gap_of = row_of_each(gaps.starts), row_of_each(gaps.value_starts)
    starts, items = with_items(known, rows, gaps.values[likeliest(gaps.shares, gaps.value_starts)])
    from_end, bits = gaps.starts[rows + 1] - np.arange(len(rows)), []
    for first, end in blocks(starts_of(np.diff(starts)[rows[gap_of]])):
        tried = Database(known.labels, *take_rows(starts, items, rows[gap_of[first:end]]))
        tried.items[tried.starts[1:] - from_end[gap_of[first:end]]] = gaps.values[first:end]
        bits.append(score(table, tried))
    return np.concatenate(bits)


def _examples(table: Model) -> Bools:
    """At [item, example], whether it has the item. Examples are drawn rows, or else patterns."""
    index = {label: item for item, label in enumerate(item_supports(table))}
    count = min(EXAMPLES, EXAMPLE_BYTES // len(index))
    if isinstance(table, RuleTable):
        examples = list(sample(table, count, [0]))
    else:
        examples = [each.items for each in sorted(table.patterns, key=lambda e: -e.usage)[:count]]
    has = np.zeros((len(index), len(examples)), bool)
    for example, labels in enumerate(examples):
        has[[index[label] for label in labels], example] = True
    return has


def _normalised(weights: Floats, starts: Int64s) -> Floats:
    return weights / _by_gap(np.add, weights, starts)


def _by_gap(combine: np.ufunc, values: Floats, starts: Int64s) -> Floats:
    return combine.reduceat(values, starts[:-1]).repeat(np.diff(starts))
