"""The likeliest values for a row's gaps, by a vote of the patterns that fit its known cells."""

from math import inf, log2
from typing import NamedTuple

from krimp.base.arrays import Bools, Floats, Int32s, Int64s
from krimp.jit.kernels import inline, kernel

SHORTLIST = 4


class Voters(NamedTuple):
    """Patterns, and the values that they can vote for. Votes are logarithms."""

    starts: Int64s
    items: Int32s
    votes: Floats
    """By pattern: its usage."""
    own_bits: Floats
    """By item: how much it says for a pattern that the row has this item of it."""
    column_of: Int32s
    """By item. The items that no cell holds alone share one more column, which is never a gap."""
    value_starts: Int64s
    values: Int32s
    """By column, the items that can win."""
    single_votes: Floats
    """By item: its usage outside the patterns."""
    empty_votes: Floats
    """By column: the rows that leave it empty."""


class Gaps(NamedTuple):
    """The rows' items and, ragged in the same way, the columns in which they have none."""

    row_starts: Int64s
    items: Int32s
    starts: Int64s
    columns: Int32s


class Tally(NamedTuple):
    """Room for one row. The flags are false between rows."""

    has: Bools
    is_gap: Bools
    votes: Floats


@kernel
def vote(voters: Voters, gaps: Gaps, tally: Tally, shortlists: Int32s, likely: Bools) -> None:
    """For each gap, list the best values, and tell whether a value is likelier than none."""
    for row in range(len(gaps.starts) - 1):
        if gaps.starts[row] == gaps.starts[row + 1]:
            continue
        _mark(gaps, row, tally, True)
        for column in gaps.columns[gaps.starts[row] : gaps.starts[row + 1]]:
            for at in range(voters.value_starts[column], voters.value_starts[column + 1]):
                tally.votes[voters.values[at]] = voters.single_votes[voters.values[at]]
        for pattern in range(len(voters.votes)):
            _cast(voters, pattern, tally)
        for gap in range(gaps.starts[row], gaps.starts[row + 1]):
            column = gaps.columns[gap]
            likely[gap] = (
                _count(voters, column, tally, shortlists, gap) > voters.empty_votes[column]
            )
        _mark(gaps, row, tally, False)


@inline
def _mark(gaps: Gaps, row: int, tally: Tally, state: bool) -> None:
    for item in gaps.items[gaps.row_starts[row] : gaps.row_starts[row + 1]]:
        tally.has[item] = state
    for column in gaps.columns[gaps.starts[row] : gaps.starts[row + 1]]:
        tally.is_gap[column] = state


@inline
def _cast(voters: Voters, pattern: int, tally: Tally) -> None:
    """By Bayes' rule, a pattern weighs its usage over the chance of the items that bear it out."""
    weight, first, at = voters.votes[pattern], voters.starts[pattern], voters.starts[pattern + 1]
    while at > first:  # From the end, where the rare items are.
        at -= 1
        if tally.has[voters.items[at]]:
            weight += voters.own_bits[voters.items[at]]
        elif not tally.is_gap[voters.column_of[voters.items[at]]]:
            return
    for item in voters.items[first : voters.starts[pattern + 1]]:
        if not tally.has[item]:
            tally.votes[item] = _sum(tally.votes[item], weight)


@inline
def _count(voters: Voters, column: int, tally: Tally, shortlists: Int32s, gap: int) -> float:
    """Write the gap's shortlist over its negative entries, and return the sum of all votes."""
    total = -inf
    for item in voters.values[voters.value_starts[column] : voters.value_starts[column + 1]]:
        total = _sum(total, tally.votes[item])
        moving = item
        for at in range(SHORTLIST * gap, SHORTLIST * (gap + 1)):
            if moving >= 0 and (
                shortlists[at] < 0 or tally.votes[moving] > tally.votes[shortlists[at]]
            ):
                moving, shortlists[at] = shortlists[at], moving
    return total


@inline
def _sum(one: float, other: float) -> float:
    return max(one, other) + log2(1 + 2.0 ** -abs(one - other))
